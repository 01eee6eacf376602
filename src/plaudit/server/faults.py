"""Logging of the service's own faults."""

import logging
import traceback

_log = logging.getLogger("plaudit.server")


def log_fault(what: str, error: BaseException) -> None:
    """Log where it happened and its type. Its message is left out, since that may quote a review."""
    _log.error("%s: %s\n%s", what, type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))

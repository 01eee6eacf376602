"""A failure as the page shows it."""

import os
from dataclasses import dataclass
from pathlib import Path

from plaudit.errors import OptionError


@dataclass(frozen=True, slots=True)
class Problem:
    """`option` is the field of ReadOptions that would mend it, if any would."""

    message: str
    option: str | None = None


def as_problem(error: Exception, *folders: Path) -> Problem:
    """Drop the service's `folders`, and any advice about flags: the page points at its own control instead."""
    message, option = (error.cause, error.option) if isinstance(error, OptionError) else (str(error), None)
    for folder in folders:
        message = message.replace(f"{folder}{os.sep}", "")
    return Problem(message, option)

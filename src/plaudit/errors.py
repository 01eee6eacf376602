"""Faults that the user can mend. Each message names the cause and the remedy."""

from collections.abc import Iterator
from contextlib import contextmanager


class PlauditError(Exception):
    """A user's mistake; the command line prints it and exits with status 2."""


class DataError(PlauditError, ValueError):
    """A file, column, option or argument that cannot be used as given."""


class OptionError(DataError):
    """A file that cannot be read until `option`, a field of `ReadOptions`, is given or changed."""

    def __init__(self, cause: str, remedy: str, option: str) -> None:
        super().__init__(cause, remedy, option)
        self.cause, self.remedy, self.option = cause, remedy, option

    def __str__(self) -> str:
        return f"{self.cause} {self.remedy}"


class ModelError(PlauditError):
    """A model folder that is missing, damaged or too new."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Turn a failed import of an optional dependency into its install command."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise PlauditError(
            f"This needs the package {error.name}. In Plaudit's source folder, run: pip install '.[{extra}]'"
        ) from error

"""What every file format gives the reader."""

from collections.abc import Iterator
from typing import Any

from plaudit.tables.rows import Row


class Source:
    """A file's rows, with their cells alone, which can be read any number of times.

    `kinds` holds the columns that are known before any row is read, each with its Python or Arrow type, or None
    where only the values can tell. `captions` holds what a second header row calls them.
    """

    def __init__(self, name: str) -> None:
        self.name = name
        self.kinds: dict[str, Any] = {}
        self.captions: dict[str, str] = {}
        self.notes: list[str] = []
        self.sheet_names: list[str] = []  # a workbook's filled sheets, read or not

    def rows(self) -> Iterator[Row]:
        raise NotImplementedError

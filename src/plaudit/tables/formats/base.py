"""What every file format gives the reader."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from plaudit.tables.cells import Record


@dataclass(frozen=True, slots=True)
class Broken:
    """A row that could not be parsed, with whatever cells it had."""

    reason: str
    cells: Record = field(default_factory=dict)


class Source:
    """A file's rows, which can be read any number of times.

    `kinds` holds the columns that are known before any row is read, each with its Python or Arrow type, or
    None where only the values can tell.
    """

    def __init__(self, name: str) -> None:
        self.name = name
        self.kinds: dict[str, Any] = {}
        self.notes: list[str] = []

    def records(self) -> Iterator[Record | Broken]:
        raise NotImplementedError

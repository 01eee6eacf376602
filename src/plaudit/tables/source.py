"""What every file format gives the reader."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

Record = dict[str, Any]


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


def is_blank(value: Any) -> bool:
    return not value.strip() if isinstance(value, str) else value is None or value != value


def as_text(value: Any) -> str | None:
    """Spell a cell as a person would see it: the number 42.0 in a spreadsheet is 42."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, float):
        return None if value != value else str(int(value) if value.is_integer() else value)
    return str(value)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: list[str], limit: int = 40) -> str:
    shown = ", ".join(repr(name[:60]) for name in names[:limit])
    return f"{shown} and {len(names) - limit:,} more" if len(names) > limit else shown

"""A record's cells, whatever format they came from."""

from collections.abc import Iterator
from typing import Any

Record = dict[str, Any]


def is_blank(value: Any) -> bool:
    return not value.strip() if isinstance(value, str) else value is None or value != value


def as_text(value: Any) -> str:
    """Spell a cell as a person would see it: the number 42.0 in a spreadsheet is 42."""
    if isinstance(value, str):
        return value
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return "" if is_blank(value) else str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _opened(cell: Any) -> Any:
    """A list of labelled parts, as Google Play's [{"userComment": ...}, {"developerComment": ...}], is one object."""
    if isinstance(cell, list) and cell and all(isinstance(part, dict) and len(part) == 1 for part in cell):
        return {name: inner for part in reversed(cell) for name, inner in part.items()}
    return cell


def cell_at(record: Record, column: str) -> Any:
    if column in record or "." not in column:
        return record.get(column)
    for name, cell in record.items():
        if column.startswith(f"{name}.") and isinstance(inner := _opened(cell), dict):
            return cell_at(inner, column[len(name) + 1 :])
    return None


def dotted_cells(record: Record, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Every cell under the name by which `cell_at` finds it."""
    for name, cell in record.items():
        yield f"{prefix}{name}", cell
        if isinstance(cell, dict | list) and isinstance(inner := _opened(cell), dict) and prefix.count(".") < 3:
            yield from dotted_cells(inner, f"{prefix}{name}.")

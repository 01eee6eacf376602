"""A record's cells, whatever format they came from."""

from typing import Any

Record = dict[str, Any]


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


def cell_at(record: Record, column: str) -> Any:
    if column in record or "." not in column:
        return record.get(column)
    for name, inner in record.items():
        if isinstance(inner, dict) and column.startswith(f"{name}."):
            return cell_at(inner, column[len(name) + 1 :])
    return None

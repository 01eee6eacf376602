"""The records that `analyze` saves, and reading them back."""

from collections.abc import Collection
from typing import Any

from plaudit.errors import DataError
from plaudit.results import RESULT_FORMAT, Result
from plaudit.tables.cells import Record, as_text
from plaudit.tables.rows import Row

# Spark adds its results to a data frame as one column of this name.
RESULT_COLUMN = "plaudit"
# Marks an input column whose values have no one Arrow type, and are stored as JSON text.
JSON_FIELD = {b"plaudit": b"json"}
_RESULT_KEYS = {"status", "skipped", "text"}


def saved_record(row: Row, result: Result) -> Record:
    """A text that came from no file has nothing but its result."""
    if not row.file:
        return result.to_dict()
    return {"format": RESULT_FORMAT, "file": row.file, "row": row.row, **result.to_dict(), "input": row.input}


def is_saved(record: Record) -> bool:
    inner = record.get(RESULT_COLUMN)
    result = inner if isinstance(inner, dict) else record
    return result.keys() >= _RESULT_KEYS and isinstance(result["skipped"], dict | list | None)


def origin_columns(columns: Collection[str]) -> list[str]:
    """The columns that say where a result came from, which are far quicker to read than the result."""
    if RESULT_COLUMN in columns:
        return [name for name in columns if name != RESULT_COLUMN]
    return [name for name in columns if name in ("format", "file", "row", "input", "status")]


def origin_of(saved: Row, *, is_nested: bool) -> Row:
    """The row that was analyzed, with its file, number and columns."""
    record = saved.input
    if is_nested:
        return Row(saved.file, saved.row, {column: cell for column, cell in record.items() if column != RESULT_COLUMN})
    if as_text(version := record.get("format", RESULT_FORMAT)) != str(RESULT_FORMAT):
        raise DataError(
            f"{saved.file} has results in format {version!r}; this Plaudit reads {RESULT_FORMAT}. Upgrade it."
        )
    file, row, cells = record.get("file"), record.get("row"), record.get("input")
    return Row(
        file if isinstance(file, str) else saved.file,
        row if isinstance(row, int) else saved.row,
        cells if isinstance(cells, dict) else {},
    )


def restored(saved: Row, *, is_nested: bool) -> Row:
    """The row that was analyzed, with its result."""
    row = origin_of(saved, is_nested=is_nested)
    result: Any = saved.input.get(RESULT_COLUMN, saved.input)
    try:
        if isinstance(rating := result.get("rating"), dict):
            result = result | {"rating": {"expected": None, "probabilities": {}} | rating}
        row.result = Result.from_dict(result)
    except (AttributeError, KeyError, TypeError, ValueError):
        row.malformed = "its saved result is incomplete"
    else:
        is_malformed = row.result.status == "malformed"
        row.text = None if is_malformed else row.result.text
        row.malformed = "it could not be parsed when it was analyzed" if is_malformed else None
    return row

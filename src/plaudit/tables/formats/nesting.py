"""Find the reviews inside API pages, data frames, products and JSON cells, and tell them from their replies."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

from plaudit.tables.cells import Record, as_text
from plaudit.tables.formats.base import Source
from plaudit.tables.rows import ReadOptions, Row
from plaudit.tables.schema.header_names import HINTED, name_fit

REVIEW_LIST = re.compile(r"reviews|^(data|results|items|entry|records|rows)$", re.IGNORECASE)
_WRAPPERS = ("attributes", "node")  # JSON:API, as the App Store's, and GraphQL
_DEEPEST = 6


def records_in(values: Iterable[Any], path: list[str], depth: int = 0) -> Iterator[Any]:
    """A list holds reviews or groups of reviews, never both: a review's list of replies is not a group."""
    holds_reviews = holds_groups = False
    for value in values:
        if not isinstance(value, dict):
            yield value
        elif path:
            inner = value.get(path[0], [])
            yield from _under(value, records_in(inner if isinstance(inner, list) else [inner], path[1:]))
        elif not holds_reviews and (held := _held(value, depth)) is not None:
            holds_groups = True
            yield from held
        elif _has(value, "text", 0.75):
            holds_reviews = not holds_groups
            yield value
        elif wrapper := next((key for key in _WRAPPERS if isinstance(value.get(key), dict)), None):
            yield {key: cell for key, cell in value.items() if key != wrapper} | value[wrapper]
        elif holds_reviews or not any(
            cell in ([], None) and (holds_groups or "reviews" in key.lower()) for key, cell in value.items()
        ):  # a last page or a product with no reviews is no row
            yield value


def _has(record: Record, role: str, fit: float = HINTED) -> bool:
    return "aspects" in record or any(
        (isinstance(cell, str | int | float) or (cell is None and key != "reviews")) and name_fit(key, role) > fit
        for key, cell in record.items()
    )


def _held(value: Record, depth: int) -> list[Any] | None:
    """The reviews inside `value`, or None where it is itself one review."""
    has_text, is_rated = _has(value, "text", 0.75), _has(value, "rating")
    if depth > _DEEPEST or (has_text and is_rated):
        return None
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return [dict(zip(map(str, value["columns"]), row, strict=False)) for row in value["data"] if type(row) is list]
    groups: dict[str, list[Any]] = {}
    may_be_review = is_rated or any(
        type(cell) is str and name_fit(key, "text") == HINTED for key, cell in value.items()
    )
    for key, inner in value.items():
        if not isinstance(inner, list | dict) or "repl" in key.lower():
            continue
        # Beside a review's own text or stars, a list is of replies, unless its name or its own stars say otherwise.
        if not REVIEW_LIST.search(key) and (has_text or (may_be_review and not _has_stars(inner))):
            continue
        if not has_text and _is_column(inner) and name_fit(key, "text") > HINTED:
            return _under(value, _transposed(value, len(inner)))
        if isinstance(inner, list) and any(_is_review(item, key, depth) for item in inner[:100]):
            groups[key] = list(records_in(inner, [], depth + 1))
        elif isinstance(inner, dict) and (deeper := _held(inner, depth + 1)):
            groups[key] = deeper
    named = [rows for key, rows in groups.items() if REVIEW_LIST.search(key) or len(groups) == 1]
    if groups:  # lists with no such name are named for their products
        lists = named or [_under({"name": key}, rows) for key, rows in groups.items()]
        return _under(value, (row for rows in lists for row in rows))
    by_id = [item for item in value.values() if isinstance(item, dict)]
    is_by_id = 1 < len(by_id) == len(value) and 2 * sum(_has(item, "text", 0.75) for item in by_id) > len(by_id)
    return by_id if is_by_id else None


def _has_stars(items: Any) -> bool:
    return any(isinstance(item, dict) and _has(item, "rating", 0) for item in islice(items, 100))


def _is_review(item: Any, list_name: str, depth: int) -> bool:
    return isinstance(item, dict) and (
        "reviews" in list_name.lower()
        or any(key in item for key in _WRAPPERS)
        or any(name_fit(key, "text") > HINTED for key in item)
        or (_has(item, "text", 0) and _has(item, "rating", 0))
        or bool(_held(item, depth + 1))
    )


def _under(parent: Record, records: Iterable[Any]) -> list[Any]:
    """Reviews take the cells of the product that holds them. Its title and its stars must not pass for theirs."""
    own = {
        f"parent_{key}"
        if key.lower() == "name"
        or any(name_fit(key, role) for role in ("text", "title", "rating", "date", "review_id"))
        else key: cell
        for key, cell in parent.items()
        if isinstance(cell, str | int | float)
    }
    is_product = any(name_fit(key, "product") for key in own)
    return [own | record if is_product and isinstance(record, dict) else record for record in records]


def _is_column(cells: list[Any] | Record) -> bool:
    values = cells if isinstance(cells, list) else [cell if key.isdigit() else {} for key, cell in cells.items()]
    return bool(values) and all(isinstance(cell, str | float | None) for cell in values)


def _transposed(columns: Record, length: int) -> list[Record]:
    cells = {key: list(column.values()) if isinstance(column, dict) else column for key, column in columns.items()}
    whole = {key: column for key, column in cells.items() if isinstance(column, list) and len(column) == length}
    return [dict(zip(whole, row, strict=True)) for row in zip(*whole.values(), strict=True)]


class _Unpacked(Source):
    """A table with a row for each product, and that product's reviews as JSON in a cell."""

    def __init__(self, table: Source, columns: list[str]) -> None:
        super().__init__(table.name)
        self.table, self.columns = table, columns
        self.notes = [*table.notes, f"the reviews are read from the JSON in {' and '.join(map(repr, columns))}."]

    def rows(self) -> Iterator[Row]:
        for row in self.table.rows():
            lists = [_json_list(row.input.get(column)) for column in self.columns]
            if row.malformed or None in lists:
                yield replace(row, input={}, malformed=row.malformed or "its cell of reviews is cut off or not JSON")
            product = {name: cell for name, cell in row.input.items() if _json_list(cell) is None}
            reviews = [review for found in lists for review in found or () if isinstance(review, dict)]
            yield from (replace(row, input=review) for review in _under(product, reviews) if not row.malformed)


def _json_list(cell: Any) -> list[Any] | None:
    with suppress(ValueError, TypeError, RecursionError):
        if isinstance(found := json.loads(cell if cell not in (None, "", "null") else "[]", strict=False), list):
            return found
    return None


def with_cells_unpacked(table: Source, options: ReadOptions) -> Source:
    found: dict[str, None] = {}
    for row in islice(table.rows(), 200):
        lists = {name: _json_list(cell) for name, cell in row.input.items() if str(cell).startswith("[")}
        if options.records in lists:
            return _Unpacked(table, [options.records])
        rest = {name: cell for name, cell in row.input.items() if name not in lists and not as_text(cell).isdigit()}
        for name, cell in lists.items():
            if ("review" in name.lower() or _has_stars(cell or ())) and not _has(rest, "text", 0.75):
                found |= {name: None} if _held({name: cell}, 0) else {}
    return _Unpacked(table, list(found)) if found and not options.text_column else table

"""JSON and JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from plaudit.errors import DataError
from plaudit.tables.cells import Record
from plaudit.tables.formats.base import Broken, Source
from plaudit.tables.formats.decoding import BLOCK_BYTES, TextFile
from plaudit.tables.schema.header_names import HINTED, name_fit

MAX_VALUE_CHARACTERS = 100_000_000
_STARTS_AS_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*[{"\]])')
_GAP = re.compile(r"[\s,]*")
# Not strict: hand-made files have raw tabs and line breaks inside strings.
_DECODER = json.JSONDecoder(strict=False)


def starts_as_json(head: str) -> bool:
    return bool(_STARTS_AS_JSON.match(head))


class _Json(Source):
    def __init__(self, file: TextFile) -> None:
        super().__init__(file.name)
        self.file = file

    def records(self) -> Iterator[Record | Broken]:
        return _records_in(self._values())

    def _values(self) -> Iterator[Any]:
        raise NotImplementedError


class JsonLines(_Json):
    def _values(self) -> Iterator[Any]:
        with self.file.open() as lines:
            for number, line in enumerate(lines, start=1):
                if line.isspace():
                    continue
                try:
                    value = _DECODER.decode(line.lstrip("\ufeff").rstrip().removesuffix(","))
                except (ValueError, RecursionError) as error:
                    yield Broken(f"line {number:,} is not valid JSON ({getattr(error, 'msg', 'too large a value')})")
                else:
                    yield value


class JsonDocument(_Json):
    """An array, read one item at a time, or objects that span lines."""

    def _values(self) -> Iterator[Any]:
        with self.file.open() as stream:
            text, at, lines_passed, in_array = "", 0, 0, False
            while True:
                at = gap.end() if (gap := _GAP.match(text, at)) else at
                if text.startswith("]" if in_array else "[", at):
                    at, in_array = at + 1, not in_array
                    continue
                try:
                    value, at = _DECODER.raw_decode(text, at)
                except RecursionError as error:
                    raise DataError(f"{self.name} is nested too deeply to be a table of reviews.") from error
                except ValueError as error:
                    # The value may only be cut by the end of the block.
                    if more := self._read_more(stream, len(text) - at):
                        lines_passed += text.count("\n", 0, at)
                        text, at = text[at:] + more, 0
                    elif at == len(text) and not in_array:
                        return
                    else:
                        line = lines_passed + getattr(error, "lineno", 1)
                        raise DataError(
                            f"{self.name}, line {line:,}: the JSON is cut off or not valid "
                            f"({getattr(error, 'msg', error)}). Mend it or export it again."
                        ) from error
                else:
                    yield value

    def _read_more(self, stream: Any, pending: int) -> str:
        if pending > MAX_VALUE_CHARACTERS:
            raise DataError(
                f"{self.name} has a JSON value that is damaged or over {MAX_VALUE_CHARACTERS // 10**6} MB. "
                "Save the reviews as JSON Lines or as a plain array."
            )
        return stream.read(max(BLOCK_BYTES, pending))


def open_json(file: TextFile) -> Source:
    with file.open() as stream:
        head = stream.read(BLOCK_BYTES).lstrip()
    lines = list(islice(filter(None, re.split("[\r\n]+", head)), 5))
    has_a_value_a_line = any(line.startswith("{") and line.rstrip(", ").endswith("}") for line in lines)
    is_named_so = bool(re.search(r"\.(jsonl|ndjson)(\.gz)?$", file.name, re.IGNORECASE))
    spans_lines = head.startswith("[") or lines[0].rstrip().endswith(("{", "["))
    return JsonLines(file) if not spans_lines and (has_a_value_a_line or is_named_so) else JsonDocument(file)


def _records_in(values: Iterable[Any]) -> Iterator[Record | Broken]:
    """A file holds reviews or pages of reviews, never both: a review's list of replies is not a page."""
    holds_reviews = holds_pages = False
    for value in values:
        rows = None
        if isinstance(value, dict) and not holds_reviews:
            rows = _wrapped_rows(value)
            holds_reviews, holds_pages = _has_text(value), holds_pages or rows is not None
            if rows is None and holds_pages and not holds_reviews and [] in value.values():
                continue  # the last page, with nothing on it
        yield from map(_record, rows or [value])


def _record(value: Any) -> Record | Broken:
    if value is None or isinstance(value, str):
        return {"text": value}
    if not isinstance(value, dict):
        return value if isinstance(value, Broken) else Broken("the JSON value is not an object")
    if isinstance(value.get("attributes"), dict) and not _has_text(value):  # JSON:API, as the App Store's
        return {key: cell for key, cell in value.items() if key != "attributes"} | value["attributes"]
    return value


def _has_text(record: Record) -> bool:
    return (
        isinstance(record.get("text"), str)
        or "aspects" in record
        or any((cell is None or isinstance(cell, str)) and name_fit(key, "text") > 0.75 for key, cell in record.items())
    )


def _wrapped_rows(value: Record) -> list[Any] | None:
    """The reviews inside an API page or a data frame, or None where `value` is itself one review."""
    if _has_text(value):
        return None
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return [dict(zip(value["columns"], cells, strict=False)) for cells in value["data"]]
    for key, inner in value.items():
        items = list(inner.values()) if isinstance(inner, dict) else inner
        if not isinstance(items, list) or not items:
            continue
        if isinstance(inner, list) and any(_is_review(item) for item in islice(inner, 100)):
            return inner
        if name_fit(key, "text") > HINTED and _is_column(inner):
            return _transposed(value, len(items))
        if isinstance(inner, dict) and (deeper := _wrapped_rows(inner)):
            return deeper
    by_id = list(value.values())
    is_by_id = len(by_id) > 1 and all(isinstance(item, dict) for item in by_id)
    return by_id if is_by_id and 2 * sum(map(_has_text, by_id)) > len(by_id) else None


def _is_review(item: Any) -> bool:
    return isinstance(item, dict) and ("attributes" in item or any(name_fit(key, "text") > HINTED for key in item))


def _is_column(cells: Any) -> bool:
    return isinstance(cells, list) or all(key.isdigit() for key in cells)


def _transposed(columns: Record, length: int) -> list[Record]:
    cells = {key: list(column.values()) if isinstance(column, dict) else column for key, column in columns.items()}
    whole = {key: column for key, column in cells.items() if isinstance(column, list) and len(column) == length}
    return [dict(zip(whole, row, strict=True)) for row in zip(*whole.values(), strict=True)]

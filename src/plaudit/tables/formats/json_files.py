"""JSON and JSON Lines."""

import json
import re
from collections.abc import Iterator
from typing import Any

from plaudit.errors import DataError
from plaudit.tables.formats.base import Source
from plaudit.tables.formats.decoding import MAX_LINE_CHARACTERS, TextFile
from plaudit.tables.formats.nesting import REVIEW_LIST, records_in
from plaudit.tables.rows import ReadOptions, Row

# Longer documents are streamed. A streaming parser takes strict JSON alone, and Python and pandas write NaN.
WHOLE_CHARACTERS = {"array": 20_000_000, "object": 100_000_000}
# Not strict: hand-made files have raw tabs and line breaks inside strings.
_DECODER = json.JSONDecoder(strict=False)
_GAP = re.compile(r"[\s,]*")


class JsonFile(Source):
    def __init__(self, file: TextFile, start: str, options: ReadOptions) -> None:
        super().__init__(file.name)
        self.file, self.path = file, options.records.split(".") if options.records else []
        self.top = "array" if start.startswith("[") else "object"
        lines = re.split(r"[\r\n]+", start, maxsplit=5)[:5]
        has_a_value_a_line = any(line.startswith("{") and line.rstrip(", ").endswith("}") for line in lines[:-1])
        spans_lines = self.top == "array" or lines[0].rstrip().endswith(("{", "["))
        self.is_lines = not spans_lines and bool(
            has_a_value_a_line or re.search(r"\.(jsonl|ndjson)", file.name.lower())
        )

    def rows(self) -> Iterator[Row]:
        for value in records_in(self._lines(), self.path) if self.is_lines else self._document():
            if isinstance(value, dict | str | None):
                yield Row(self.name, 0, value if isinstance(value, dict) else {"text": value})
            else:
                fault = str(value) if isinstance(value, Exception) else "the JSON value is not an object"
                yield Row(self.name, 0, {}, malformed=fault)

    def _lines(self) -> Iterator[Any]:
        for number, line in enumerate(self.file.lines(), start=1):
            try:
                if not line.isspace():
                    yield _DECODER.decode(line.lstrip("\ufeff").rstrip().removesuffix(","))
            except (ValueError, RecursionError) as error:
                yield ValueError(f"line {number:,} is not valid JSON ({getattr(error, 'msg', 'too large a value')})")

    def _document(self) -> Iterator[Any]:
        with self.file.open() as stream:
            text = stream.read(WHOLE_CHARACTERS[self.top])
            is_whole = not stream.read(1)
        return records_in(self._whole(text), self.path) if is_whole else self._streamed()

    def _whole(self, text: str) -> Iterator[Any]:
        at = 0
        while (gap := _GAP.match(text, at)) and gap.end() < len(text):
            try:
                value, at = _DECODER.raw_decode(text, gap.end())
            except (ValueError, RecursionError) as error:
                raise self._invalid(f", line {getattr(error, 'lineno', 1):,}", getattr(error, "msg", error)) from error
            yield from value if isinstance(value, list) else [value]

    def _streamed(self) -> Iterator[Any]:
        import ijson

        try:
            keys: list[str] = []
            if self.top == "object":
                with self.file.open() as stream:
                    arrays = (at for at, event, _ in ijson.parse(_Bounded(stream)) if event == "start_array")
                    keys = next(filter(self._holds_reviews, (at.split(".") for at in arrays)), [])
                if not keys:
                    raise DataError(f"{self.name} is too large to search for its reviews. Name them with --records.")
                self.notes[:] = dict.fromkeys([*self.notes, f"being large, only {'.'.join(keys)!r} is read."])
            with self.file.open() as stream:
                bounded, where = _Bounded(stream), ".".join([*keys, "item"])
                items = ijson.items(bounded, where, use_float=True, multiple_values=True, buf_size=1 << 20)
                for record in records_in(items, self.path[len(keys) :]):
                    bounded.pending = 0
                    yield record
        except (ijson.JSONError, OverflowError) as error:
            raise self._invalid("", str(error).partition("\n")[0]) from error

    def _holds_reviews(self, keys: list[str]) -> bool:
        return (
            keys == self.path[: len(keys)] if self.path else "item" not in keys and bool(REVIEW_LIST.search(keys[-1]))
        )

    def _invalid(self, where: str, cause: object) -> DataError:
        return DataError(
            f"{self.name}{where}: the JSON is cut off or not valid ({cause}). Export it again as JSON Lines."
        )


class _Bounded:
    """Text for the parser, which would otherwise hold a value of any size."""

    def __init__(self, stream: Any) -> None:
        self.stream, self.pending = stream, 0

    def read(self, size: int) -> bytes:
        self.pending += size
        if self.pending > MAX_LINE_CHARACTERS:
            raise OverflowError(f"no review ends within {MAX_LINE_CHARACTERS:,} characters")
        return self.stream.read(size).encode()

"""Tell a delimited table from plain text with a review a line, and find where the table starts."""

import csv
import re
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from plaudit.errors import DataError
from plaudit.tables.cells import Record
from plaudit.tables.formats import headers
from plaudit.tables.formats.base import Source
from plaudit.tables.formats.decoding import TextFile
from plaudit.tables.formats.delimited import MAX_CELL_CHARACTERS, Delimited
from plaudit.tables.rows import ReadOptions
from plaudit.tables.schema.header_names import name_fit

_SEPARATOR_BY_ENDING = {".csv": ",", ".tsv": "\t", ".tab": "\t"}
_MOST_TITLE_LINES = 4


class Lines(Source):
    def __init__(self, file: TextFile) -> None:
        super().__init__(file.name)
        self.file = file
        self.kinds = {"text": str}
        self.notes.append("no header found, so each line is read as one review.")

    def records(self) -> Iterator[Record]:
        with self.file.open() as lines:
            yield from ({"text": line.rstrip("\r\n")} for line in lines if not line.isspace())


def open_text(file: TextFile, options: ReadOptions) -> Source:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))
    with file.open() as stream:
        numbered = ((number, line[:100_000]) for number, line in enumerate(stream) if not line.isspace())
        head = dict(islice(numbered, headers.HEAD_ROWS))
    numbers, lines = list(head), list(head.values())
    if "\0" in lines[0].rstrip("\0\r\n"):
        raise DataError(f"{file.name} is not a table or text. Save it as CSV, xlsx, JSON Lines or Parquet.")
    by_ending = _SEPARATOR_BY_ENDING.get(Path(file.name.lower().removesuffix(".gz")).suffix)
    start = _named_start(lines, options, by_ending) or _unnamed_start(lines, options, by_ending)
    if start is None:
        return Lines(file)
    index, separator, has_header = start
    source = Delimited(file, separator, numbers[index], has_header=has_header)
    if index:
        source.notes.append(f"the table starts on line {numbers[index] + 1}; what stands above it is skipped.")
    return source


def _named_start(lines: list[str], options: ReadOptions, by_ending: str | None) -> tuple[int, str, bool] | None:
    index = headers.find_named_header([re.split(r"[,;\t|]", line.strip()) for line in lines], options)
    if index is None and options.text_column:  # a name may itself hold a separator or a quote
        spellings = (options.text_column, options.text_column.replace('"', '""'))
        index = next((at for at, line in enumerate(lines) if any(name in line for name in spellings)), None)
    if index is None:
        return None
    # The header alone is the cleanest evidence: reviews are full of commas and semicolons.
    separator = _sniff_separator(lines[index]) or by_ending or ","
    header, *rows = _rows(lines[index:], separator)
    roles = headers.roles_named(header, options)
    # One familiar word between commas may be part of a review.
    if len(roles) > 1 or (by_ending and index == 0):
        is_header = True
    elif len(header) == 1:
        is_header = "text" in roles and (index == 0 or bool(by_ending))
    else:
        is_header = bool(roles) and _fit(header, rows)
    return (index, separator, True) if is_header else None


def _unnamed_start(lines: list[str], options: ReadOptions, by_ending: str | None) -> tuple[int, str, bool] | None:
    for index, line in enumerate(lines[: _MOST_TITLE_LINES + 1 if by_ending else 1]):
        if separator := _sniff_separator(line):
            first, *rows = _rows(lines[index:], separator)
            has_header = not headers.reads_as_data(first, options)
            is_telling = has_header and (len(first) > 2 or any(name_fit(name, "text") for name in first))
            if index == 0:
                is_table = (by_ending and has_header) or (
                    _fit(first, rows) and (by_ending or separator == "\t" or is_telling)
                )
            else:
                is_table = _fit(first, rows) and has_header and (is_telling or separator != ",")
            if is_table:
                return index, separator, has_header
    # One column, in which a comma is only a comma.
    return (0, "\t", not headers.reads_as_data([lines[0].strip().strip('"')], options)) if by_ending else None


def _rows(lines: list[str], separator: str) -> list[list[str]]:
    return list(csv.reader((line.rstrip("\r\n") + "\n" for line in lines), delimiter=separator))


def _fit(header: list[str], rows: list[list[str]]) -> bool:
    return sum(len(cells) == len(header) for cells in rows) >= max(1, 0.7 * len(rows))


def _sniff_separator(line: str) -> str | None:
    """None where the line is one cell."""
    import duckdb

    offline: dict[str, Any] = {"autoinstall_known_extensions": False, "autoload_known_extensions": False, "threads": 1}
    query = "SELECT Delimiter, len(Columns) FROM sniff_csv(?, all_varchar=true, ignore_errors=true, comment='')"
    with tempfile.TemporaryDirectory() as folder, duckdb.connect(config=offline) as database:
        sample = Path(folder, "sample.csv")
        sample.write_bytes(line.rstrip("\r\n").encode() + b"\n")
        try:
            separator, width = database.execute(query, [str(sample)]).fetchall()[0]
        except duckdb.Error:
            return None
    return separator if width > 1 else None

"""Tell a delimited table from plain text with a review a line, and find where the table starts."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from plaudit.errors import DataError
from plaudit.tables.formats import headers
from plaudit.tables.formats.base import Source
from plaudit.tables.formats.decoding import MAX_LINE_CHARACTERS, TextFile
from plaudit.tables.formats.delimited import Delimited
from plaudit.tables.rows import ReadOptions, Row
from plaudit.tables.schema.header_names import name_fit

_SEPARATORS = ",;\t|"
_SEPARATOR_BY_ENDING = {".csv": ",", ".tsv": "\t", ".tab": "\t"}
_MOST_TITLE_LINES = 4

# The table's first line, its separator, and whether that line is a header.
_Start = tuple[int, str, bool] | None


class Lines(Source):
    def __init__(self, file: TextFile) -> None:
        super().__init__(file.name)
        self.file, self.kinds = file, {"text": str}
        self.notes.append("no header found, so each line is read as one review.")

    def rows(self) -> Iterator[Row]:
        lines = ((number, line) for number, line in enumerate(self.file.lines(), 1) if not line.isspace())
        return (Row(self.name, 0, {"text": line.rstrip("\r\n")}, sheet_row=number) for number, line in lines)


def open_text(file: TextFile, options: ReadOptions) -> Source:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))  # how far an unclosed quote is followed
    given = {"tab": "\t", "\\t": "\t"}.get(options.separator or "", options.separator)
    if given and (len(given) != 1 or given in '"\\\r\n'):
        raise DataError(f"--separator {given!r} cannot separate cells. Give one character, such as ';', or tab.")
    numbered = ((number, line[:100_000]) for number, line in enumerate(file.lines()) if not line.isspace())
    head = dict(islice(numbered, headers.HEAD_ROWS))
    numbers, lines = list(head), list(head.values())
    by_ending = given or _SEPARATOR_BY_ENDING.get(Path(file.name.lower().removesuffix(".gz")).suffix)
    separators = given or _SEPARATORS
    start = _named_start(lines, options, separators, by_ending) or _unnamed_start(lines, options, separators, by_ending)
    if start is None:
        return Lines(file)
    index, separator, has_header = start
    source = Delimited(file, separator, numbers[index], has_header=has_header)
    if index:
        source.notes.append(f"the table starts on line {numbers[index] + 1}; what stands above it is skipped.")
    return source


def _named_start(lines: list[str], options: ReadOptions, separators: str, by_ending: str | None) -> _Start:
    index = headers.find_named_header([re.split(f"[{re.escape(separators)}]", line.strip()) for line in lines], options)
    if index is None:  # a name may itself hold a separator or a quote
        spellings = [spelling for name in options.columns("text") for spelling in (name, name.replace('"', '""'))]
        index = next((at for at, line in enumerate(lines) if any(name in line for name in spellings)), None)
    if index is None:
        return None
    separator = _sniff_separator(lines[index:], separators) or by_ending or ","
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


def _unnamed_start(lines: list[str], options: ReadOptions, separators: str, by_ending: str | None) -> _Start:
    for index in range(min(len(lines), _MOST_TITLE_LINES + 1 if by_ending else 1)):
        if separator := _sniff_separator(lines[index:], separators):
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


def _sniff_separator(lines: list[str], separators: str) -> str | None:
    """Of the marks that would split the first line, the one that suits the rows too. None where it is one cell."""
    marks = [mark for mark in separators if len(_rows(lines[:1], mark)[0]) > 1]
    if len(marks) < 2:
        return next(iter(marks), None)
    from clevercsv import Detector

    dialect = Detector().detect("".join(lines)[:20_000].replace("\0", ""), delimiters=marks)
    return dialect.delimiter if dialect and dialect.delimiter in marks else marks[0]

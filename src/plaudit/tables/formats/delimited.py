"""CSV and TSV.

The `csv` module reads the rows, because it can go on from the line after a bad one, which keeps a malformed row
in its place.
"""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import Any

from plaudit.support.wording import counted
from plaudit.tables.cells import Record, is_blank
from plaudit.tables.formats import headers
from plaudit.tables.formats.base import Broken, Source
from plaudit.tables.formats.decoding import TextFile

# Also how far a quote that is never closed is followed.
MAX_CELL_CHARACTERS = 1 << 25
_QUOTED_CELL = re.compile(r'"[^"]*(?:""[^"]*)*"')


class Delimited(Source):
    """`header_line` counts from 0. With `has_header` off, that line is the first row of data."""

    def __init__(self, file: TextFile, separator: str, header_line: int, *, has_header: bool) -> None:
        super().__init__(file.name)
        self.file, self.separator, self.first_line = file, separator, header_line
        self.dialect: dict[str, Any] = {"delimiter": separator}
        with file.open() as lines:
            rows = csv.reader(islice(lines, header_line, None), **self.dialect)
            cells, header_lines = next(rows), rows.line_num
            below = [line.rstrip("\r\n") for line in islice(lines, headers.HEAD_ROWS)]
        self.ends_in_separator = sum(line.endswith(separator) for line in below) > len(below) / 2
        if has_header:
            self.first_line += header_lines
            if len(cells) > 1 and all(cell.startswith(" ") for cell in cells[1:]):
                self.dialect["skipinitialspace"] = True
                cells = next(csv.reader([separator.join(cells)], **self.dialect))
        else:
            self.notes.append("no header found, so the columns are named by position.")
        self.header = cells if has_header else [""] * len(cells)
        self.kinds = dict.fromkeys(headers.column_names(self.header), str)
        self.is_unquoted = separator == "\t" and self._has_bare_quotes()

    def records(self) -> Iterator[Record | Broken]:
        with self.file.open() as stream:
            lines = islice(stream, self.first_line, None)
            rows = (
                (self._split(line) for line in lines if line.strip("\r\n")) if self.is_unquoted else self._rows(lines)
            )
            yield from headers.records_under(self.header, rows)

    def _split(self, line: str) -> list[str]:
        line = line.rstrip("\r\n")
        return [line] if len(self.header) == 1 else line.split(self.separator)

    def _has_bare_quotes(self) -> bool:
        """Whether each line is one whole row, and some quote stands where no CSV writer would leave it."""
        found = False
        with self.file.open() as stream:
            for line in islice(stream, self.first_line, None):
                cells = self._split(line)
                if len(cells) != len(self.header) and not line.isspace():
                    return False
                if not found and '"' in line:
                    found = any('"' in cell and not _QUOTED_CELL.fullmatch(cell) for cell in cells)
        return found

    def _rows(self, lines: Iterator[str]) -> Iterator[list[str] | Broken]:
        taken: list[str] = []
        returned: deque[str] = deque()

        def feed() -> Iterator[str]:
            while line := returned.popleft() if returned else next(lines, ""):
                taken.append(line)
                yield line

        rows = csv.reader(feed(), strict=True, **self.dialect)
        width, line_number = len(self.header), self.first_line + 1
        while True:
            taken.clear()
            try:
                cells = next(rows)
            except StopIteration:
                return
            except csv.Error:
                cells = None
            if cells is None or (len(taken) > 1 and self._are_merged_rows(taken, cells)):
                # A stray quote must not swallow the rows after it.
                returned.extendleft(reversed(taken[1:]))
                del taken[1:]
                rows = csv.reader(feed(), strict=True, **self.dialect)
                yield self._mended(taken[0], line_number)
            elif len(cells) == width:
                yield cells
            elif width == 1 and cells:
                yield self._split("".join(taken))
            elif not all(map(is_blank, cells)):
                yield self._fitted(cells, line_number)
            line_number += len(taken)

    def _are_merged_rows(self, lines: list[str], cells: list[str]) -> bool:
        if self.separator != "\t" and len(cells) == len(self.header):
            return False  # commas are common enough inside a cell to make each of its lines look like a row
        return all(len(self._split(line)) == len(self.header) for line in (lines[0], lines[-1]))

    def _mended(self, line: str, line_number: int) -> list[str] | Broken:
        """Read a line that is not standard CSV: its quotes are escaped by backslashes, or are just text."""
        if '\\"' in line or re.search(f'" +({re.escape(self.separator)}|\r?$)', line):
            cells = next(csv.reader([line[:MAX_CELL_CHARACTERS].rstrip("\r\n")], escapechar="\\", **self.dialect))
            if len(cells) == len(self.header):
                return cells
        cells = self._split(line)
        if len(cells) == len(self.header) and (self.separator == "\t" or line.count('"') % 2 == 0):
            return cells
        return self._broken(f"line {line_number:,} has a stray or unclosed quote", cells)

    def _fitted(self, cells: list[str], line_number: int) -> list[str] | Broken:
        width = len(self.header)
        # In a lone row, a blank cell too many more likely means that an unquoted separator has shifted the rest.
        spare = cells[width:] if self.ends_in_separator else []
        if any(self.header) and (spare := spare or self.header[len(cells) :]) and all(map(is_blank, spare)):
            return (cells + [""] * width)[:width]  # only a trailing separator more or fewer than the header has
        return self._broken(f"line {line_number:,} has {counted(len(cells), 'cell')} for {width} columns", cells)

    def _broken(self, reason: str, cells: list[str]) -> Broken:
        last = len(self.header) - 1
        kept = [*cells[:last], self.separator.join(cells[last:])] if len(cells) > last else cells
        return Broken(reason, dict(zip(self.kinds, kept, strict=False)))

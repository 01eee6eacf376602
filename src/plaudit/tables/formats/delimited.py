"""CSV and TSV. The `csv` module can go on from the line after a bad one, which keeps a malformed row in its place."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import Any

from plaudit.support.wording import counted
from plaudit.tables.cells import is_blank
from plaudit.tables.formats.decoding import TextFile
from plaudit.tables.formats.headers import HEAD_ROWS, Grid, column_names, is_value
from plaudit.tables.rows import Row

_QUOTED_CELL = re.compile(r'"[^"]*(?:""[^"]*)*"')

# A row's cells, and what is wrong with it if anything is.
_Parsed = tuple[list[str], str | None]


class Delimited(Grid):
    """`header_line` counts from 0. With `has_header` off, that line is the first row of data."""

    def __init__(self, file: TextFile, separator: str, header_line: int, *, has_header: bool) -> None:
        super().__init__(file.name)
        self.file, self.separator = file, separator
        self.dialect: dict[str, Any] = {"delimiter": separator}
        lines = file.lines()
        # A spreadsheet obeys a line such as "sep=;" and does not show it.
        self.first_row = 1 + has_header + sum(not line.startswith("sep=") for line in islice(lines, header_line))
        rows = csv.reader(lines, **self.dialect)
        cells = next(rows)
        self.first_line = header_line + has_header * rows.line_num
        below = [line.rstrip("\r\n") for line in islice(lines, HEAD_ROWS)]
        self.ends_in_separator = sum(line.endswith(separator) for line in below) > len(below) / 2
        if not has_header:
            self.notes.append("no header found, so the columns are named by position.")
        elif len(cells) > 1 and all(cell.startswith(" ") for cell in cells[1:]):
            self.dialect["skipinitialspace"] = True
            cells = next(csv.reader([separator.join(cells)], **self.dialect))
        self.header = cells if has_header else [""] * len(cells)
        self.kinds = dict.fromkeys(column_names(self.header), str)
        self.is_unquoted = separator == "\t" and self._has_bare_quotes()
        self._find_captions()

    def _rows(self) -> Iterator[Row]:
        lines, last = islice(self.file.lines(), self.first_line, None), len(self.header) - 1
        parsed = ((self._split(line), None) for line in lines) if self.is_unquoted else self._parse(lines)
        for number, (cells, fault) in enumerate(parsed, self.first_row):
            if fault and len(cells) > last:
                cells = [*cells[:last], self.separator.join(cells[last:])]
            # Bare separators are no row, and nor is the header again where exports were joined.
            if fault or (cells and (not last or (cells != self.header and "".join(cells).strip()))):
                yield Row(self.name, 0, dict(zip(self.kinds, cells, strict=False)), malformed=fault, sheet_row=number)

    def _split(self, line: str) -> list[str]:
        line = line.rstrip("\r\n")
        return line.split(self.separator) if len(self.header) > 1 else [line] if line else []

    def _has_bare_quotes(self) -> bool:
        """Whether each line is one whole row, and some quote stands where no CSV writer would leave it."""
        found = False
        for line in islice(self.file.lines(), self.first_line, None):
            cells = self._split(line)
            if len(cells) != len(self.header) and not line.isspace():
                return False
            if not found and '"' in line:
                found = any('"' in cell and not _QUOTED_CELL.fullmatch(cell) for cell in cells)
        return found

    def _parse(self, lines: Iterator[str]) -> Iterator[_Parsed]:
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
                is_whole = cells is not None and len(cells) == width
                yield (self._split(taken[0]), None) if is_whole else self._mended(taken[0], line_number)
            elif len(cells) == width or (width > 1 and all(map(is_blank, cells))):
                yield cells, None
            else:
                yield (self._split("".join(taken)), None) if width == 1 else self._fitted(cells, line_number)
            line_number += len(taken)

    def _are_merged_rows(self, lines: list[str], cells: list[str]) -> bool:
        width, first = len(self.header), self._split(lines[0])
        if len(first) != width:
            return False
        if self.separator == "\t" or len(cells) != width:
            return len(self._split(lines[-1])) == width
        # Commas are common inside a cell. So its lines pass for rows only with their numbers in the same columns,
        # or if several have a row's commas and no space after any.
        if len(lines) > 2 and all([cell[:1].strip() != "" for cell in self._split(n)] == [True] * width for n in lines):
            return True
        shape, *shapes = ([bool(is_value(cell)) for cell in self._split(line)] for line in lines)
        return any(shape) and 2 * shapes.count(shape) > len(shapes)

    def _mended(self, line: str, line_number: int) -> _Parsed:
        """Read a line that is not standard CSV: its quotes are escaped by backslashes, or are just text."""
        if '\\"' in line or re.search(f'" +({re.escape(self.separator)}|\r?$)', line):
            cells = next(csv.reader([line.rstrip("\r\n")], escapechar="\\", **self.dialect))
            if len(cells) == len(self.header):
                return cells, None
        cells = self._split(line)
        is_sound = len(cells) == len(self.header) and (self.separator == "\t" or line.count('"') % 2 == 0)
        return cells, None if is_sound else f"line {line_number:,} has a stray or unclosed quote"

    def _fitted(self, cells: list[str], line_number: int) -> _Parsed:
        width = len(self.header)
        # In a lone row, a blank cell too many more likely means that an unquoted separator has shifted the rest.
        spare = cells[width:] if self.ends_in_separator else []
        if any(self.header) and (spare := spare or self.header[len(cells) :]) and all(map(is_blank, spare)):
            return (cells + [""] * width)[:width], None  # only a trailing separator more or fewer than the header has
        return cells, f"line {line_number:,} has {counted(len(cells), 'cell')} for {width} columns"

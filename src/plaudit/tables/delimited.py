"""CSV, TSV, and plain text with a review a line.

DuckDB finds the separator. The `csv` module reads the rows, because it can go on from the line after a bad one,
which keeps a malformed row in its place.
"""

import csv
import re
import tempfile
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from plaudit.errors import DataError
from plaudit.tables import headers
from plaudit.tables.decoding import TextFile
from plaudit.tables.rows import ReadOptions
from plaudit.tables.source import Broken, Record, Source, counted, is_blank

# Also how far a quote that is never closed is followed.
MAX_CELL_CHARACTERS = 1 << 25
_QUOTED_CELL = re.compile(r'"[^"]*(?:""[^"]*)*"')


class Lines(Source):
    def __init__(self, file: TextFile) -> None:
        super().__init__(file.name)
        self.file = file
        self.kinds = {"text": str}
        self.notes.append("no header found, so each line is read as one review.")

    def records(self) -> Iterator[Record]:
        with self.file.open() as lines:
            yield from ({"text": line.rstrip("\r\n")} for line in lines if not line.isspace())


class Delimited(Source):
    """`header_line` counts from 0. With `has_header` off, that line is the first row of data."""

    def __init__(self, file: TextFile, separator: str, header_line: int, *, has_header: bool) -> None:
        super().__init__(file.name)
        csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))
        self.file, self.separator, self.first_line = file, separator, header_line
        self.dialect: dict[str, Any] = {"delimiter": separator}
        with file.open() as lines:
            rows = csv.reader(islice(lines, header_line, None), **self.dialect)
            cells = next(rows)
        if has_header:
            self.first_line += rows.line_num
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
        if all(map(is_blank, cells[width:] or self.header[len(cells) :])) and any(self.header):
            return (cells + [""] * width)[:width]  # only a trailing separator more or fewer than the header has
        return self._broken(f"line {line_number:,} has {counted(len(cells), 'cell')} for {width} columns", cells)

    def _broken(self, reason: str, cells: list[str]) -> Broken:
        last = len(self.header) - 1
        kept = [*cells[:last], self.separator.join(cells[last:])] if len(cells) > last else cells
        return Broken(reason, dict(zip(self.kinds, kept, strict=False)))


def open_delimited(file: TextFile, options: ReadOptions) -> Source:
    with file.open() as stream:
        numbered = ((number, line[:20_000]) for number, line in enumerate(stream) if not line.isspace())
        head = dict(islice(numbered, headers.HEAD_ROWS))
    numbers, lines = list(head), list(head.values())
    if any("\0" in line for line in lines[:1]):
        raise DataError(f"{file.name} is not a table or text. Save it as CSV, xlsx, JSON Lines or Parquet.")
    suffixes = {suffix.lower() for suffix in Path(file.name).suffixes}
    usual = "\t" if suffixes & {".tsv", ".tab"} else ","
    is_table = bool(suffixes & {".csv", ".tsv", ".tab"})

    pieces = [re.split(r"[,;\t|]", line.strip()) for line in lines]
    index = headers.find_named_header(pieces, options)
    if index is None and options.text_column:  # a name may itself hold a separator or a quote
        spellings = (options.text_column, options.text_column.replace('"', '""'))
        index = next((at for at, line in enumerate(lines) if any(name in line for name in spellings)), None)
    if index is not None:
        # The header alone is the cleanest evidence: reviews are full of commas and semicolons.
        separator = _sniff_separator(lines[index : index + 1]) or usual
        source = Delimited(file, separator, numbers[index], has_header=True)
        roles = headers.roles_named(source.header, options)
        if is_table or len(roles) > 1 or "text" in roles:
            if index:
                source.notes.append(f"the header is on line {numbers[index] + 1}; what stands above it is skipped.")
            return source
    if not is_table and not all("\t" in line for line in lines):
        return Lines(file)
    separator = (_sniff_separator(lines) if is_table else "\t") or usual
    rows = [next(csv.reader([line.rstrip("\r\n")], delimiter=separator)) for line in lines]
    index = headers.first_full_row(rows) if "\t" in lines[0] or len(lines[0].split()) > 1 else 0
    source = Delimited(file, separator, numbers[index], has_header=not headers.reads_as_data(rows[index], options))
    if index:
        source.notes.append(f"the table starts on line {numbers[index] + 1}; what stands above it is skipped.")
    return source


def _sniff_separator(lines: Iterable[str]) -> str | None:
    """None where the lines make one column."""
    import duckdb

    offline: dict[str, Any] = {"autoinstall_known_extensions": False, "autoload_known_extensions": False, "threads": 1}
    query = "SELECT Delimiter, len(Columns) FROM sniff_csv(?, all_varchar=true, ignore_errors=true, comment='')"
    with tempfile.TemporaryDirectory() as folder, duckdb.connect(config=offline) as database:
        sample = Path(folder, "sample.csv")
        sample.write_bytes("".join(line.rstrip("\r\n") + "\n" for line in lines).encode())
        try:
            separator, width = database.execute(query, [str(sample)]).fetchall()[0]
        except duckdb.Error:
            return None
    return separator if width > 1 else None

"""Spreadsheets: xlsx, and also xls and ods."""

import json
import subprocess
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from plaudit.errors import DataError
from plaudit.support.wording import listed
from plaudit.tables.formats import headers, sheet_process
from plaudit.tables.formats.decoding import most_unpacked, open_bytes
from plaudit.tables.rows import ReadOptions, Row


class _Sheet:
    def __init__(self, copy: Path, options: ReadOptions) -> None:
        self.copy = copy
        (self.name, self.is_hidden), *numbered = islice(self.lines(), headers.HEAD_ROWS + 1)
        head = [cells for _, cells in numbered] or [[]]
        named = headers.find_named_header(head, options)
        widths = list(map(headers.width, head))
        usual = min(sorted(widths)[len(widths) // 2], 2)
        self.index = next(at for at, width in enumerate(widths) if width >= usual) if named is None else named
        self.has_header = named is not None or not headers.reads_as_data(head[self.index], options)
        self.header = head[self.index] if self.has_header else [None] * len(head[self.index])
        if self.has_header and self.index and widths[self.index - 1] > 1:  # a merged cell's name is in its top row
            self.header = [own or above for own, above in zip(self.header, head[self.index - 1], strict=True)]
        self.names = headers.column_names(self.header)
        roles = headers.roles_named(self.header, options)
        self.merit = ("text" in roles, not self.is_hidden, len(roles))

    def lines(self) -> Iterator[Any]:
        with self.copy.open() as lines:
            yield from map(json.loads, lines)


class Workbook(headers.Grid):
    """The sheet whose header looks most like a table of reviews, and the visible sheets with the same columns."""

    def __init__(self, path: Path, name: str, options: ReadOptions, folder: Path) -> None:
        super().__init__(name)
        _copy_sheets(path, name, folder)
        filled = [sheet for copy in sorted(folder.iterdir()) if (sheet := _Sheet(copy, options)).names]
        if not filled:
            raise DataError(f"{name} has no filled cells. Export it again.")
        asked = [sheet for sheet in filled if sheet.name.casefold() == (options.sheet or sheet.name).casefold()]
        if not asked:
            names = listed([sheet.name for sheet in filled])
            raise DataError(f"{name} has no filled sheet {options.sheet!r}. Give --sheet one of: {names}.")
        best = max(asked, key=lambda sheet: sheet.merit)
        alike = [
            sheet for sheet in asked if {*sheet.names} == {*best.names} and best.has_header and not sheet.is_hidden
        ]
        self.sheets = alike if best in alike else [best]
        self.kinds, self.sheet_names = dict.fromkeys(best.names), [sheet.name for sheet in filled]
        if best.index:
            self.notes.append("what stands above the table is skipped.")
        if len(filled) > 1:
            read, others = ([s.name for s in filled if (s in self.sheets) == is_read] for is_read in (True, False))
            rest = f", not {listed(others)}" if others else ""
            self.notes.append(f"the sheets read are {listed(read)}{rest}. Choose one with --sheet.")
        self._find_captions()

    def _rows(self) -> Iterator[Row]:
        for sheet in self.sheets:
            for number, cells in islice(sheet.lines(), 1 + sheet.index + sheet.has_header, None):
                if len(cells) == 1 or cells != sheet.header:
                    record = dict(zip(sheet.names, cells, strict=False))
                    yield Row(self.name, 0, record, sheet_row=number, sheet=sheet.name)


def _copy_sheets(path: Path, name: str, folder: Path) -> None:
    command = [sys.executable, "-P", sheet_process.__file__, str(folder), str(most_unpacked(path.stat().st_size))]
    with open_bytes(path, name) as raw:
        done = subprocess.run(command, input=raw.read(), capture_output=True)
    if done.returncode == sheet_process.DAMAGED:
        raise DataError(
            f"{name} cannot be opened as a spreadsheet ({done.stdout.decode().strip()}). If it has a password or is "
            "damaged, save it again without one."
        )
    if done.returncode:
        raise DataError(
            f"{name} is too large to open, for a workbook of its size: it may have a stray cell far from the table, "
            "or repeat a huge text. Save the sheet of reviews as CSV."
        )

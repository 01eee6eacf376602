"""Spreadsheets: xlsx, and also xls and ods."""

import datetime as dt
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from plaudit.errors import DataError
from plaudit.support.wording import listed
from plaudit.tables.cells import Record, is_blank
from plaudit.tables.formats import headers
from plaudit.tables.formats.base import Broken, Source
from plaudit.tables.formats.decoding import open_bytes
from plaudit.tables.rows import ReadOptions


class Workbook(Source):
    """The sheet whose header looks most like a table of reviews."""

    def __init__(self, path: Path, name: str, options: ReadOptions) -> None:
        super().__init__(name)
        self.path = path
        with self._open() as book:
            heads = {sheet: list(islice(_rows(book, sheet), headers.HEAD_ROWS)) for sheet in book.sheet_names}
            hidden = {sheet.name for sheet in book.sheets_metadata if "Hidden" in str(sheet.visible)}
        heads = {sheet: head for sheet, head in heads.items() if head}
        if not heads:
            raise DataError(f"{name} has no filled cells. Export it again.")
        found = {sheet: headers.find_named_header(head, options) for sheet, head in heads.items()}

        def merit(sheet: str) -> tuple[bool, bool, int]:
            index = found[sheet]
            roles = set() if index is None else headers.roles_named(heads[sheet][index], options)
            return "text" in roles, sheet not in hidden, len(roles)

        self.sheet = max(heads, key=merit)
        head, named = heads[self.sheet], found[self.sheet]
        index = headers.first_full_row(head) if named is None else named
        has_header = named is not None or not headers.reads_as_data(head[index], options)
        self.header = head[index] if has_header else [None] * len(head[index])
        self.first_row = index + has_header
        self.kinds = dict.fromkeys(headers.column_names(self.header))
        if index:
            self.notes.append("what stands above the table is skipped.")
        if others := [sheet for sheet in heads if sheet != self.sheet]:
            self.notes.append(f"only the sheet {self.sheet!r} is read, not {listed(others)}.")

    def records(self) -> Iterator[Record | Broken]:
        with self._open() as book:
            yield from headers.records_under(self.header, islice(_rows(book, self.sheet), self.first_row, None))

    @contextmanager
    def _open(self) -> Iterator[Any]:
        from python_calamine import CalamineError, CalamineWorkbook

        try:
            with open_bytes(self.path, self.name) as raw:
                yield CalamineWorkbook.from_filelike(raw)
        except CalamineError as error:
            raise DataError(
                f"{self.name} cannot be opened as a spreadsheet ({error}). If it is a zip archive, unpack it; "
                "if it has a password or is damaged, save it again without one."
            ) from error


def _rows(book: Any, sheet_name: str) -> Iterator[list[Any]]:
    sheet = book.get_sheet_by_name(sheet_name)
    if sheet.start is not None:
        yield from ([_plain(cell) for cell in cells] for cells in sheet.iter_rows() if not all(map(is_blank, cells)))


def _plain(cell: Any) -> Any:
    if isinstance(cell, float):
        return int(cell) if cell.is_integer() and abs(cell) < 2**53 else cell
    if isinstance(cell, dt.date | dt.time | dt.timedelta):
        return str(cell)
    return None if cell == "" else cell

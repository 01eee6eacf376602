"""The findings as an Excel workbook."""

from collections.abc import Iterable, Iterator
from datetime import date
from pathlib import Path
from typing import Any

import xlsxwriter

from plaudit.report.analysis.findings import Findings
from plaudit.report.render.sheets import Cells, Sheets

SHEET_ROWS = 1_048_575
_LONGEST_CELL = 32_767
_FIRST_DAY = date(1900, 3, 1)

_FORMATS = {"%": "0.0%", "#": "#,##0", "gap": "0.0", ".": "0.00", "day": "yyyy-mm-dd", "": "General"}


def write_workbook(findings: Findings, path: Path) -> None:
    settings = {"constant_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with xlsxwriter.Workbook(path, settings) as book:
        heading = book.add_format({"bold": True, "bottom": 1})
        formats = {kind: book.add_format({"num_format": pattern}) for kind, pattern in _FORMATS.items()}
        for name, columns, rows in Sheets(findings):
            sheet = None
            for index, cells in enumerate(_or_none(rows)):
                part, number = divmod(index, SHEET_ROWS)
                if sheet is None or number == 0:
                    sheet = book.add_worksheet(f"{name} {part + 1}" if part else name)
                    sheet.freeze_panes(1, 0)
                    for place, (title, width, _) in enumerate(columns):
                        sheet.set_column(place, place, width)
                        sheet.write_string(0, place, _as_text(title), heading)
                for place, (cell, (_, _, kind)) in enumerate(zip(cells, columns, strict=False)):
                    _write(sheet, number + 1, place, cell, formats[kind])
                sheet.autofilter(0, 0, number + 1, len(columns) - 1)


def _write(sheet: Any, row: int, column: int, cell: Any, number_format: Any) -> None:
    if isinstance(cell, str) or (isinstance(cell, date) and cell < _FIRST_DAY):
        # write() would still take "{=...}" for an array formula.
        sheet.write_string(row, column, _as_text(str(cell)))
    elif cell is not None:
        sheet.write(row, column, cell, number_format)


def _as_text(cell: str) -> str:
    """XlsxWriter copies a string in <r> tags into the file unescaped, and cuts a long one without a sign."""
    cell = cell + " " if cell.startswith("<r>") and cell.endswith("</r>") else cell
    return cell if len(cell) <= _LONGEST_CELL else cell[: _LONGEST_CELL - 1] + "…"


def _or_none(rows: Cells) -> Iterator[Iterable[Any]]:
    is_empty = True
    for cells in rows:
        is_empty = False
        yield cells
    if is_empty:
        yield ["None"]

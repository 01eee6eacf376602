"""CSV and xlsx, which are for reading: the input's columns, then a few flat ones for the result."""

import csv
import datetime as dt
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from plaudit.errors import DataError
from plaudit.results import STATEMENT_KINDS, Aspect, Result, Statement
from plaudit.support.wording import counted
from plaudit.tables.output.json_text import to_json
from plaudit.tables.rows import Row

_FIELDS = ("status", "rating", "expected", "title", "praise", "complaints", "problems", "safety", "requests")
RESULT_COLUMNS = [f"plaudit_{name}" for name in (*_FIELDS, "language")]
EXCEL_ROWS, EXCEL_COLUMNS, EXCEL_CELL_UNITS = 1_048_576, 16_384, 32_767

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_SIGNED_NUMBER = re.compile(r"[-+][\d.,]+(?:[eE][-+]?\d+)?")


def flat_rows(pairs: Iterable[tuple[Row, Result]], columns: Iterable[str]) -> Iterator[list[Any]]:
    """The header, then the rows. An earlier run's result columns give way to the new ones."""
    own = [name for name in columns if name not in RESULT_COLUMNS]
    yield [*(own or ["text"]), *RESULT_COLUMNS]
    for row, result in pairs:
        rating, aspects = result.rating, result.aspects or []
        yield [
            *([_scalar(row.input.get(name)) for name in own] or [result.text]),
            result.status,
            rating and rating.label,
            None if rating is None or rating.expected is None else round(rating.expected, 2),
            result.title,
            _opinions([aspect for aspect in aspects if not _is_inside(aspect, result.statements or [])], "positive"),
            _opinions(aspects, "negative"),
            *(_statements(result.statements or [], kind) for kind in STATEMENT_KINDS),
            result.language,
        ]


def _scalar(cell: Any) -> Any:
    if isinstance(cell, list | dict | bytes):
        return to_json(cell).decode().strip('"')
    return None if cell != cell else cell


def _is_inside(aspect: Aspect, statements: list[Statement]) -> bool:
    """Praise inside a statement is the aspects model's slip, as in "logs me out every day"."""
    span = aspect.phrase or aspect.term
    return span is not None and any(said.start <= span.start and span.end <= said.end for said in statements)


def _opinions(aspects: list[Aspect], sentiment: str) -> str | None:
    worded = (
        ": ".join(span.text for span in (aspect.term, aspect.phrase) if span)
        for aspect in aspects
        if aspect.sentiment == sentiment
    )
    return "; ".join(dict.fromkeys(filter(None, worded))) or None


def _statements(statements: list[Statement], kind: str) -> str | None:
    return "; ".join(statement.text for statement in statements if statement.kind == kind) or None


def write_csv(path: Path, rows: Iterable[list[Any]]) -> None:
    # Without the byte-order mark, Excel garbles every accent.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        csv.writer(file).writerows([_inert(cell) for cell in cells] for cells in rows)


def _inert(cell: Any) -> Any:
    is_formula = isinstance(cell, str) and _FORMULA.match(cell) and not _SIGNED_NUMBER.fullmatch(cell)
    return f"'{cell}" if is_formula else cell


def check_fits_excel(row_count: int, column_count: int) -> None:
    for count, room, what in (
        (row_count, EXCEL_ROWS - 1, "rows"),
        (column_count, EXCEL_COLUMNS - len(RESULT_COLUMNS), "columns"),
    ):
        if count > room:
            raise DataError(f"There are {count:,} {what}, and xlsx holds {room:,}. Write .csv or .parquet instead.")


def write_xlsx(path: Path, rows: Iterable[list[Any]]) -> list[str]:
    """Return a note if any cell had to be cut."""
    import xlsxwriter

    book = xlsxwriter.Workbook(path, {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True})
    sheet = book.add_worksheet("Reviews")
    sheet.freeze_panes(1, 0)
    sheet.set_row(0, None, book.add_format({"bold": True}))
    day, day_and_time = (book.add_format({"num_format": form}) for form in ("yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"))
    number = width = cut = 0
    for number, cells in enumerate(rows):
        width = len(cells)
        for column, cell in enumerate(cells):
            if isinstance(cell, bool):
                sheet.write_boolean(number, column, cell)
            elif isinstance(cell, int | float) and abs(cell) < 1e15:  # Excel would round a longer id
                sheet.write_number(number, column, cell)
            elif moment := _moment(cell):
                sheet.write_datetime(number, column, moment, day if moment.time() == dt.time() else day_and_time)
            elif cell is not None and cell != "":
                cut += _write_text(sheet, number, column, str(cell))
    sheet.set_column(0, width - 1, 22)
    sheet.autofilter(0, 0, number, width - 1)
    try:
        book.close()
    except xlsxwriter.exceptions.FileCreateError as error:
        raise error.args[0] from None
    limit = f"Excel's limit of {EXCEL_CELL_UNITS:,} characters"
    return [f"{counted(cut, 'cell')} cut to {limit}. JSON Lines and Parquet keep the whole text."] if cut else []


def _moment(cell: Any) -> dt.datetime | None:
    """A date, or ISO text for one. Excel has no zones, so a time with one is given in UTC."""
    with suppress(ValueError):
        if re.match(r"(19|20)\d\d-\d\d-\d\d([T ]\d\d:|$)", str(cell)):
            moment = dt.datetime.fromisoformat(str(cell))
            return moment.replace(tzinfo=None) - (moment.utcoffset() or dt.timedelta())
    return None


def _write_text(sheet: Any, row: int, column: int, text: str) -> bool:
    """Write a cell that is never a formula or a link, and say whether it was cut."""
    units = text.encode("utf-16-le", "replace")
    text = units[: 2 * EXCEL_CELL_UNITS].decode("utf-16-le", "ignore")
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take this for its own rich-text markup, and write it unescaped.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text)
    return len(units) > 2 * EXCEL_CELL_UNITS

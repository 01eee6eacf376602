"""What the table reader takes and yields."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from plaudit.results import Label, Result
from plaudit.tables.cells import cell_at

MAIN_ROLES = ("text", "title", "rating", "date", "product", "review_id")
ROLES = (*MAIN_ROLES, "version", "country", "writer")


@dataclass(frozen=True, slots=True, kw_only=True)
class ReadOptions:
    """Overrides for what the reader would guess. An empty column name says that there is no such column.

    Several text columns, such as pros and cons, are read as one text.
    """

    text_column: str | Sequence[str] | None = None
    title_column: str | None = None
    rating_column: str | None = None
    date_column: str | None = None
    product_column: str | None = None
    date_format: str | None = None
    encoding: str | None = None
    id_column: str | None = None
    separator: str | None = None
    sheet: str | None = None
    records: str | None = None
    as_of: str | None = None

    def columns(self, role: str) -> list[str]:
        asked = getattr(self, option_for(role), None)
        return [asked] if isinstance(asked, str) else list(asked or ())


def option_for(role: str) -> str:
    return f"{role.removeprefix('review_')}_column"


DEFAULT_OPTIONS = ReadOptions()


@dataclass(slots=True)
class Row:
    """One data row, counted from 0 within its file. A role with no column, or a blank cell, is None.

    `rating` is the label as written (8, "high"); `stars` is the same on a scale of 1 to 5, where it is a number.
    `malformed` says why the row could not be parsed. `result` is set where the file is saved output of `analyze`.
    `sheet_row` is the number that a spreadsheet shows for the row. `moment` is `date` with its time of day.
    """

    file: str
    row: int
    input: dict[str, Any]
    text: str | None = None
    title: str | None = None
    rating: Label | None = None
    stars: float | None = None
    date: dt.date | None = None
    product: str | None = None
    review_id: str | None = None
    malformed: str | None = None
    result: Result | None = None
    sheet_row: int | None = None
    sheet: str | None = None
    version: str | None = None
    country: str | None = None
    writer: str | None = None
    moment: dt.datetime | None = None

    def cell(self, column: str) -> Any:
        """The row's own cell. `review.text` reaches into a JSON object."""
        return cell_at(self.input, column)

"""One export's layout: its columns' roles, its rating scale and its way with dates."""

import datetime as dt
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable
from typing import Any

from plaudit.support.wording import counted
from plaudit.tables.cells import Record, as_text, cell_at, is_blank
from plaudit.tables.rows import ReadOptions, Row
from plaudit.tables.schema.columns import guess_columns
from plaudit.tables.schema.dates import DateStyle, find_date_style
from plaudit.tables.schema.stars import as_stars, find_scale, parse_rating
from plaudit.tables.schema.survey import Survey

_NAMED_FAULTS = 5
_FAULTS = {
    "malformed": "malformed and could not be read",
    "rating": "with a rating that is not a number on the scale",
    "date": "with a date that could not be read (--date-format may help)",
}


class Layout:
    """`records` is read only if the sample cannot settle how dates are written."""

    def __init__(
        self,
        name: str,
        survey: Survey,
        records: Iterable[Record],
        options: ReadOptions,
        roles: Collection[str],
        *,
        text_only: bool = False,
    ) -> None:
        sample = survey.sample()
        self.name, self.kinds = name, survey.kinds
        self.guess = guess_columns(sample, options, roles, name)
        columns = self.guess.columns
        ratings = sample[columns["rating"]] if "rating" in columns else []
        labels = [label for cell in ratings if (label := parse_rating(cell)) is not None]
        self.scale = find_scale(ratings)
        self.has_numeric_ratings = sum(isinstance(label, str) for label in labels) <= len(labels) / 2
        self._filled = {role: column for role, column in columns.items() if role == "text" or not text_only}
        self.dates = DateStyle()
        if column := self._filled.get("date"):
            every_cell = (cell_at(record, column) for record in records)
            self.dates = find_date_style(sample[column], every_cell, options.date_format, f"{name}, column {column!r}")
        self.forget_faults()

    def fill(self, row: Row) -> Row:
        """Set the row's roles from its own columns."""
        for role, column in self._filled.items():
            cell = cell_at(row.input, column)
            if role == "text":
                if isinstance(cell, list | dict):
                    row.malformed = f"{column!r} holds a list or an object, not text"
                else:
                    row.text = as_text(cell)
            elif is_blank(cell):
                continue
            elif role == "rating":
                row.rating = parse_rating(cell)
                row.stars = as_stars(row.rating, self.scale)
                if row.stars is None and self.has_numeric_ratings and row.rating not in (0, -1):
                    self.count_fault(role, row, cell)
            elif role == "date":
                row.date = self.dates.parse(cell)
                row.moment = row.date and dt.datetime.combine(row.date, dt.time(), dt.UTC)
                if row.date is None:
                    self.count_fault(role, row, cell)
            else:
                text = as_text(cell) or ""
                setattr(row, role, text if role == "title" else " ".join(unicodedata.normalize("NFC", text).split()))
        return row

    def forget_faults(self) -> None:
        self.faults: Counter[str] = Counter()
        self._examples: dict[str, list[str]] = {}

    def count_fault(self, kind: str, row: Row, cause: Any) -> None:
        self.faults[kind] += 1
        if self.faults[kind] <= _NAMED_FAULTS:
            shown = cause if kind == "malformed" else repr(str(cause)[:40])
            self._examples.setdefault(kind, []).append(f"row {row.row} ({shown})")

    def notes(self) -> list[str]:
        return [
            f"{self.name}: {counted(count, 'row')} {_FAULTS[kind]}: {', '.join(self._examples[kind])}"
            f"{', ...' if count > _NAMED_FAULTS else '.'}"
            for kind, count in self.faults.items()
        ]

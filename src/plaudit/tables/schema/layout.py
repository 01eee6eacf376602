"""One export's layout: its columns' roles, its rating scale and its way with dates."""

import datetime as dt
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from typing import Any

from plaudit.support.wording import counted
from plaudit.tables.cells import Record, as_text, cell_at, is_blank
from plaudit.tables.rows import ReadOptions, Row
from plaudit.tables.schema.columns import Guess
from plaudit.tables.schema.dates import DateStyle, find_date_style, is_relative
from plaudit.tables.schema.header_names import holds
from plaudit.tables.schema.stars import as_stars, find_scale, parse_rating
from plaudit.tables.schema.survey import Survey

_NAMED_FAULTS = 5
_FAULTS = {
    "malformed": "malformed and could not be read",
    "rating": "with a rating that is not a number on the scale",
    "date": "with a date that could not be read (--date-format may help)",
    "relative": "left undated, with no day to count back from (give the day of the export with --as-of YYYY-MM-DD)",
}
# Google's exports put a translation before or after the original, each under such a line.
_TRANSLATION = re.compile(
    r"\((?=[^()\n]*Google)[^()\n]{,30}(?:Translated|Trad[uo]|übersetzt|Vertaald|Oversat)[^()\n]{,30}\)\s*"
    r"([^\s.].*?)(?:\s*\((?:Original\w*|Origineel|(?:Avis|Texte) d.origine)\)|\Z)",
    re.DOTALL,
)
# All that a spreadsheet leaves of a long number.
_ROUNDED_ID = re.compile(r"\d([.,]\d+)?[eE]\+\d+|\d{12,}0000")


@lru_cache(maxsize=1024)
def _tidied(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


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
        captions: Mapping[str, str],
        text_only: bool = False,
    ) -> None:
        sample = survey.sample()
        self.name, self.kinds = name, survey.kinds
        self.guess = Guess(sample, captions, options, roles, name)
        cells = {role: sample[column] for role, column in self.guess.columns.items()}
        labels = [label for cell in cells.get("rating", ()) if (label := parse_rating(cell)) is not None]
        self.scale = find_scale(cells.get("rating", ()))
        # Out of five, 0 is how exports write "not rated", unless the header says that the scale starts there.
        self._from_zero = self.scale != 5 or holds(self.guess.columns.get("rating", ""), "0|nps")
        self.has_numeric_ratings = sum(isinstance(label, str) for label in labels) <= len(labels) / 2
        written = set(zip(*(map(as_text, cells.get(role, ())) for role in ("writer", "date")), strict=False))
        self._stock_names = {name for name, count in Counter(name for name, _ in written).items() if count > 2}
        self._filled = {} if text_only else {role: name for role, name in self.guess.columns.items() if role != "text"}
        self.dates = DateStyle()
        if column := self._filled.get("date"):
            every_cell = (cell_at(record, column) for record in records)
            self.dates = find_date_style(sample[column], every_cell, options, f"{name}, column {column!r}")
        self.forget_faults()

    def fill(self, row: Row) -> Row:
        """Set the row's roles from its own columns."""
        for column in self.guess.texts:
            self._add_text(row, column, cell_at(row.input, column))
        for role, column in self._filled.items():
            if is_blank(cell := cell_at(row.input, column)):
                continue
            if role == "rating":
                row.rating = parse_rating(cell)
                row.stars = as_stars(row.rating, self.scale, from_zero=self._from_zero)
                if row.stars is None and self.has_numeric_ratings and row.rating not in (0, -1):
                    self.count_fault(role, row, cell)
            elif role == "date":
                row.moment = self.dates.parse(cell)
                row.date = row.moment and row.moment.date()
                if row.date is None:
                    self.count_fault("relative" if is_relative(as_text(cell)) else role, row, cell)
            elif role == "title":
                row.title = as_text(cell)
            elif role != "review_id" or not _ROUNDED_ID.fullmatch(as_text(cell)):
                setattr(row, role, _tidied(as_text(cell)))
        if row.writer in self._stock_names and row.moment and row.moment.time() == dt.time():
            row.writer = None  # "A customer" and a day do not tell one writer from another
        return row

    def _add_text(self, row: Row, column: str, cell: Any) -> None:
        if isinstance(cell, list | dict):
            row.malformed = f"{column!r} holds a list or an object, not text"
            return
        text = cell if isinstance(cell, str) else as_text(cell) or None
        if text and "Google" in text and (translated := _TRANSLATION.search(text)):
            text = translated[1]
        if len(self.guess.texts) == 1:
            row.text = text
        elif text and text.strip().casefold() not in ("", "no negative", "no positive"):  # Booking.com's blanks
            row.text = f"{row.text}\n\n{text}" if row.text else text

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

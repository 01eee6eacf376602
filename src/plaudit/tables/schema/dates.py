"""Dates as exports spell them. A time with a zone counts on its day in UTC, as epoch time does."""

import datetime as dt
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from dateutil import parser

from plaudit.errors import DataError
from plaudit.tables.cells import as_text

_YEAR_LAST = re.compile(r"'?(\d{1,2})[-/. ] ?(\d{1,2})[-/., ] ?(\d{4}|\d{2})(?![\d:])")
_NUMBER = re.compile(r"\d+(\.\d+)?(e\+?\d{1,2})?", re.IGNORECASE)
_YEARS = range(1980, 2100)
_ORDERS = {"day-first": True, "month-first": False}


class _Months(parser.parserinfo):
    """English, German, French, Spanish, Italian, Portuguese and Dutch."""

    MONTHS = [  # noqa: RUF012
        tuple(names.split())
        for names in (
            "jan january januar janvier janv enero ene gennaio janeiro januari",
            "feb february februar février févr febrero febbraio fevereiro februari",
            "mar march märz mär mars marzo março maart",
            "apr april avril avr abril abr aprile",
            "may mai mayo maggio maio mei",
            "jun june juni juin junio giugno junho",
            "jul july juli juillet juil julio luglio julho",
            "aug august août agosto augustus",
            "sep sept september septembre septiembre settembre setembro",
            "oct october oktober okt octobre octubre ottobre outubro",
            "nov november novembre noviembre novembro",
            "dec december dezember dez décembre déc diciembre dic dicembre dezembro",
        )
    ]


_PARSER = parser.parser(_Months())


@dataclass(frozen=True, slots=True)
class DateStyle:
    """How one file spells its dates. With `month_only` they name no day, and stand on the first of the month."""

    day_first: bool = False
    pattern: str | None = None
    month_only: bool = False

    def parse(self, cell: Any) -> dt.date | None:
        if isinstance(cell, dt.date):
            return _day_of(cell)
        text = (as_text(cell) or "").strip()
        return _parse(text, self.day_first, self.pattern) if 0 < len(text) <= 100 else None


def find_date_style(sample: list[Any], every_cell: Iterable[Any], date_format: str | None, where: str) -> DateStyle:
    """`every_cell` is read only if the sample leaves the order of day and month open."""
    texts = [text.strip() for cell in sample if (text := as_text(cell)) and text.strip()]
    if date_format and date_format not in _ORDERS:
        style = DateStyle(pattern=date_format, month_only=not re.search("%[djcxs]", date_format))
        if texts and not any(map(style.parse, sample)):
            raise DataError(
                f"{where}: dates such as {texts[0][:40]!r} do not fit --date-format {date_format!r}. "
                "Give a pattern such as %d/%m/%Y, or day-first or month-first."
            )
        return style
    day_first = _ORDERS[date_format] if date_format else _find_order(texts, every_cell, where)
    dated = [text for text in texts if DateStyle(day_first).parse(text)]
    return DateStyle(day_first, month_only=bool(dated) and all(map(_names_no_day, dated)))


def _find_order(sample: list[str], every_cell: Iterable[Any], where: str) -> bool:
    examples = _order_examples(sample)
    if set(examples) == {None}:
        examples = _order_examples(every_cell)
    if True in examples and False in examples:
        raise DataError(
            f"{where} mixes day-first dates ({examples[True]!r}) with month-first ones ({examples[False]!r}). "
            "Mend the column, or choose with --date-format day-first or --date-format month-first."
        )
    if set(examples) == {None}:
        raise DataError(
            f"{where}: dates such as {examples[None]!r} are ambiguous, as either the day or the month may come first. "
            "Pass --date-format day-first or --date-format month-first, or a pattern such as %d/%m/%Y."
        )
    return True in examples


def _order_examples(cells: Iterable[Any]) -> dict[bool | None, str]:
    """A date that must be day-first (True), one that must be month-first (False), and one that may be either."""
    examples: dict[bool | None, str] = {}
    for cell in cells:
        if isinstance(cell, str) and (match := _YEAR_LAST.match(cell.strip())):
            low, high = sorted(map(int, match.groups()[:2]))
            if 0 < low <= 12 and low < high <= 31:
                examples.setdefault(None if high <= 12 else int(match[1]) == high, cell[:40])
    return examples


def _names_no_day(text: str) -> bool:
    return bool(re.fullmatch(r"[^\W\d]+[\s,.'/-]*(\d{4}|\d{2})|\d{4}[-/.]?\d{1,2}|\d{1,2}[-/.]\d{4}", text))


def _day_of(moment: dt.date) -> dt.date:
    if isinstance(moment, dt.datetime):
        return (moment.astimezone(dt.UTC) if moment.tzinfo else moment).date()
    return moment


@lru_cache(maxsize=1 << 14)
def _parse(text: str, day_first: bool, pattern: str | None) -> dt.date | None:
    try:
        day = _day_of(_by_pattern(text, pattern) if pattern else _by_shape(text, day_first))
    except (ValueError, ArithmeticError, OSError, re.error):
        return None
    return day if day.year in _YEARS else None


def _by_pattern(text: str, pattern: str) -> dt.date:
    if pattern == "%s":
        return _from_number(float(text))
    # The pattern need not spell out the time of day.
    has_time = re.search("%[HIcX]", pattern)
    return dt.datetime.strptime(text if has_time else re.sub(r"[T, ]+\d{1,2}:\d\d.*", "", text), pattern)


def _by_shape(text: str, day_first: bool) -> dt.date:
    if match := _YEAR_LAST.match(text):
        first, second, year = map(int, match.groups())
        day, month = (first, second) if day_first else (second, first)
        return dt.date(year if year > 99 else 1980 + (year - 80) % 100, month, day)
    if match := re.fullmatch(r"(\d{1,2})[./-](\d{4})", text):
        return dt.date(int(match[2]), int(match[1]), 1)
    if match := re.fullmatch(r"((?:19|20)\d\d)[./-]?(\d\d)", text):
        return dt.date(int(match[1]), int(match[2]), 1)
    if _NUMBER.fullmatch(text):
        return _from_number(float(text))
    try:
        return dt.datetime.fromisoformat(text)
    except ValueError:
        # Excel shows a month as Feb-21.
        spelled = re.sub(r"^([^\W\d]+)[-'](\d\d)$", r"\1 20\2", re.sub("[年月]", "-", text).replace("日", " "))
        # A year outside _YEARS marks a text that names none, such as "3 days ago".
        return _PARSER.parse(spelled, default=dt.datetime(1904, 1, 1), fuzzy=True, ignoretz=True)


def _from_number(number: float) -> dt.date:
    if number < 80_000:  # a spreadsheet's serial day
        return dt.date(1899, 12, 30) + dt.timedelta(days=number)
    if number < 1e8:
        return dt.datetime.strptime(f"{number:.0f}", "%Y%m%d")
    if 1.98e13 < number < 2.1e13:
        return dt.datetime.strptime(f"{number:.0f}", "%Y%m%d%H%M%S")
    while number >= 1e11:  # milli-, micro- or nanoseconds
        number /= 1000
    return dt.datetime.fromtimestamp(number, dt.UTC)

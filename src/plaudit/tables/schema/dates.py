"""Dates as exports spell them. An ISO time with a zone counts on its day in UTC, as epoch time does."""

import datetime as dt
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from dateutil import parser

from plaudit.errors import DataError, OptionError
from plaudit.tables.cells import as_text
from plaudit.tables.rows import ReadOptions

ORDERS = ("day-first", "month-first", "year-first")
_LANGUAGES = ["en", "de", "fr", "es", "it", "pt", "nl", "da", "sv", "nb", "fi", "pl", "cs", "ru", "tr", "ja", "zh"]
_NUMERIC = re.compile(r"'?(\d{1,2})[-/. ] ?(\d{1,2})[-/., ] ?(\d{4}|\d{2})(?![\d:])")
_CLOCK = re.compile(
    r"T?(\d{1,2}):(\d\d)(?::(\d\d)(?:\.\d+)?)? ?(?:([ap])\.?m\b)? ?(?:z|[+-]\d\d:?\d\d)?", re.IGNORECASE
)
_QUARTER = re.compile(r"(?<![a-z])[qt]([1-4])(?!\d)", re.IGNORECASE)
_QUARTER_STARTS = {"1": " Jan", "2": " Apr", "3": " Jul", "4": " Oct"}
_NO_DAY = re.compile(r"[^\W\d]+\d?[\s,.'/-]*(\d{4}|\d{2})|\d{4}[-/. ]?[Qq]?\d{1,2}|\d{1,2}[-/.]\d{4}")


@dataclass(frozen=True, slots=True)
class DateStyle:
    """How one file spells its dates. With `month_only` they name no day, and stand on the first of the month.

    `form` is one of ORDERS or a pattern. `as_of` is the moment from which "3 days ago" counts.
    """

    form: str = "month-first"
    as_of: dt.datetime | None = None
    month_only: bool = False

    def parse(self, cell: Any) -> dt.datetime | None:
        text = as_text(cell).strip()
        return _parse(text, self.form, self.as_of) if 0 < len(text) <= 100 else None


def find_date_style(sample: list[Any], every_cell: Iterable[Any], options: ReadOptions, where: str) -> DateStyle:
    """`every_cell` is read only if the sample leaves the order of day and month open."""
    texts = [text for cell in sample if (text := as_text(cell).strip())]
    try:
        as_of = dt.datetime.fromisoformat(str(options.as_of)) if options.as_of else None
    except ValueError as error:
        raise DataError(f"--as-of {options.as_of!r} is not a date. Write it as 2025-03-31.") from error
    style = DateStyle(options.date_format or _find_order(texts, every_cell, where), as_of)
    dated = list(filter(style.parse, texts))
    if style.form not in ORDERS and texts and not dated:
        cause = f"{where}: dates such as {texts[0][:40]!r} do not fit the date format {style.form!r}."
        raise OptionError(cause, "Give --date-format a pattern such as %d/%m/%Y, or day-first.", "date_format")
    no_day = all(map(_NO_DAY.fullmatch, dated)) if style.form in ORDERS else not re.search("%[djcxs]", style.form)
    return DateStyle(style.form, as_of, month_only=bool(dated) and no_day)


def _find_order(sample: list[str], every_cell: Iterable[Any], where: str) -> str:
    examples = _order_examples(sample)
    if set(examples) == {"either"}:
        examples = _order_examples(every_cell)
    if _may_be_year_first(sample):
        cause = f": dates such as {sample[0][:40]!r} are ambiguous, as the year may come first."
    elif examples.keys() >= {"day-first", "month-first"}:
        cause = f" mixes day-first dates ({examples['day-first']!r}) with month-first ({examples['month-first']!r})."
    elif set(examples) == {"either"}:
        cause = f": dates such as {examples['either']!r} are ambiguous, as either the day or the month may come first."
    else:
        return "day-first" if "day-first" in examples else "month-first"
    remedy = f"Pass --date-format with one of {', '.join(ORDERS)}, or a pattern such as %d/%m/%Y."
    raise OptionError(where + cause, remedy, "date_format")


def _order_examples(cells: Iterable[Any]) -> dict[str, str]:
    """A date that must be day-first, one that must be month-first, and one that may be either."""
    examples: dict[str, str] = {}
    for cell in cells:
        if isinstance(cell, str) and (match := _NUMERIC.match(cell.strip())):
            low, high = sorted(map(int, match.groups()[:2]))
            if 0 < low <= 12 and low < high <= 31:
                examples.setdefault("either" if high <= 12 else ORDERS[int(match[1]) != high], cell[:40])
    return examples


def _may_be_year_first(sample: list[str]) -> bool:
    """In 24-01-13, a last number that varies more than the first, or would be a year to come, looks like a day."""
    found = [tuple(map(int, match.groups())) for text in sample if (match := _NUMERIC.match(text))]
    firsts, middles, lasts = map(set, zip(*found, strict=True)) if found else ({0},) * 3
    this_year = dt.date.today().year % 100
    can_be = min(firsts) >= 10 and max(firsts) <= this_year and max(middles) <= 12 and max(lasts) <= 31
    return can_be and (len(lasts) > len(firsts) or max(lasts) > this_year)


@lru_cache(maxsize=1 << 14)
def _parse(text: str, form: str, as_of: dt.datetime | None) -> dt.datetime | None:
    try:
        moment = _by_shape(text, form, as_of) if form in ORDERS else _by_pattern(text, form)
        moment = moment and (moment.astimezone(dt.UTC) if moment.tzinfo else moment.replace(tzinfo=dt.UTC))
    except (ValueError, ArithmeticError, OSError, re.error):
        return None
    return moment if moment and 1980 <= moment.year < 2100 else None


def _by_pattern(text: str, pattern: str) -> dt.datetime:
    if pattern == "%s":
        return _from_number(float(text))
    # The pattern need not spell out the time of day.
    return dt.datetime.strptime(
        text if re.search("%[HIcX]", pattern) else re.sub(r"[T, ]+\d+:\d\d.*", "", text), pattern
    )


def _by_shape(text: str, order: str, as_of: dt.datetime | None) -> dt.datetime | None:
    if re.match(r"\d{4}-\d\d-\d\d([T ][\d:.+-]+Z?)?$", text):
        return dt.datetime.fromisoformat(text)
    if re.fullmatch(r"\d+(\.\d+)?([eE]\+?\d{1,2})?", text) and not re.fullmatch(
        r"\d\d?\.\d{4}|(19|20)\d\d\.?\d\d", text
    ):
        return _from_number(float(text))
    if is_relative(text):
        return as_of and _counted_back(text, as_of)
    if clock := _CLOCK.search(text):  # taken apart, so that the far slower reading of a day is done once for it
        hour = int(clock[1]) % 12 + 12 * (clock[4] in "pP") if clock[4] else int(clock[1])
        time = dt.timedelta(hours=hour % 24, minutes=int(clock[2]), seconds=int(clock[3] or 0))
        return _day(text.replace(clock[0], " "), order) + time
    return _day(text, order)


@lru_cache(maxsize=1 << 14)
def _day(text: str, order: str) -> dt.datetime:
    is_numeric = bool(match := _NUMERIC.match(text))
    text = "/".join(match.groups()) if match else _QUARTER.sub(lambda q: _QUARTER_STARTS[q[1]], text)
    # Excel shows a month as Feb-21.
    text = re.sub(r"^ ?([^\W\d]+)\.?[-'](\d\d)$", r"\1 20\2", re.sub("[年月]", "-", text).replace("日", " "))
    text = re.sub(r"^((?:19|20)\d\d)\.?(\d\d)$|^(\d\d?)\.(\d{4})$", r"\1\3/\2\4", text)
    first = {"dayfirst": is_numeric and order == "day-first", "yearfirst": is_numeric and order == "year-first"}
    reader: Any = _spelled_dates() if re.search(r"[^\W\d]{3}", text) else parser
    # The year 1904 marks a text that names none.
    return reader.parse(text, default=dt.datetime(1904, 1, 1), fuzzy=True, ignoretz=True, **first)


@cache
def _spelled_dates() -> parser.parser:
    """dateparser knows the months in every language, but dateutil reads a date far more quickly."""
    from dateparser.languages.loader import default_loader

    locales = [default_loader.get_locale(language).info for language in _LANGUAGES]
    months = [
        tuple(name for locale in locales for name in locale[english[-1].lower()] if len(name) > 2 and name.isalpha())
        for english in parser.parserinfo.MONTHS
    ]
    return parser.parser(type("Months", (parser.parserinfo,), {"MONTHS": months})())


def is_relative(text: str) -> bool:
    """Whether a text is such as "3 months ago"."""
    is_short = 2 < len(text) < 40 and re.fullmatch(r"\D*\d{0,3}\D+", text) and not re.fullmatch("[ -~]{,4}", text)
    return bool(is_short and _counted_back(text, dt.datetime(2000, 1, 1)))


@lru_cache(maxsize=4096)
def _counted_back(text: str, as_of: dt.datetime) -> dt.datetime | None:
    from dateparser import parse

    settings: Any = {"RELATIVE_BASE": as_of.replace(hour=23, minute=59), "PARSERS": ["relative-time"]}
    return parse(text.removeprefix("Edited "), languages=_LANGUAGES, settings=settings)


def _from_number(number: float) -> dt.datetime:
    if number < 80_000:  # a spreadsheet's serial day
        return dt.datetime(1899, 12, 30) + dt.timedelta(days=number)
    if number < 1e8 or 1.98e13 < number < 2.1e13:
        return dt.datetime.strptime(f"{number:.0f}", "%Y%m%d" if number < 1e8 else "%Y%m%d%H%M%S")
    while number >= 1e11:  # milli-, micro- or nanoseconds
        number /= 1000
    return dt.datetime.fromtimestamp(number, dt.UTC)

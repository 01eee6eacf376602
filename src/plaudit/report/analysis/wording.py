"""Shares, dates and lists as a report spells them."""

from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal

from plaudit.report.analysis.values import Days
from plaudit.support.wording import counted

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_LONGEST_NAME = 60
_LONGEST_QUOTE = 100


def percent(share: float) -> str:
    if 0 < share < 0.001:
        return "under 0.1%"
    # A tie goes up, as it does in the page's script.
    step = Decimal("0.1" if 0 < share < 0.0995 else "1")
    return f"{Decimal(100 * share).quantize(step, ROUND_HALF_UP)}%"


def one_decimal(stars: float) -> str:
    """A tie goes up, as it does in the page and in a spreadsheet."""
    return str(Decimal(str(stars)).quantize(Decimal("0.1"), ROUND_HALF_UP))


def listing(items: list[str], joint: str = "and") -> str:
    """Names such as "size and fit" have their own "and", so a comma keeps them apart."""
    if len(items) < 2:
        return "".join(items)
    comma = "," * any(f" {joint} " in item for item in items)
    return f"{', '.join(items[:-1])}{comma} {joint} {items[-1]}"


def some(names: list[str], noun: str) -> str:
    return listing(names if len(names) <= 4 else [*names[:3], counted(len(names) - 3, noun)])


def short(name: str, length: int = _LONGEST_NAME) -> str:
    return name if len(name) <= length else name[:length].rsplit(" ", 1)[0].rstrip(" ,-") + "…"


def quoted(words: str) -> str:
    return f"“{short(' '.join(words.split()), _LONGEST_QUOTE)}”"


def does(count: int, verb: str) -> str:
    """ "1 review reports" and "2 reviews report"."""
    return f"{counted(count, 'review')} {verb}{'s' * (count == 1)}"


def day(when: date) -> str:
    return f"{when.day} {_MONTHS[when.month - 1]} {when.year}"


def months(span: Days) -> str:
    """ "Oct–Dec 2025", or "1 Oct–12 Dec 2025" where the span holds part of a month."""
    first, last = span.from_, span.to
    start, end = _MONTHS[first.month - 1], _MONTHS[last.month - 1]
    is_one_month = (first.year, first.month) == (last.year, last.month)
    if first.day > 1 or (last < date.max and (last + timedelta(days=1)).day > 1):
        start, end = f"{first.day}" + f" {start}" * (not is_one_month), f"{last.day} {end}"
    if first == last or (is_one_month and start == end):
        return f"{end} {last.year}"
    return f"{start}–{end} {last.year}" if first.year == last.year else f"{start} {first.year} to {end} {last.year}"

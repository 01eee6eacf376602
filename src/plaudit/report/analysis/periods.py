"""The calendar of an export: which dates count, and the periods that a chart shows."""

from dataclasses import dataclass
from datetime import date

import numpy as np
from numpy.typing import NDArray

from plaudit.report.reviews import Indices

UNDATED = np.iinfo(np.int32).min
FEWEST_IN_PERIOD = 20

# Each unit's length in months, and how many of them a chart shows at most.
_UNITS = {"month": (1, 24), "quarter": (3, 20), "year": (12, 15)}
_USUAL_IN_PERIOD = 50
_STRAY_SHARE = 0.01
_STRAY_GAP = np.timedelta64(183, "D")


def _first_day(month: int) -> date:
    return np.datetime64(month, "M").astype("datetime64[D]").item()


def _last_day(month: int) -> date:
    return (np.datetime64(month + 1, "M").astype("datetime64[D]") - 1).item()


@dataclass(frozen=True)
class Period:
    """Whole calendar months, counted from January 1970. A part period's days stop where the export does."""

    first_month: int
    last_month: int
    first_day: date
    last_day: date
    is_part: bool


@dataclass(frozen=True)
class Calendar:
    """`month` has one entry per review, UNDATED for those with no date or a stray one."""

    month: Indices
    first_day: date
    last_day: date
    strays: int

    @property
    def last_month(self) -> int:
        return int(np.datetime64(self.last_day, "M").astype(int))

    def period(self, first_month: int, last_month: int) -> Period:
        first_month = max(first_month, -1969 * 12)
        start, end = _first_day(first_month), _last_day(last_month)
        # An export need not have a review on a period's very first and last days to cover it.
        slack = min((end - start).days // 10, 6)
        starts_late, ends_early = (self.first_day - start).days > slack, (end - self.last_day).days > slack
        if starts_late:
            start = self.first_day if self.first_day.day > 4 else self.first_day.replace(day=1)
        return Period(first_month, last_month, start, self.last_day if ends_early else end, starts_late or ends_early)

    def chart_periods(self, reviews: Indices) -> tuple[str, list[Period]] | None:
        """The shortest unit that these reviews fill, with its latest periods; None where they are too few."""
        months = self.month[reviews]
        months = months[months != UNDATED].astype(np.int64)
        if len(months) == 0:
            return None
        for usual, fewest_periods in ((_USUAL_IN_PERIOD, 3), (FEWEST_IN_PERIOD, 2)):
            for unit, (length, most) in _UNITS.items():
                numbers = months // length
                first = max(int(numbers.min()), int(numbers.max()) - most + 1)
                counts = np.bincount(numbers[numbers >= first] - first)
                filled = np.flatnonzero(counts >= FEWEST_IN_PERIOD)
                if len(filled) >= fewest_periods and np.median(counts[filled[0] :]) >= usual:
                    shown = range(first + int(filled[0]), first + len(counts))
                    return unit, [self.period(number * length, (number + 1) * length - 1) for number in shown]
        return None


def calendar_of(days: NDArray[np.datetime64]) -> Calendar | None:
    """None where no review has a date.

    A few dates far from all the others, such as a mistyped year, are strays: they would move "the last three months".
    """
    known = np.sort(days[~np.isnat(days)])
    if len(known) == 0:
        return None
    few = int(len(known) * _STRAY_SHARE)
    after_gaps = np.flatnonzero(np.diff(known) > _STRAY_GAP) + 1
    last = known[min(after_gaps[after_gaps >= len(known) - few], default=len(known)) - 1]
    after_long_gaps = np.flatnonzero(np.diff(known) > 10 * _STRAY_GAP) + 1
    first = known[max(after_long_gaps[after_long_gaps <= few], default=0)]
    counts = (days >= first) & (days <= last)
    months = days.astype("datetime64[M]")
    last_day = last.item()
    if (days[counts] == months[counts]).all():
        # Dates such as "Feb 2021" stand for their whole month.
        last_day = _last_day(int(last.astype("datetime64[M]").astype(int)))
    month = np.where(counts, months.astype(np.int64), UNDATED).astype(np.int32)
    return Calendar(month, first.item(), last_day, len(known) - int(counts.sum()))


def period_numbers(months: Indices, periods: list[Period]) -> Indices:
    """The place of each month among consecutive periods, or -1 outside them."""
    starts = [period.first_month for period in periods]
    return np.where(months <= periods[-1].last_month, np.searchsorted(starts, months, side="right") - 1, -1)

"""The calendar of an export: which dates count, and the periods that a chart shows."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from plaudit.report.reviews import Indices

UNDATED = np.iinfo(np.int32).min
FEWEST_IN_PERIOD = 20
# An export up to this many days long is charted and compared by week, and a shorter one charted by day.
SHORT_EXPORT_DAYS = 120
_DAILY_EXPORT_DAYS = 45

_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
_MOST_CHARTED = {"day": _DAILY_EXPORT_DAYS, "week": SHORT_EXPORT_DAYS // 7 + 1, "month": 24, "quarter": 20, "year": 15}
_USUAL_IN_PERIOD = 50
_STRAY_SHARE = 0.01
_STRAY_GAP = np.timedelta64(183, "D")
_EPOCH = date(1970, 1, 1).toordinal()


@dataclass(frozen=True)
class Period:
    """A part period's days stop where the export does."""

    first_day: date
    last_day: date
    is_part: bool


@dataclass(frozen=True)
class Calendar:
    """`day` has one entry per review, counted from 1970, and UNDATED for those with no date or a stray one.

    Periods are numbered within each unit. Weeks end on the export's last day, so that the latest is always whole.
    """

    day: Indices
    first_day: date
    last_day: date
    strays: int
    has_days: bool

    @property
    def length(self) -> int:
        return (self.last_day - self.first_day).days + 1

    @cached_property
    def _month(self) -> Indices:
        return self.day.astype("datetime64[D]").astype("datetime64[M]").astype(np.int64)

    def numbers(self, unit: str, reviews: Indices) -> Indices:
        """The period of each review. An undated one's is before any that is ever shown."""
        if unit in _MONTHS_IN:
            return self._month[reviews] // _MONTHS_IN[unit]
        days_back = self.day[reviews].astype(np.int64) - (self.last_day.toordinal() - _EPOCH)
        return days_back if unit == "day" else (days_back + 6) // 7

    def last_number(self, unit: str) -> int:
        return (
            ((self.last_day.year - 1970) * 12 + self.last_day.month - 1) // _MONTHS_IN[unit]
            if unit in _MONTHS_IN
            else 0
        )

    def period(self, unit: str, first: int, last: int) -> Period:
        """From the start of period `first` to the end of period `last`."""
        start, end = (
            date.fromordinal(min(max(ordinal, 1), date.max.toordinal()))
            for ordinal in (self._start(unit, first), self._start(unit, last + 1) - 1)
        )
        # An export need not have a review on a period's very first and last days to cover it.
        slack = min((end - start).days // 10, 6) if unit in _MONTHS_IN else 0
        starts_late, ends_early = (self.first_day - start).days > slack, (end - self.last_day).days > slack
        if starts_late:
            start = self.first_day.replace(day=1) if slack and self.first_day.day <= 4 else self.first_day
        return Period(start, self.last_day if ends_early else end, starts_late or ends_early)

    def _start(self, unit: str, number: int) -> int:
        if unit in _MONTHS_IN:
            return int(np.datetime64(number * _MONTHS_IN[unit], "M").astype("datetime64[D]").astype(int)) + _EPOCH
        return self.last_day.toordinal() + (number if unit == "day" else 7 * number - 6)

    def chart(self, reviews: Indices) -> tuple[str, range] | None:
        """The shortest unit that these reviews fill, with its latest periods; None where they are too few."""
        reviews = reviews[self.day[reviews] != UNDATED]
        if len(reviews) == 0:
            return None
        longest = {"day": _DAILY_EXPORT_DAYS, "week": SHORT_EXPORT_DAYS}
        units = [*(unit for unit, days in longest.items() if self.has_days and self.length <= days), *_MONTHS_IN]
        for usual, fewest_periods in ((_USUAL_IN_PERIOD, 3), (FEWEST_IN_PERIOD, 2)):
            for unit in units:
                numbers = self.numbers(unit, reviews)
                first = max(int(numbers.min()), int(numbers.max()) - _MOST_CHARTED[unit] + 1)
                counts = np.bincount(numbers[numbers >= first] - first)
                filled = np.flatnonzero(counts >= FEWEST_IN_PERIOD)
                if len(filled) >= fewest_periods and np.median(counts[filled[0] :]) >= usual:
                    return unit, range(first + int(filled[0]), first + len(counts))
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
    has_days = bool((days[counts] != days[counts].astype("datetime64[M]")).any())
    if not has_days:
        # Dates such as "Feb 2021" stand for their whole month.
        last = (last.astype("datetime64[M]") + 1).astype("datetime64[D]") - 1
    day = np.where(counts, days.astype(np.int64), UNDATED).astype(np.int32)
    return Calendar(day, first.item(), last.item(), len(known) - int(counts.sum()), has_days)


def count_by_period(numbers: Indices, periods: range) -> list[int]:
    inside = numbers[(numbers >= periods.start) & (numbers < periods.stop)]
    return np.bincount(inside - periods.start, minlength=len(periods)).tolist()

"""Whether complaints are getting more or less common."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from plaudit.report.analysis.periods import SHORT_EXPORT_DAYS, Calendar
from plaudit.report.analysis.ranking import Membership
from plaudit.report.analysis.statistics import Change, compare_periods
from plaudit.report.reviews import Indices, Reviews, Scope, scope_of

FALSE_ALARM_RATE = 0.05
FEWEST_REVIEWS = 30
FEWEST_COMPLAINTS = 8
LEAST_ODDS_RATIO = 1.25
LEAST_PLAIN_ODDS_RATIO = 1.15
BUSY_WEEK = 200


class Window(NamedTuple):
    """The `latest` periods are compared with the `earlier` ones. `weight` is its part of the false-alarm rate."""

    unit: str
    latest: int
    earlier: int
    weight: float

    def periods(self, calendar: Calendar) -> tuple[range, range]:
        turn = calendar.last_number(self.unit) - self.latest + 1
        return range(turn - self.earlier, turn), range(turn, turn + self.latest)


MONTHLY = [
    Window("month", 3, 12, 0.55),
    Window("month", 1, 12, 0.15),
    Window("month", 6, 12, 0.15),
    Window("month", 12, 24, 0.15),
]
WEEKLY = [Window("week", 1, 4, 0.3), Window("week", 2, 8, 0.15), Window("day", 3, 14, 0.1)]


@dataclass(frozen=True)
class Test:
    """One group's complaints in two sets of reviews. Each pair is for before, and then for after."""

    group: int
    complaints: tuple[int, int]
    reviews: tuple[int, int]
    change: Change

    @property
    def shares(self) -> tuple[float, float]:
        return self.complaints[0] / self.reviews[0], self.complaints[1] / self.reviews[1]

    @property
    def is_rising(self) -> bool:
        return self.shares[1] > self.shares[0]

    @property
    def is_large(self) -> bool:
        """The plain shares, which the reader sees, must move the same way as those within products."""
        low, high = sorted(self.shares)
        ratio = self.change.odds_ratio
        moves_within = ratio >= LEAST_ODDS_RATIO if self.is_rising else ratio <= 1 / LEAST_ODDS_RATIO
        return moves_within and high * (1 - low) >= LEAST_PLAIN_ODDS_RATIO * low * (1 - high)


@dataclass(frozen=True)
class Shift:
    product: int | None
    window: Window
    test: Test
    p_value: float


@dataclass(frozen=True)
class Trends:
    """An alert's `p_value` is corrected for all `tests`. `tested` holds the products, and None, that had any."""

    alerts: list[Shift]
    tests: int
    tested: set[int | None]


def find_trends(reviews: Reviews, table: Membership, calendar: Calendar | None) -> Trends:
    """Test every group, overall and in each product, with a weighted Bonferroni correction over them all."""
    if calendar is None:
        return Trends([], 0, set())
    products: list[int | None] = [None]
    if len(reviews.listed) > 1:
        products += [product for product, listed in enumerate(reviews.listed) if len(listed) >= 2 * FEWEST_REVIEWS]
    windows = _windows(calendar)
    shifts = [shift for product in products for shift in _shifts(scope_of(reviews, product), table, calendar, windows)]
    total_weight = sum(shift.window.weight for shift in shifts)
    alerts: dict[tuple[int, int | None], Shift] = {}
    for shift in shifts:
        corrected = shift.p_value * total_weight / shift.window.weight
        if corrected <= FALSE_ALARM_RATE and shift.test.is_large:
            alerts.setdefault((shift.test.group, shift.product), replace(shift, p_value=corrected))
    ordered = sorted(alerts.values(), key=lambda one: (not one.test.is_rising, one.p_value, one.product is None))
    return Trends(ordered, len(shifts), {shift.product for shift in shifts})


def _windows(calendar: Calendar) -> list[Window]:
    """Where several show a change, the first is reported."""
    if not calendar.has_days:
        return MONTHLY
    if calendar.length <= SHORT_EXPORT_DAYS:
        return WEEKLY + MONTHLY
    last_week = calendar.numbers("week", np.arange(len(calendar.day))) == calendar.last_number("week")
    return MONTHLY + WEEKLY if last_week.sum() >= BUSY_WEEK else MONTHLY


def _shifts(scope: Scope, table: Membership, calendar: Calendar, windows: list[Window]) -> Iterator[Shift]:
    members = table.by_group(scope.reviews)
    for window in windows:
        numbers = calendar.numbers(window.unit, scope.reviews)
        before, after = ((numbers >= side.start) & (numbers < side.stop) for side in window.periods(calendar))
        for test in compare_within_products(members, scope.strata, before, after):
            yield Shift(scope.product, window, test, test.change.p_value)


def compare_within_products(
    members: list[Indices], strata: Indices, before: np.ndarray, after: np.ndarray
) -> Iterator[Test]:
    """Test each group that has enough complaints. `strata`, `before` and `after` have one entry per review."""
    size = int(strata.max(initial=0)) + 1
    totals = [np.bincount(strata[flags], minlength=size) for flags in (before, after)]
    reviews = int(totals[0].sum()), int(totals[1].sum())
    if min(reviews) < FEWEST_REVIEWS:
        return
    for group, positions in enumerate(members):
        if len(positions) < FEWEST_COMPLAINTS:
            continue
        earlier, later = positions[before[positions]], positions[after[positions]]
        if len(earlier) + len(later) >= FEWEST_COMPLAINTS:
            counts = [np.bincount(strata[inside], minlength=size) for inside in (earlier, later)]
            change = compare_periods(counts[0], totals[0], counts[1], totals[1])
            yield Test(group, (len(earlier), len(later)), reviews, change)

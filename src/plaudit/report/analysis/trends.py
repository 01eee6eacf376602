"""Whether complaints are getting more or less common."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from plaudit.report.analysis.periods import Calendar, Period
from plaudit.report.analysis.ranking import TopicTable
from plaudit.report.analysis.statistics import compare_periods
from plaudit.report.reviews import Reviews, Scope, scope_of

FALSE_ALARM_RATE = 0.05
FEWEST_REVIEWS = 30
FEWEST_COMPLAINTS = 8
LEAST_ODDS_RATIO = 1.25
_LEAST_PLAIN_ODDS_RATIO = 1.15
# The latest months that are compared with those before them, and each comparison's part of the false-alarm rate.
# Where several show a change, the first is reported.
_WINDOWS = {3: 0.55, 1: 0.15, 6: 0.15, 12: 0.15}


@dataclass(frozen=True)
class Tally:
    period: Period
    complaints: int
    reviews: int

    @property
    def share(self) -> float:
        return self.complaints / self.reviews


@dataclass(frozen=True)
class Comparison:
    topic: int
    product: int | None
    months: int
    before: Tally
    after: Tally
    odds_ratio: float
    p_value: float

    @property
    def is_rising(self) -> bool:
        return self.after.share > self.before.share

    @property
    def is_visible(self) -> bool:
        """Whether the plain shares differ enough to read as a change. A shifting product mix can hide one."""
        low, high = sorted((self.before.share, self.after.share))
        return high * (1 - low) >= _LEAST_PLAIN_ODDS_RATIO * low * (1 - high)


@dataclass(frozen=True)
class Trends:
    """An alert's `p_value` is corrected for all `tests`. `tested` holds the products, and None, that had any."""

    alerts: list[Comparison]
    tests: int
    tested: set[int | None]


def find_trends(reviews: Reviews, table: TopicTable, calendar: Calendar) -> Trends:
    """Test every topic, overall and in each product, with a weighted Bonferroni correction over the whole report."""
    products: list[int | None] = [None]
    if len(reviews.listed) > 1:
        products += [product for product, listed in enumerate(reviews.listed) if len(listed) >= 2 * FEWEST_REVIEWS]
    tests = [test for product in products for test in _compare(scope_of(reviews, product), table, calendar)]
    total_weight = sum(_WINDOWS[test.months] for test in tests)
    alerts: dict[tuple[int, int | None], Comparison] = {}
    for test in tests:
        corrected = test.p_value * total_weight / _WINDOWS[test.months]
        # The plain shares, which the reader sees, must move the same way as those within products.
        is_large = test.odds_ratio >= LEAST_ODDS_RATIO if test.is_rising else test.odds_ratio <= 1 / LEAST_ODDS_RATIO
        if corrected <= FALSE_ALARM_RATE and is_large and test.is_visible:
            alerts.setdefault((test.topic, test.product), replace(test, p_value=corrected))
    ordered = sorted(alerts.values(), key=lambda alert: (not alert.is_rising, alert.p_value, alert.product is None))
    return Trends(ordered, len(tests), {test.product for test in tests})


def _compare(scope: Scope, table: TopicTable, calendar: Calendar) -> Iterator[Comparison]:
    months = calendar.month[scope.reviews]
    complaining = table.by_topic(scope.reviews)
    strata = int(scope.strata.max(initial=0)) + 1
    for length in _WINDOWS:
        turn = calendar.last_month - length + 1
        spans = [(turn - max(12, 2 * length), turn - 1), (turn, calendar.last_month)]
        inside = [(months >= first) & (months <= last) for first, last in spans]
        totals = [np.bincount(scope.strata[flags], minlength=strata) for flags in inside]
        if min(total.sum() for total in totals) < FEWEST_REVIEWS:
            continue
        periods = [calendar.period(*span) for span in spans]
        for topic, positions in enumerate(complaining):
            counts = [np.bincount(scope.strata[positions[flags[positions]]], minlength=strata) for flags in inside]
            if sum(count.sum() for count in counts) >= FEWEST_COMPLAINTS:
                before, after = (
                    Tally(period, int(count.sum()), int(total.sum()))
                    for period, count, total in zip(periods, counts, totals, strict=True)
                )
                change = compare_periods(counts[0], totals[0], counts[1], totals[1])
                yield Comparison(topic, scope.product, length, before, after, *change)

"""The findings for all products together, or for one."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from plaudit.report.analysis.comparisons import rounded_p
from plaudit.report.analysis.periods import FEWEST_IN_PERIOD, Calendar, count_by_period
from plaudit.report.analysis.placement import PlacedIssues, PlacedTopics
from plaudit.report.analysis.ranking import Membership, Weight, issue_order, topic_order, weigh
from plaudit.report.analysis.statistics import StarsWithinProducts, wilson_interval
from plaudit.report.analysis.trends import FEWEST_COMPLAINTS, Shift, Trends
from plaudit.report.analysis.values import ChartPeriod, Interval, IssueStanding, Tally, TopicStanding, Trend, View
from plaudit.report.reviews import Indices, Reviews, Scope, scope_of
from plaudit.results import STATEMENT_KINDS

# How far down the ranking a series is kept, for all products together and for one.
_CHARTED_OVERALL, _CHARTED_IN_PRODUCT = 30, 6


@dataclass(frozen=True)
class _Chart:
    """`numbers` gives the period of each review in a scope."""

    unit: str
    periods: range
    numbers: Indices


@dataclass(frozen=True)
class Views:
    reviews: Reviews
    calendar: Calendar | None
    kinds: Membership
    issues: PlacedIssues
    issue_trends: Trends
    topics: PlacedTopics
    topic_trends: Trends

    def view(self, product: int | None) -> View:
        """For one product, the issues and topics that it lacks are left out."""
        scope = scope_of(self.reviews, product)
        stars = self.reviews.stars[scope.reviews]
        gaps, chart = StarsWithinProducts(stars, scope.strata), self._chart(scope)
        stars = stars[~np.isnan(stars)]
        complaining = self.topics.complaints.by_group(scope.reviews)
        # With one product, its trends are those of the whole export.
        is_tested = (product if len(self.reviews.listed) > 1 else None) in (
            self.issue_trends.tested | self.topic_trends.tested
        )
        return View(
            analyzed=len(scope.reviews),
            complaining=len(np.unique(np.concatenate(complaining))) if complaining else 0,
            kind_counts=dict(zip(STATEMENT_KINDS, self.kinds.counts(scope.reviews).tolist(), strict=True)),
            mean_stars=round(float(stars.mean()), 2) if len(stars) else None,
            star_counts=np.bincount(whole_stars(stars) - 1, minlength=5).tolist(),
            issues=self._issues(scope, gaps, chart),
            topics=self._topics(scope, complaining, gaps, chart),
            trend=Trend(tested=is_tested, unit=chart.unit if chart else None, periods=self._periods(chart)),
        )

    def alert(self, shift: Shift, table: Membership) -> dict[str, Any]:
        """The fields of an `Alert`."""
        assert self.calendar
        calendar, unit, scope = self.calendar, shift.window.unit, scope_of(self.reviews, shift.product)
        numbers = calendar.numbers(unit, scope.reviews)
        complaints = numbers[table.by_group(scope.reviews)[shift.test.group]]

        def tally(periods: range) -> Tally:
            days = calendar.period(unit, periods[0], periods[-1])
            counts = (sum(count_by_period(some, periods)) for some in (complaints, numbers))
            return Tally(from_=days.first_day, to=days.last_day, complaints=next(counts), reviews=next(counts))

        before, after = shift.window.periods(calendar)
        series = (tally(range(number, number + 1)) for number in [*before, *after])
        return {
            "product": None if shift.product is None else self.reviews.product_names[shift.product],
            "direction": "rising" if shift.test.is_rising else "falling",
            "before": tally(before),
            "after": tally(after),
            "part_period": calendar.period(unit, after[0], after[-1]).is_part,
            "p_value": rounded_p(shift.p_value),
            "unit": unit,
            "series": [period for period in series if period.to >= calendar.first_day],
        }

    def _chart(self, scope: Scope) -> _Chart | None:
        if self.calendar and (chart := self.calendar.chart(scope.reviews)):
            return _Chart(*chart, self.calendar.numbers(chart[0], scope.reviews))
        return None

    def _periods(self, chart: _Chart | None) -> list[ChartPeriod]:
        if not (chart and self.calendar):
            return []
        periods = [self.calendar.period(chart.unit, number, number) for number in chart.periods]
        return [
            ChartPeriod(from_=p.first_day, to=p.last_day, reviews=n, part=p.is_part, enough=n >= FEWEST_IN_PERIOD)
            for p, n in zip(periods, count_by_period(chart.numbers, chart.periods), strict=True)
        ]

    def _issues(self, scope: Scope, gaps: StarsWithinProducts, chart: _Chart | None) -> list[IssueStanding]:
        entries, members = self.issues.entries, self.issues.table.by_group(scope.reviews)
        weights = weigh(members, gaps)
        order = issue_order(weights, [entry.name for entry in entries])
        series = _series(order, members, scope, self.issue_trends, chart)
        return [
            IssueStanding(
                id=str(entries[issue].id),
                name=entries[issue].name,
                kind=entries[issue].kind or "problem",
                reviews=weights[issue].count,
                series=series.get(issue),
                **_measures(weights[issue], len(scope.reviews)),
            )
            for issue in order
            if weights[issue].count or scope.product is None
        ]

    def _topics(
        self, scope: Scope, members: list[Indices], gaps: StarsWithinProducts, chart: _Chart | None
    ) -> list[TopicStanding]:
        names, total = [entry.name for entry in self.topics.entries], len(scope.reviews)
        weights, praise = weigh(members, gaps), self.topics.praise.counts(scope.reviews)
        order = topic_order(weights, praise, names)
        series = _series(order, members, scope, self.topic_trends, chart)
        return [
            TopicStanding(
                name=names[topic],
                complaints=weights[topic].count,
                praise=int(praise[topic]),
                praise_share=round(int(praise[topic]) / total, 4),
                praise_interval=_rounded(wilson_interval(int(praise[topic]), total), 4),
                series=series.get(topic),
                **_measures(weights[topic], total),
            )
            for topic in order
            if weights[topic].count or praise[topic] or scope.product is None
        ]


def _series(
    order: list[int], members: list[Indices], scope: Scope, trends: Trends, chart: _Chart | None
) -> dict[int, list[int]]:
    """For the leading groups and those with an alert, the complaints in each period."""
    if chart is None:
        return {}
    leading = order[: _CHARTED_OVERALL if scope.product is None else _CHARTED_IN_PRODUCT]
    charted = [group for group in leading if len(members[group]) >= FEWEST_COMPLAINTS]
    charted += [shift.test.group for shift in trends.alerts if shift.product == scope.product]
    return {group: count_by_period(chart.numbers[members[group]], chart.periods) for group in charted}


def _measures(weight: Weight, total: int) -> dict[str, Any]:
    gap = weight.star_gap
    return {
        "share": round(weight.count / total, 4),
        "share_interval": _rounded(wilson_interval(weight.count, total), 4),
        "star_gap": gap and round(gap.gap, 2),
        "star_gap_interval": gap and _rounded(gap.interval, 2),
    }


def _rounded(interval: Interval, digits: int) -> Interval:
    return round(interval[0], digits), round(interval[1], digits)


def whole_stars(stars: np.ndarray) -> Indices:
    return np.floor(stars + 0.5).clip(1, 5).astype(int)

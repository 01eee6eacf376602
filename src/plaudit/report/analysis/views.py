"""The findings for all products together, or for one, as plain data."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from plaudit.report.analysis.periods import FEWEST_IN_PERIOD, Calendar, Period, period_numbers
from plaudit.report.analysis.quotes import Demand
from plaudit.report.analysis.ranking import Standing, TopicTable, rank_topics
from plaudit.report.analysis.statistics import wilson_interval
from plaudit.report.analysis.trends import FEWEST_COMPLAINTS, Comparison, Trends
from plaudit.report.reviews import Indices, Mentions, Reviews, scope_of

# How far down the ranking a topic's series is kept, for all products together and for one.
_CHARTED_OVERALL, _CHARTED_IN_PRODUCT = 30, 6


@dataclass(frozen=True)
class Views:
    reviews: Reviews
    mentions: Mentions
    table: TopicTable
    names: list[str]
    calendar: Calendar | None
    trends: Trends
    demand: Demand

    def view(self, product: int | None) -> dict[str, Any]:
        """Also asks `demand` for the quotes behind the view's numbers."""
        scope = scope_of(self.reviews, product)
        total = len(scope.reviews)
        standings = rank_topics(self.reviews, self.table, scope)
        topics = [self._topic(standing, total) for standing in standings]
        complaining = self.table.by_topic(scope.reviews)
        alerts = [alert for alert in self.trends.alerts if alert.product == product]
        most = _CHARTED_OVERALL if product is None else _CHARTED_IN_PRODUCT
        charted = {standing.topic for standing in standings[:most] if standing.complaints >= FEWEST_COMPLAINTS}
        charted |= {alert.topic for alert in alerts}
        inside = self._mentions_of(scope.reviews)
        self._ask_for_topics(inside, standings, depth=40 if product is None else 4)

        # With one product, its trends are those of the whole export.
        is_tested = (product if len(self.reviews.listed) > 1 else None) in self.trends.tested
        trend: dict[str, Any] = {"tested": is_tested, "unit": None, "periods": []}
        if self.calendar and (chart := self.calendar.chart_periods(scope.reviews)):
            trend["unit"], periods = chart
            numbers = period_numbers(self.calendar.month[scope.reviews], periods)
            trend["periods"] = [
                {**_days(period), "reviews": count, "part": period.is_part, "enough": count >= FEWEST_IN_PERIOD}
                for period, count in zip(periods, _count(numbers, len(periods)), strict=True)
            ]
            for standing, topic in zip(standings, topics, strict=True):
                if standing.topic in charted:
                    topic["series"] = _count(numbers[complaining[standing.topic]], len(periods))
            self._ask_for_series(inside, charted, periods, depth=3 if product is None else 0.5)
        for alert in alerts:
            self._ask_for_alert(inside, alert)

        stars = self.reviews.stars[scope.reviews]
        stars = stars[~np.isnan(stars)]
        return {
            "analyzed": total,
            "complaining": len(np.unique(np.concatenate(complaining))) if complaining else 0,
            "mean_stars": round(float(stars.mean()), 2) if len(stars) else None,
            "star_counts": _count(whole_stars(stars) - 1, 5),
            "topics": topics,
            "trend": trend,
        }

    def alert(self, alert: Comparison) -> dict[str, Any]:
        return {
            "topic": self.names[alert.topic],
            "product": None if alert.product is None else self.reviews.product_names[alert.product],
            "direction": "rising" if alert.is_rising else "falling",
            **{
                name: {**_days(tally.period), "complaints": tally.complaints, "reviews": tally.reviews}
                for name, tally in (("before", alert.before), ("after", alert.after))
            },
            "part_period": alert.after.period.is_part,
            "p_value": float(f"{alert.p_value:.2g}"),
        }

    def _topic(self, standing: Standing, total: int) -> dict[str, Any]:
        gap = standing.star_gap
        return {
            "name": self.names[standing.topic],
            "complaints": standing.complaints,
            "praise": standing.praise,
            "share": round(standing.complaints / total, 4),
            "share_interval": [round(end, 4) for end in wilson_interval(standing.complaints, total)],
            "praise_share": round(standing.praise / total, 4),
            "praise_interval": [round(end, 4) for end in wilson_interval(standing.praise, total)],
            "star_gap": gap and round(gap.gap, 2),
            "star_gap_interval": gap and [round(gap.gap - gap.margin, 2), round(gap.gap + gap.margin, 2)],
        }

    def _mentions_of(self, reviews: Indices) -> Indices:
        first, last = (np.searchsorted(self.mentions.review, reviews, side=side) for side in ("left", "right"))
        counts = last - first
        return np.repeat(first - (np.cumsum(counts) - counts), counts) + np.arange(counts.sum())

    def _ask_for_topics(self, inside: Indices, standings: list[Standing], depth: int) -> None:
        topic, is_praise = self.mentions.topic[inside], self.mentions.is_praise[inside]
        weight = np.full((len(self.names), 2), 0.1)
        weight[[standing.topic for standing in standings[:10]], 0] = 1
        weight[[standing.topic for standing in sorted(standings, key=lambda s: -s.praise)[:8]], 1] = 0.4
        self.demand.ask(inside, [topic, is_praise], depth * weight[topic, is_praise.astype(int)])

    def _complaints(self, inside: Indices, topics: set[int]) -> tuple[Indices, Indices]:
        """These topics' complaints, and the month of each."""
        assert self.calendar
        chosen = inside[np.isin(self.mentions.topic[inside], list(topics)) & ~self.mentions.is_praise[inside]]
        return chosen, self.calendar.month[self.mentions.review[chosen]]

    def _ask_for_series(self, inside: Indices, topics: set[int], periods: list[Period], depth: float) -> None:
        chosen, months = self._complaints(inside, topics)
        numbers = period_numbers(months, periods)
        chosen, numbers = chosen[numbers >= 0], numbers[numbers >= 0]
        self.demand.ask(chosen, [self.mentions.topic[chosen], numbers], depth)

    def _ask_for_alert(self, inside: Indices, alert: Comparison) -> None:
        chosen, months = self._complaints(inside, {alert.topic})
        numbers = period_numbers(months, [alert.before.period, alert.after.period])
        for number, depth in enumerate((4, 25 if alert.is_rising else 4)):
            self.demand.ask(chosen[numbers == number], [], depth)


def whole_stars(stars: np.ndarray) -> Indices:
    return np.floor(stars + 0.5).clip(1, 5).astype(int)


def _count(numbers: Indices, length: int) -> list[int]:
    return np.bincount(numbers[numbers >= 0], minlength=length).tolist()


def _days(period: Period) -> dict[str, str]:
    return {"from": period.first_day.isoformat(), "to": period.last_day.isoformat()}

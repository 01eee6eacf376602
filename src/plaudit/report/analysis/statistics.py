"""Intervals and tests. Products differ in stars and in complaints, so every comparison is made within a product."""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln, ndtr

from plaudit.report.reviews import Floats, Indices

Z_95 = 1.959964
# Past this variance the normal tail is as good as the exact one, whose cost grows with the square of the counts.
_LARGEST_EXACT_VARIANCE = 400
_WIDEST_GAP = 4.0


def wilson_interval(count: int, total: int) -> tuple[float, float]:
    if total == 0:
        return 0.0, 1.0
    centre = count + Z_95**2 / 2
    margin = Z_95 * math.sqrt(count * (total - count) / total + Z_95**2 / 4)
    return max(0.0, (centre - margin) / (total + Z_95**2)), min(1.0, (centre + margin) / (total + Z_95**2))


def difference_interval(counts: tuple[int, int], totals: tuple[int, int]) -> tuple[float, float]:
    """Newcombe's interval for the second share less the first."""
    first, second = (count / total for count, total in zip(counts, totals, strict=True))
    (first_low, first_high), (second_low, second_high) = map(wilson_interval, counts, totals)
    return (
        second - first - math.hypot(second - second_low, first_high - first),
        second - first + math.hypot(second_high - second, first - first_low),
    )


class StarGap(NamedTuple):
    gap: float
    margin: float

    @property
    def interval(self) -> tuple[float, float]:
        """No two ratings lie further apart than the ends of the scale, however few the reviews."""
        return max(self.gap - self.margin, -_WIDEST_GAP), min(self.gap + self.margin, _WIDEST_GAP)


class StarsWithinProducts:
    """Compares the stars of some reviews with those of the same products' other reviews."""

    def __init__(self, stars: Floats, strata: Indices) -> None:
        self._is_rated = ~np.isnan(stars)
        self._strata = strata
        self._sizes = np.bincount(strata, self._is_rated).clip(min=1)
        means = np.bincount(strata, np.nan_to_num(stars)) / self._sizes
        self._residuals = np.nan_to_num(stars - means[strata])
        self._squares = float(np.square(self._residuals).sum())
        self._freedom = int(self._is_rated.sum()) - len(np.unique(strata[self._is_rated])) - 1

    def gap(self, chosen: Indices) -> StarGap | None:
        """How many stars fewer the chosen reviews give: a regression with one intercept per product."""
        chosen = chosen[self._is_rated[chosen]]
        strata, counts = np.unique(self._strata[chosen], return_counts=True)
        weight = float((counts * (1 - counts / self._sizes[strata])).sum())
        if weight <= 0 or self._freedom < 1:
            return None
        gap = -float(self._residuals[chosen].sum()) / weight
        variance = max(0.0, self._squares - gap**2 * weight) / self._freedom
        return StarGap(gap, Z_95 * math.sqrt(variance / weight))


class Change(NamedTuple):
    """`odds_ratio` is Mantel and Haenszel's; `p_value` is two-sided."""

    odds_ratio: float
    p_value: float


def compare_periods(before: Indices, before_total: Indices, after: Indices, after_total: Indices) -> Change:
    """Test whether complaints are as common after as before. Each argument has one count per product.

    This is Fisher's exact test summed over products, so a change in the mix of products alone is no change.
    """
    comparable = (before_total > 0) & (after_total > 0) & (before + after > 0)
    earlier, earlier_total, later, later_total = (
        counts[comparable].astype(float) for counts in (before, before_total, after, after_total)
    )
    total, complaints = earlier_total + later_total, earlier + later
    excess = float((later - complaints * later_total / total).sum())
    variance = float((complaints * (total - complaints) * later_total * earlier_total / total**2 / (total - 1)).sum())
    if variance == 0:
        return Change(1.0, 1.0)
    rise = float((later * (earlier_total - earlier) / total).sum())
    fall = float((earlier * (later_total - later) / total).sum())
    deviation = max(0.0, abs(excess) - 0.5) / math.sqrt(variance)
    if variance > _LARGEST_EXACT_VARIANCE or deviation < 1:
        tail = float(ndtr(-deviation))
    else:
        chances = np.ones(1)
        for margins in zip(complaints, earlier_total, later_total, strict=True):
            chances = np.convolve(chances, _hypergeometric(*margins))
        seen = int(later.sum())
        tail = float((chances[seen:] if excess > 0 else chances[: seen + 1]).sum())
    return Change(rise / fall if fall else math.inf, min(1.0, 2 * tail))


def compare_counts(counts: tuple[int, int], totals: tuple[int, int]) -> float:
    """The two-sided p-value that two shares are equal."""
    return compare_periods(*np.array([[counts[0]], [totals[0]], [counts[1]], [totals[1]]])).p_value


def _hypergeometric(complaints: float, earlier_total: float, later_total: float) -> Floats:
    """The chance that 0, 1, 2, ... of the complaints fall in the later period."""
    later = np.arange(min(complaints, later_total) + 1)
    earlier = complaints - later
    log_ways = -(
        gammaln(later + 1)
        + gammaln(later_total - later + 1)
        + gammaln(earlier + 1)
        + gammaln(earlier_total - earlier + 1)
    )
    ways = np.exp(log_ways - log_ways.max())
    return ways / ways.sum()

"""What to fix first."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from plaudit.report.analysis.statistics import StarGap, StarsWithinProducts
from plaudit.report.reviews import Indices

# A gap from three reviews is mostly luck, so each is drawn toward that of all complaints as if by this many more.
PRIOR_REVIEWS = 10
LEAST_GAP = 0.05


class Membership:
    """Which reviews are in which groups: issues, say, or the complaints about each topic."""

    def __init__(self, review: Indices, group: Indices, review_count: int, group_count: int) -> None:
        self.group_count = group_count
        self._table = sparse.csr_array((np.ones(len(review), bool), (review, group)), shape=(review_count, group_count))

    def by_group(self, reviews: Indices) -> list[Indices]:
        """For each group, the positions in `reviews` of its members."""
        columns = self._table[reviews].tocsc()
        return np.split(columns.indices, columns.indptr[1:-1])[: self.group_count]

    def counts(self, reviews: Indices) -> Indices:
        """How many of `reviews` each group has."""
        return np.bincount(self._table[reviews].indices, minlength=self.group_count)


@dataclass(frozen=True)
class Weight:
    """How much a group's complaints matter. `steadied_gap` is for ordering only."""

    count: int
    star_gap: StarGap | None
    steadied_gap: float


def weigh(groups: list[Indices], stars: StarsWithinProducts) -> list[Weight]:
    overall = stars.gap(np.unique(np.concatenate(groups))) if groups else None
    usual_gap = overall.gap if overall else 1.0
    weights = []
    for members in groups:
        count, gap = len(members), stars.gap(members) if len(members) else None
        steadied = (count * gap.gap + PRIOR_REVIEWS * usual_gap) / (count + PRIOR_REVIEWS) if gap else usual_gap
        weights.append(Weight(count, gap, steadied))
    return weights


def issue_order(weights: list[Weight], names: list[str]) -> list[int]:
    """Each review counts once, and again for each star lost: a wish of many happy people is worth a ticket too."""
    priorities = [round(weight.count * (1 + max(weight.steadied_gap, 0)), 6) for weight in weights]
    return sorted(range(len(names)), key=lambda issue: (-priorities[issue], names[issue]))


def topic_order(weights: list[Weight], praise: Indices, names: list[str]) -> list[int]:
    """By complaining reviews times their star gap."""
    priorities = [round(weight.count * max(weight.steadied_gap, LEAST_GAP), 6) for weight in weights]
    return sorted(range(len(names)), key=lambda t: (-priorities[t], -weights[t].count, -praise[t], names[t]))

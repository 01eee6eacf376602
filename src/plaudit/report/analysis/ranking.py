"""What to fix first."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from plaudit.report.analysis.statistics import StarGap, StarsWithinProducts
from plaudit.report.reviews import Indices, Mentions, Reviews, Scope

# A gap from three reviews is mostly luck, so each is drawn toward that of all complaints as if by this many more.
_PRIOR_REVIEWS = 10
_LEAST_GAP = 0.05


class TopicTable:
    """Which reviews complain of each topic, and which praise it."""

    def __init__(self, mentions: Mentions, review_count: int, topic_count: int) -> None:
        self.topic_count = topic_count
        self._sides = {}
        for is_praise in (False, True):
            on_side = mentions.is_praise == is_praise
            self._sides[is_praise] = sparse.csr_array(
                (np.ones(on_side.sum(), bool), (mentions.review[on_side], mentions.topic[on_side])),
                shape=(review_count, topic_count),
            )

    def by_topic(self, reviews: Indices, *, is_praise: bool = False) -> list[Indices]:
        """For each topic, the positions in `reviews` of those that mention it."""
        columns = self._sides[is_praise][reviews].tocsc()
        return np.split(columns.indices, columns.indptr[1:-1])[: self.topic_count]


@dataclass(frozen=True)
class Standing:
    topic: int
    complaints: int
    praise: int
    star_gap: StarGap | None
    priority: float


def rank_topics(reviews: Reviews, table: TopicTable, scope: Scope) -> list[Standing]:
    """Order the topics that a scope mentions by complaining reviews times their star gap."""
    stars = StarsWithinProducts(reviews.stars[scope.reviews], scope.strata)
    complaining = table.by_topic(scope.reviews)
    praising = table.by_topic(scope.reviews, is_praise=True)
    overall = stars.gap(np.unique(np.concatenate(complaining))) if complaining else None
    usual_gap = overall.gap if overall else 1.0
    standings = []
    for topic, (complaints, praise) in enumerate(zip(complaining, praising, strict=True)):
        if len(complaints) or len(praise):
            count, gap = len(complaints), stars.gap(complaints)
            steadied = (count * gap.gap + _PRIOR_REVIEWS * usual_gap) / (count + _PRIOR_REVIEWS) if gap else usual_gap
            standings.append(Standing(topic, count, len(praise), gap, count * max(steadied, _LEAST_GAP)))
    return sorted(standings, key=lambda standing: (-standing.priority, -standing.complaints, -standing.praise))


def disagreements(reviews: Reviews) -> Indices:
    """Reviews that read as one end of the scale and were given the other, the widest apart first."""
    apart = np.abs(reviews.stars - reviews.predicted)
    found = np.flatnonzero(apart >= 2.5)
    return found[np.argsort(-apart[found], kind="stable")]

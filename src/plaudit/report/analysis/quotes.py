"""The quotes behind a report's numbers: all of them for a small export, and some for every number of a large one."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate
from typing import Any

import numpy as np

from plaudit.report.collect import Collected
from plaudit.report.excerpts import Parts, around_opinion
from plaudit.report.reviews import Indices, Mentions, rank_within

BUDGET_BYTES = 2_600_000
_OVERHEAD_BYTES = 75
_MOST_QUOTES = BUDGET_BYTES // _OVERHEAD_BYTES


class Demand:
    """Each number asks for so many of its mentions. Mentions are then taken in turn, until the page is full."""

    def __init__(self, mentions: Mentions, stars: np.ndarray) -> None:
        # A complaint in a one-star review is more likely to be one than a complaint in a five-star review.
        tone = np.nan_to_num(stars[mentions.review] - 3) / 2
        self._clarity = mentions.clarity + 0.05 * np.where(mentions.is_praise, tone, -tone)
        self._turn = np.full(len(mentions), np.inf, np.float32)

    def ask(self, chosen: Indices, groups: Iterable[np.ndarray], depth: float | np.ndarray) -> None:
        """Ask for `depth` quotes in each group of the `chosen` mentions, the clearest first."""
        order = np.argsort(-self._clarity[chosen], kind="stable")
        rank = np.empty(len(chosen))
        rank[order] = rank_within(np.zeros(len(chosen), np.int8), *(group[order] for group in groups))
        # The first quote of any number comes before the later quotes of most.
        self._turn[chosen] = np.minimum(self._turn[chosen], (rank + 0.1) / depth)

    def in_turn(self) -> Indices:
        asked = np.flatnonzero(np.isfinite(self._turn))
        return asked[np.argsort(self._turn[asked], kind="stable")][:_MOST_QUOTES]

    def clearest_first(self, chosen: list[int]) -> list[int]:
        return sorted(chosen, key=lambda mention: -self._clarity[mention])


def draw_quotes(collected: Collected, mentions: Mentions, demand: Demand, names: list[str]) -> list[dict[str, Any]]:
    excerpts: dict[int, Parts] = {}
    spent = 0
    for mention in demand.in_turn().tolist():
        text, opinions = collected.read(mentions.review[mention])
        parts = around_opinion(text, opinions[mentions.opinion[mention]])
        spent += _OVERHEAD_BYTES + sum(map(_page_bytes, parts))
        if spent > BUDGET_BYTES:
            break
        excerpts[mention] = parts
    chosen = demand.clearest_first(list(excerpts))
    quotes = describe_quotes(collected, [(int(mentions.review[mention]), excerpts[mention]) for mention in chosen])
    for mention, quote in zip(chosen, quotes, strict=True):
        quote["topic"] = names[mentions.topic[mention]]
        quote["side"] = "praise" if mentions.is_praise[mention] else "complaint"
    return quotes


def _page_bytes(part: tuple[str, str]) -> int:
    """The page's data spells some characters as escapes of up to six bytes."""
    return len(part[1].encode()) + 5 * sum(map(part[1].count, '<"\\'))


def describe_quotes(collected: Collected, excerpts: list[tuple[int, Parts]]) -> list[dict[str, Any]]:
    """Give each (review, excerpt) its row, stars, date and products. Span offsets count in the excerpt."""
    reviews = collected.reviews
    is_quoted = np.zeros(len(reviews), bool)
    is_quoted[[review for review, _ in excerpts]] = True
    products = defaultdict(list)
    for name, listed in zip(reviews.product_names, reviews.listed, strict=True):
        for review in listed[is_quoted[listed]].tolist():
            products[review].append(name)
    quotes = []
    for review, parts in excerpts:
        ends = accumulate(len(text) for _, text in parts)
        stars, day = float(reviews.stars[review]), reviews.day[review]
        quotes.append(
            {
                **collected.origin(review),
                "text": "".join(text for _, text in parts),
                "spans": [
                    {"kind": kind, "start": end - len(text), "end": end}
                    for (kind, text), end in zip(parts, ends, strict=True)
                    if kind
                ],
                "stars": None if np.isnan(stars) else round(stars, 1),
                "date": None if np.isnat(day) else str(day),
                "products": products[review],
            }
        )
    return quotes

"""What is kept of each review: a few numbers in memory, and its opinions."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.integer]
Floats = NDArray[np.floating]
Flags = NDArray[np.bool_]

NO_PRODUCT = -1


class Opinion(NamedTuple):
    """A complaint or a piece of praise. A missing term or phrase is an empty span."""

    term_start: int
    term_end: int
    phrase_start: int
    phrase_end: int
    is_praise: bool
    confidence: float

    def term(self, text: str) -> str:
        return text[self.term_start : self.term_end]

    def phrase(self, text: str) -> str:
        return text[self.phrase_start : self.phrase_end]


@dataclass(frozen=True)
class Reviews:
    """One entry per distinct analyzed review.

    `stars` and `predicted` run from 1 to 5, NaN where unknown; `day` is NaT where unknown. `product` is the first
    product that shows the review, and `listed[p]` holds, in order, every review that product `p` shows.
    """

    stars: Floats
    predicted: Floats
    day: NDArray[np.datetime64]
    product: Indices
    product_names: list[str]
    listed: list[Indices]

    def __len__(self) -> int:
        return len(self.stars)


@dataclass(frozen=True)
class Mentions:
    """One entry per review, topic and side, ordered by review. `opinion` is the clearest one's place in its review."""

    review: Indices
    topic: Indices
    is_praise: Flags
    opinion: Indices
    clarity: Floats

    def __len__(self) -> int:
        return len(self.review)


class Scope(NamedTuple):
    """The reviews of one product, or of all, with the product within which each is compared."""

    product: int | None
    reviews: Indices
    strata: Indices


def scope_of(reviews: Reviews, product: int | None) -> Scope:
    if product is None:
        return Scope(None, np.arange(len(reviews)), reviews.product - NO_PRODUCT)
    listed = reviews.listed[product]
    return Scope(product, listed, np.zeros(len(listed), np.int32))


def first_copies(identity: NDArray[np.uint64], has_id: Flags, product: Indices) -> Indices:
    """For each row, the first row that is the same review.

    Rows with one id are one review. Rows with no id are one review only across products: two buyers of one product
    may both write "Good" on one day, so a product's second such row pairs with another product's second.
    """
    repeat = np.where(has_id, 0, rank_within(identity, product))
    order = np.lexsort((repeat, identity))
    first = np.empty(len(order), np.int64)
    first[order] = order[_run_starts(identity[order], repeat[order])]
    return first


def rank_within(*keys: np.ndarray) -> Indices:
    """How many earlier entries have the same keys."""
    order = np.lexsort(keys)
    rank = np.empty(len(order), np.int64)
    rank[order] = np.arange(len(order)) - _run_starts(*(key[order] for key in keys))
    return rank


def _run_starts(*sorted_keys: np.ndarray) -> Indices:
    starts = np.zeros(len(sorted_keys[0]), np.int64)
    changes = np.flatnonzero(np.any([key[1:] != key[:-1] for key in sorted_keys], axis=0)) + 1
    starts[changes] = changes
    return np.maximum.accumulate(starts)

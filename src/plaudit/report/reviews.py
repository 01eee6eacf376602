"""What is kept of each review: a few numbers in memory, and its words on disk."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.integer]
Floats = NDArray[np.floating]
Flags = NDArray[np.bool_]

UNKNOWN = -1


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


class Stretch(NamedTuple):
    """Where a statement stands."""

    start: int
    end: int
    kind: str
    probability: float
    in_title: bool


class Content(NamedTuple):
    """One review's words, fit to show, and what the models found in them."""

    text: str
    title: str
    statements: list[Stretch]
    opinions: list[Opinion]
    review_id: str | None
    country: str | None
    sheet: str | None
    sheet_row: int
    language: str | None = None

    def field(self, statement: Stretch) -> str:
        return self.title if statement.in_title else self.text

    def quote(self, statement: Stretch) -> str:
        return " ".join(self.field(statement)[statement.start : statement.end].split())


@dataclass(frozen=True)
class Reviews:
    """One entry per distinct analyzed review.

    `stars` and `predicted` run from 1 to 5, NaN where unknown; `day` is NaT where unknown. `product` is the largest
    product that shows the review, and `listed[p]` holds, in order, every review that product `p` shows.
    Versions are numbered from the oldest.
    """

    stars: Floats
    predicted: Floats
    day: NDArray[np.datetime64]
    product: Indices
    product_names: list[str]
    listed: list[Indices]
    version: Indices
    version_names: list[str]

    def __len__(self) -> int:
        return len(self.stars)


@dataclass(frozen=True)
class Statements:
    """One entry per statement, ordered by review and then as in its `Content`."""

    review: Indices
    kind: NDArray[np.str_]
    probability: Floats
    quotes: list[str]


@dataclass(frozen=True)
class Mentions:
    """One entry per review, topic and side, ordered by review. `spans` holds the clearest opinion's four offsets."""

    review: Indices
    topic: Indices
    is_praise: Flags
    spans: Indices
    clarity: Floats


class Scope(NamedTuple):
    """The reviews of one product, or of all, with the product within which each is compared."""

    product: int | None
    reviews: Indices
    strata: Indices


def scope_of(reviews: Reviews, product: int | None) -> Scope:
    if product is None:
        return Scope(None, np.arange(len(reviews)), reviews.product - UNKNOWN)
    listed = reviews.listed[product]
    return Scope(product, listed, np.zeros(len(listed), np.int32))

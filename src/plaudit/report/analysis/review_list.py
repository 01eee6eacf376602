"""Each analyzed review, with what was found in it."""

from dataclasses import dataclass
from datetime import date
from typing import Literal


@dataclass(frozen=True, slots=True)
class ReviewStatement:
    """`start` and `end` count code points in the review's `field`. `quote` is that stretch on one line.

    `issue` is a place in the report's issues. `closeness` is the cosine to that issue's centre.
    """

    field: Literal["text", "title"]
    start: int
    end: int
    quote: str
    kind: str
    issue: int | None
    is_dropped: bool
    closeness: float


@dataclass(frozen=True, slots=True)
class ReviewOpinion:
    """A review's clearest opinion on one side of one topic, which is a place in the report's topics.

    The spans count in the review's text. A missing one is empty.
    """

    term: tuple[int, int]
    phrase: tuple[int, int]
    is_praise: bool
    topic: int


@dataclass(frozen=True, slots=True)
class Review:
    """`text` and `title` are fit to show: no markup, no contact details, no control character but line breaks."""

    file: str
    row: int
    sheet_row: int
    review_id: str | None
    text: str
    title: str
    stars: float | None
    day: date | None
    products: list[str]
    version: str | None
    country: str | None
    statements: list[ReviewStatement]
    opinions: list[ReviewOpinion]

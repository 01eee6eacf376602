"""Each analyzed review, with what was found in it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, Literal

import numpy as np

from plaudit.report.analysis.placement import PlacedIssues
from plaudit.report.grouping.issues import DROPPED
from plaudit.report.reading.collect import Collected
from plaudit.report.reviews import UNKNOWN, Content, Mentions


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
    sheet: str | None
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
    language: str | None = None


class ReviewList(Sequence[Review]):
    """Reads each review from disk when it is asked for."""

    def __init__(self, collected: Collected, issues: PlacedIssues, mentions: Mentions) -> None:
        self._collected, self._issues, self._mentions = collected, issues, mentions
        listed = collected.reviews.listed
        shown = np.concatenate([*listed, np.zeros(0, int)])
        order = np.argsort(shown, kind="stable")
        self._shown_by = np.repeat(range(len(listed)), list(map(len, listed)))[order]
        # Where each review's products, statements and opinions start.
        owners, every = (shown[order], collected.statements.review, mentions.review), np.arange(len(self) + 1)
        self._starts = np.column_stack([np.searchsorted(reviews, every) for reviews in owners])

    def __len__(self) -> int:
        return len(self._collected.reviews)

    def __getitem__(self, index: Any) -> Any:
        chosen = range(len(self))[index]
        return [self._review(number) for number in chosen] if isinstance(chosen, range) else self._review(chosen)

    def _review(self, number: int) -> Review:
        collected, reviews, content = self._collected, self._collected.reviews, self._collected.read(number)
        products, statements, opinions = map(slice, *self._starts[number : number + 2].tolist())
        stars, version = float(reviews.stars[number]), reviews.version[number]
        return Review(
            file=collected.files[collected.file[number]],
            row=int(collected.row[number]),
            sheet=content.sheet,
            sheet_row=content.sheet_row,
            review_id=content.review_id,
            text=content.text,
            title=content.title,
            stars=None if math.isnan(stars) else round(stars, 1),
            day=reviews.day[number].item(),
            products=[reviews.product_names[product] for product in self._shown_by[products].tolist()],
            version=None if version == UNKNOWN else reviews.version_names[version],
            country=content.country,
            statements=self._statements(statements, content),
            opinions=self._opinions(opinions),
            language=content.language,
        )

    def _statements(self, places: slice, content: Content) -> list[ReviewStatement]:
        issues, closeness = self._issues.of_statement[places].tolist(), self._issues.closeness[places].tolist()
        quotes = self._collected.statements.quotes[places]
        return [
            ReviewStatement(
                field="title" if stretch.in_title else "text",
                start=stretch.start,
                end=stretch.end,
                quote=quote,
                kind=stretch.kind,
                issue=issue if issue >= 0 else None,
                is_dropped=issue == DROPPED,
                closeness=round(cosine, 3),
            )
            for stretch, quote, issue, cosine in zip(content.statements, quotes, issues, closeness, strict=True)
        ]

    def _opinions(self, places: slice) -> list[ReviewOpinion]:
        columns = self._mentions.spans, self._mentions.is_praise, self._mentions.topic
        return [
            ReviewOpinion((spans[0], spans[1]), (spans[2], spans[3]), is_praise, topic)
            for spans, is_praise, topic in zip(*(column[places].tolist() for column in columns), strict=True)
        ]

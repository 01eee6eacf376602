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
from plaudit.report.reviews import UNKNOWN, Content, Mentions, entries_of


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


class ReviewList(Sequence[Review]):
    """Reads each review from disk when it is asked for."""

    def __init__(self, collected: Collected, issues: PlacedIssues, mentions: Mentions) -> None:
        self._collected, self._issues, self._mentions = collected, issues, mentions
        listed = collected.reviews.listed
        shown = np.concatenate([*listed, np.zeros(0, int)])
        order = np.argsort(shown, kind="stable")
        self._shown, self._shown_by = shown[order], np.repeat(range(len(listed)), list(map(len, listed)))[order]

    def __len__(self) -> int:
        return len(self._collected.reviews)

    def __getitem__(self, index: Any) -> Any:
        chosen = range(len(self))[index]
        return [self._review(number) for number in chosen] if isinstance(chosen, range) else self._review(chosen)

    def _review(self, number: int) -> Review:
        collected, reviews, content = self._collected, self._collected.reviews, self._collected.read(number)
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
            products=[reviews.product_names[self._shown_by[place]] for place in entries_of(number, self._shown)],
            version=None if version == UNKNOWN else reviews.version_names[version],
            country=content.country,
            statements=self._statements(number, content),
            opinions=list(map(self._opinion, entries_of(number, self._mentions.review))),
        )

    def _statements(self, number: int, content: Content) -> list[ReviewStatement]:
        every, issues = self._collected.statements, self._issues
        return [
            ReviewStatement(
                field="title" if stretch.in_title else "text",
                start=stretch.start,
                end=stretch.end,
                quote=every.quotes[place],
                kind=stretch.kind,
                issue=int(issues.of_statement[place]) if issues.of_statement[place] >= 0 else None,
                is_dropped=bool(issues.of_statement[place] == DROPPED),
                closeness=round(float(issues.closeness[place]), 3),
            )
            for stretch, place in zip(content.statements, entries_of(number, every.review), strict=True)
        ]

    def _opinion(self, place: int) -> ReviewOpinion:
        mentions = self._mentions
        term_start, term_end, phrase_start, phrase_end = mentions.spans[place].tolist()
        is_praise, topic = bool(mentions.is_praise[place]), int(mentions.topic[place])
        return ReviewOpinion((term_start, term_end), (phrase_start, phrase_end), is_praise, topic)

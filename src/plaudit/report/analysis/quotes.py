"""The quotes behind a report's numbers. Different words come before the same words again."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from plaudit.report.analysis.excerpts import Parts, around
from plaudit.report.analysis.placement import PlacedIssues, PlacedTopics
from plaudit.report.analysis.review_list import Review, ReviewStatement
from plaudit.report.analysis.values import Mark, Quote, TopicQuote
from plaudit.report.reviews import Floats, Indices, Statements

TOPIC_QUOTES = 25
_UNHAPPY_STARS = 2


def quote_fields(review: Review, parts: Parts) -> dict[str, Any]:
    ends = accumulate(len(text) for _, text in parts)
    marks = [Mark(kind=kind, start=end - len(text), end=end) for (kind, text), end in zip(parts, ends, strict=True)]
    return {
        **{name: getattr(review, name) for name in ("file", "row", "sheet", "sheet_row", "stars", "products")},
        "text": "".join(text for _, text in parts),
        "spans": [mark for mark in marks if mark.kind],
        "date": review.day,
    }


def distinct_first(chosen: Iterable[int], words_of: Callable[[int], str]) -> list[int]:
    """Keep the order, but let nothing come a second time before all else has come once."""
    seen = Counter[str]()
    turns = {}
    for item in chosen:
        words = "".join(filter(str.isalnum, words_of(item).casefold()))
        turns[item] = seen[words]
        seen[words] += 1
    return sorted(turns, key=turns.__getitem__)


class StatementQuotes:
    PER_ISSUE = 5

    def __init__(self, reviews: Sequence[Review], statements: Statements, issues: PlacedIssues, stars: Floats) -> None:
        self._reviews, self._statements, self._issues = reviews, statements, issues
        self._is_happy = stars[statements.review] >= 4

    def closest(self, issue: int) -> list[int]:
        return self._best(self._issues.of_statement == issue, self._issues.closeness)

    def of_kind(self, kind: str, most: int | None = None) -> list[Quote]:
        """One for each review, the surest first. Harm in a happy review is often the model's slip, so it comes last."""
        scores = self._statements.probability - (kind == "safety") * self._is_happy
        return list(map(self.quote, self._best(self._statements.kind == kind, scores)[:most]))

    def quote(self, place: int) -> Quote:
        number = int(self._statements.review[place])
        review = self._reviews[number]
        said: ReviewStatement = review.statements[
            place - int(self._statements.review.searchsorted(self._statements.review[place]))
        ]
        return Quote(**quote_fields(review, around(getattr(review, said.field), [(said.start, said.end, said.kind)])))

    def _best(self, is_chosen: np.ndarray, scores: Floats) -> list[int]:
        quotes, review = self._statements.quotes, self._statements.review
        places = np.flatnonzero(is_chosen)
        score = dict(zip(places.tolist(), scores[places].round(3).tolist(), strict=True))
        order = sorted(score, key=lambda place: (-score[place], quotes[place]))
        firsts = np.sort(np.unique(review[order], return_index=True)[1])
        return distinct_first((order[first] for first in firsts), quotes.__getitem__)


def topic_quotes(reviews: Sequence[Review], stars: Floats, topics: PlacedTopics) -> list[TopicQuote]:
    """The clearest on each side of each topic. An unhappy review's praise is too often a model's slip to be quoted."""
    mentions = topics.mentions
    tone = np.nan_to_num(stars[mentions.review] - 3) / 2
    clarity = mentions.clarity + 0.05 * np.where(mentions.is_praise, tone, -tone)
    order = np.argsort(-clarity, kind="stable")
    order = order[~(mentions.is_praise & (stars[mentions.review] <= _UNHAPPY_STARS))[order]]
    quotes = []
    for topic, entry in enumerate(topics.entries):
        of_topic = order[mentions.topic[order] == topic]
        for is_praise in (False, True):
            chosen: Indices = of_topic[mentions.is_praise[of_topic] == is_praise][: 2 * TOPIC_QUOTES]
            found = [_opinion_fields(reviews[mentions.review[place]], mentions.spans[place]) for place in chosen]
            texts = [fields["text"] for fields in found]
            quotes += [
                TopicQuote(**found[place], topic=entry.name, side="praise" if is_praise else "complaint")
                for place in distinct_first(range(len(found)), texts.__getitem__)[:TOPIC_QUOTES]
            ]
    return quotes


def _opinion_fields(review: Review, spans: Indices) -> dict[str, Any]:
    term_start, term_end, phrase_start, phrase_end = spans.tolist()
    return quote_fields(
        review, around(review.text, [(term_start, term_end, "term"), (phrase_start, phrase_end, "phrase")])
    )

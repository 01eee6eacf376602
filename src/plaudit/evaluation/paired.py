"""One figure for each kind of model, kept row by row, so that two models can be compared on the same resamples."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from plaudit.corpora.examples import AspectReview, RatedReview, StatementReview
from plaudit.evaluation.aspects import PHRASE_KEYS, TERM_KEYS, extract, judge_given_terms, match_counts
from plaudit.evaluation.metrics import confusion_matrix, macro_f1, span_f1
from plaudit.evaluation.statements import partners, tag
from plaudit.runtime.analyzer import Analyzer

_RESAMPLES = 500


class Figure(NamedTuple):
    name: str
    rows: int
    of_rows: Callable[[np.ndarray], float]  # takes row numbers

    @property
    def value(self) -> float:
        return self.of_rows(np.arange(self.rows))


def share_no_worse(challenger: Figure, holder: Figure) -> float:
    """The share of seeded resamples of the rows on which the challenger scores at least as high."""
    generator = np.random.default_rng(0)
    draws = (generator.integers(holder.rows, size=holder.rows) for _ in range(_RESAMPLES))
    return sum(challenger.of_rows(rows) >= holder.of_rows(rows) for rows in draws) / _RESAMPLES


def rating_figure(analyzer: Analyzer, reviews: Sequence[RatedReview]) -> Figure:
    labels, results = analyzer.labels, analyzer.analyze([review.text for review in reviews], ["rating"])
    truth = np.array([labels.index(review.label) for review in reviews])
    answers = np.array([labels.index(result.rating.label) if result.rating else len(labels) for result in results])
    return Figure(
        "macro-F1", len(reviews), lambda rows: macro_f1(confusion_matrix(truth[rows], answers[rows], len(labels)))
    )


def aspect_figure(analyzer: Analyzer, reviews: Sequence[AspectReview]) -> Figure:
    """The mean of the scores that these rows can give."""
    number, truth, answers = judge_given_terms(analyzer, reviews).T
    right, terms = (np.bincount(numbers, minlength=len(reviews)) for numbers in (number[truth == answers], number))
    found = extract(analyzer, reviews)
    marks = np.array([(review.marks_terms, review.marks_terms and review.marks_phrases) for review in reviews])
    counts = [
        np.stack([right, terms, terms], axis=1),  # with the terms given, F1 is accuracy
        match_counts(reviews, found, TERM_KEYS["term_sentiment_f1"]) * marks[:, :1],
        match_counts(reviews, found, PHRASE_KEYS["triplet_f1"]) * marks[:, 1:],
    ]
    scored = [part for part in counts if part[:, 2].any()]
    return Figure("the mean of polarity accuracy and span F1", len(reviews), _mean_f1(scored))


def statement_figure(analyzer: Analyzer, reviews: Sequence[StatementReview]) -> Figure:
    """A statement is right only with the right kind."""
    counts = []
    for review, found in zip(reviews, tag(analyzer, reviews), strict=True):
        pairs = zip(review.statements, partners(review.statements, found), strict=True)
        right = sum(ours is not None and ours.kind == true.kind for true, ours in pairs)
        counts.append((right, len(found), len(review.statements)))
    return Figure("statement F1 with kinds", len(reviews), _mean_f1([np.array(counts)]))


def _mean_f1(counts: Sequence[np.ndarray]) -> Callable[[np.ndarray], float]:
    return lambda rows: sum(span_f1(part[rows]) for part in counts) / max(len(counts), 1)


FIGURES: dict[str, Callable[[Analyzer, Sequence[Any]], Figure]] = {
    "rating": rating_figure,
    "aspects": aspect_figure,
    "statements": statement_figure,
}

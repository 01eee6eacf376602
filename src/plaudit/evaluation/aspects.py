"""Scores for an aspects model: polarity with the terms given, and exact spans end to end."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

import numpy as np

from plaudit.corpora.examples import AspectReview
from plaudit.evaluation.labels import label_scores
from plaudit.evaluation.metrics import confusion_matrix, span_f1
from plaudit.evaluation.scores import Evaluation, Score, bootstrap, bootstrap_mean
from plaudit.results import SENTIMENTS, Aspect
from plaudit.runtime.analyzer import Analyzer

Key = Callable[[Aspect], Hashable]
# What must match exactly. A key of None leaves the opinion out, and equal keys in one review count once.
TERM_KEYS: dict[str, Key] = {
    "term_f1": lambda aspect: aspect.term,
    "term_sentiment_f1": lambda aspect: aspect.term and (aspect.term, aspect.sentiment),
}
PHRASE_KEYS: dict[str, Key] = {
    "phrase_f1": lambda aspect: aspect.phrase,
    "triplet_f1": lambda aspect: (aspect.term, aspect.phrase, aspect.sentiment),
}


def judge_given_terms(analyzer: Analyzer, reviews: Sequence[AspectReview]) -> np.ndarray:
    """One row of (review number, true sentiment, answer) for each distinct term and sentiment."""
    gold = [list(dict.fromkeys((a.term, a.sentiment) for a in review.aspects if a.term)) for review in reviews]
    terms = [[(term.start, term.end) for term, _ in pairs] for pairs in gold]
    results = analyzer.analyze([review.text for review in reviews], ["aspects"], terms)
    rows = [
        (number, SENTIMENTS.index(truth), SENTIMENTS.index(result.aspects[place].sentiment) if result.aspects else 3)
        for number, (pairs, result) in enumerate(zip(gold, results, strict=True))
        for place, (_, truth) in enumerate(pairs)
    ]
    return np.array(rows, np.int64).reshape(-1, 3)


def extract(analyzer: Analyzer, reviews: Sequence[AspectReview]) -> list[list[Aspect]]:
    return [result.aspects or [] for result in analyzer.analyze([review.text for review in reviews], ["aspects"])]


def match_counts(reviews: Sequence[AspectReview], found: Sequence[Sequence[Aspect]], key: Key) -> np.ndarray:
    """The right, found and true keys of each review."""
    counts = []
    for review, aspects in zip(reviews, found, strict=True):
        ours, true = (set(map(key, side)) - {None} for side in (aspects, review.aspects))
        counts.append((len(ours & true), len(ours), len(true)))
    return np.array(counts).reshape(-1, 3)


def score_aspects(analyzer: Analyzer, reviews: Sequence[AspectReview]) -> Evaluation:
    """An end-to-end score's baseline keeps the spans that were found and gives all the commonest sentiment."""
    number, truth, answers = judge_given_terms(analyzer, reviews).T
    confusion = confusion_matrix(truth, answers, len(SENTIMENTS))
    majority = confusion.sum(axis=1).argmax()
    scores: dict[str, Score] = {}
    if len(truth):
        has_groups = all(review.group for review in reviews)
        owners = [reviews[row].group or "" for row in number] if has_groups else number
        _, groups = np.unique(owners, return_inverse=True)
        polarity = label_scores(truth, answers, len(SENTIMENTS), groups=groups)
        scores |= {f"polarity_{name}": score for name, score in polarity.items()}
        if has_groups:
            baseline = float((np.bincount(groups, truth != majority) == 0).mean())
            scores["robustness"] = bootstrap_mean(np.bincount(groups, truth != answers) == 0, baseline)

    marked = [review for review in reviews if review.marks_terms]
    if marked:
        found = extract(analyzer, marked)
        flattened = [[replace(aspect, sentiment=SENTIMENTS[majority]) for aspect in aspects] for aspects in found]
        for name, key in (TERM_KEYS | (PHRASE_KEYS if all(review.marks_phrases for review in marked) else {})).items():
            has_sentiment = name in ("term_sentiment_f1", "triplet_f1")
            trivial = span_f1(match_counts(marked, flattened, key)) if has_sentiment else None
            scores[name] = _span_score(match_counts(marked, found, key), trivial)
    unanswered = int(confusion[:, -1].sum())
    return Evaluation(
        "aspects", len(reviews), unanswered, list(SENTIMENTS), confusion.tolist(), scores, {"terms": len(truth)}
    )


def _span_score(counts: np.ndarray, baseline: float | None) -> Score:
    return bootstrap(lambda rows: span_f1(counts[rows]), len(counts), baseline)

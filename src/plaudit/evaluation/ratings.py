"""Scores for a rating model."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

import numpy as np

from plaudit.corpora.examples import RatedReview
from plaudit.errors import DataError, PlauditError, needs_extra
from plaudit.evaluation.labels import LABEL_METRICS, label_scores
from plaudit.evaluation.metrics import calibration_error, confusion_matrix, mean_absolute_error
from plaudit.evaluation.scores import Evaluation, Score, bootstrap, bootstrap_mean
from plaudit.runtime.analyzer import Analyzer
from plaudit.text.markup import plain
from plaudit.text.titles import title_words
from plaudit.text.tokens import tokenize

_ROUGES = ("rouge1", "rouge2", "rougeL")
_OPENING_WORDS = 6


def score_ratings(analyzer: Analyzer, reviews: Sequence[RatedReview], titles: bool = True) -> Evaluation:
    """A review that gets no answer counts as wrong, and its title as empty."""
    labels = analyzer.labels
    if strangers := {review.label for review in reviews} - set(labels):
        raise DataError(
            f"The data has the label {max(strangers, key=str)!r}, but the model answers with {labels}. "
            "Use a model trained on these labels, or pick another --rating-column."
        )
    results = analyzer.analyze([review.text for review in reviews], ["rating", "title"] if titles else ["rating"])
    truth = np.array([labels.index(review.label) for review in reviews])
    answers = np.array([labels.index(result.rating.label) if result.rating else len(labels) for result in results])

    metrics = dict(LABEL_METRICS)
    if not any(isinstance(label, str) for label in labels):
        metrics["mae"] = partial(mean_absolute_error, values=np.array(labels))
    scores = label_scores(truth, answers, len(labels), metrics)
    confidence = np.array([max(result.rating.probabilities.values()) for result in results if result.rating])
    is_right = (truth == answers)[answers < len(labels)]
    if len(confidence):
        scores["calibration_error"] = bootstrap(
            lambda rows: calibration_error(confidence[rows], is_right[rows]),
            len(confidence),
            baseline=1 - np.bincount(truth).max().item() / len(truth),
        )
    confusion = confusion_matrix(truth, answers, len(labels))
    evaluation = Evaluation("rating", len(reviews), int(confusion[:, -1].sum()), labels, confusion.tolist(), scores)

    titled = [
        (review, result.title or "")
        for review, result in zip(reviews, results, strict=True)
        if titles and title_words(review.title, tokenize(review.text).words)
    ]
    if any(title for _, title in titled):
        evaluation.counts["real_titles"] = len(titled)
        try:
            scores |= title_scores(titled)
        except PlauditError as missing:
            evaluation.notes.append(f"Titles were not scored. {missing}")
    return evaluation


def title_scores(titled: Sequence[tuple[RatedReview, str]]) -> dict[str, Score]:
    """ROUGE F1 without stemming, beside that of each review's first six words; and the commonest title's share."""
    with needs_extra("train"):
        from rouge_score.rouge_scorer import RougeScorer

    scorer = RougeScorer(_ROUGES)

    def rouges(review: RatedReview, title: str) -> list[float]:
        return [score.fmeasure for score in scorer.score(plain(review.title or ""), title).values()]

    ours = np.array([rouges(review, title) for review, title in titled])
    openings = np.array([rouges(review, " ".join(plain(review.text).split()[:_OPENING_WORDS])) for review, _ in titled])
    scores = {name: bootstrap_mean(ours[:, n], float(openings[:, n].mean())) for n, name in enumerate(_ROUGES)}
    written = [title.lower() for _, title in titled]
    ((commonest, _),) = Counter(written).most_common(1)
    return scores | {"commonest_title_share": bootstrap_mean(np.array(written) == commonest)}

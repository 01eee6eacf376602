"""Scores for a statements model. Where a statement ends is a matter of taste, so spans match by overlap."""

from collections.abc import Sequence

import numpy as np

from plaudit.corpora.examples import StatementReview
from plaudit.evaluation.metrics import confusion_matrix, span_f1
from plaudit.evaluation.scores import Evaluation, Score, bootstrap
from plaudit.results import STATEMENT_KINDS, Statement
from plaudit.runtime.analyzer import Analyzer

Found = Sequence[Sequence[Statement]]


def partners(true: Sequence[Statement], found: Sequence[Statement]) -> list[Statement | None]:
    """For each true statement, a found one of its own with which it shares at least half of their mean length."""
    left = list(found)
    paired: list[Statement | None] = []
    for statement in true:
        best = max(left, key=lambda other: _overlap(statement, other), default=None)
        if best is not None and _overlap(statement, best) >= 0.5:
            left.remove(best)
            paired.append(best)
        else:
            paired.append(None)
    return paired


def _overlap(a: Statement, b: Statement) -> float:
    return 2 * (min(a.end, b.end) - max(a.start, b.start)) / (a.end - a.start + b.end - b.start)


def statement_counts(reviews: Sequence[StatementReview], found: Found) -> np.ndarray:
    """The right, found and true statements of each review, whatever their kinds."""
    counts = [
        (sum(map(bool, partners(review.statements, ours))), len(ours), len(review.statements))
        for review, ours in zip(reviews, found, strict=True)
    ]
    return np.array(counts).reshape(-1, 3)


def kind_counts(reviews: Sequence[StatementReview], found: Found, kind: str) -> np.ndarray:
    """The same for whether a review has any statement of one kind."""
    ours, true = (
        np.array([any(statement.kind == kind for statement in statements) for statements in side], int)
        for side in (found, [review.statements for review in reviews])
    )
    return np.stack([ours & true, ours, true], axis=1)


def tag(analyzer: Analyzer, reviews: Sequence[StatementReview]) -> list[list[Statement]]:
    return [result.statements or [] for result in analyzer.analyze([r.text for r in reviews], ["statements"])]


def score_statements(analyzer: Analyzer, reviews: Sequence[StatementReview]) -> Evaluation:
    """A kind's baseline says that every review has one. In the confusion matrix, no answer is a missed statement."""
    results = analyzer.analyze([review.text for review in reviews], ["statements"])
    found = [result.statements or [] for result in results]
    scores = {"statement_f1": _f1(statement_counts(reviews, found), None)}
    for kind in STATEMENT_KINDS:
        counts = kind_counts(reviews, found, kind)
        if true := int(counts[:, 2].sum()):
            scores[f"{kind}_review_f1"] = _f1(counts, 2 * true / (true + len(reviews)))
    pairs = [
        (STATEMENT_KINDS.index(true.kind), STATEMENT_KINDS.index(ours.kind) if ours else len(STATEMENT_KINDS))
        for review, statements in zip(reviews, found, strict=True)
        for true, ours in zip(review.statements, partners(review.statements, statements), strict=True)
    ]
    truth, answers = np.array(pairs, np.int64).reshape(-1, 2).T
    confusion = confusion_matrix(truth, answers, len(STATEMENT_KINDS)).tolist()
    unanswered = sum(result.statements is None for result in results)
    sizes = {"statements": len(pairs)}
    return Evaluation("statements", len(reviews), unanswered, list(STATEMENT_KINDS), confusion, scores, sizes)


def _f1(counts: np.ndarray, baseline: float | None) -> Score:
    return bootstrap(lambda rows: span_f1(counts[rows]), len(counts), baseline)

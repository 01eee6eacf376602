"""The scores that ratings and sentiments share."""

from collections.abc import Callable, Mapping

import numpy as np

from plaudit.evaluation.metrics import accuracy, balanced_accuracy, confusion_matrix, macro_f1
from plaudit.evaluation.scores import Score, bootstrap

Metric = Callable[[np.ndarray], float]
LABEL_METRICS: dict[str, Metric] = {"macro_f1": macro_f1, "balanced_accuracy": balanced_accuracy, "accuracy": accuracy}


def label_scores(
    truth: np.ndarray, answers: np.ndarray, label_count: int, metrics: Mapping[str, Metric] = LABEL_METRICS
) -> dict[str, Score]:
    """Each metric of the confusion matrix, beside that of always answering the commonest true label."""
    majority = confusion_matrix(truth, np.full_like(truth, np.bincount(truth).argmax()), label_count)

    def scored(metric: Metric) -> Score:
        return bootstrap(
            lambda rows: metric(confusion_matrix(truth[rows], answers[rows], label_count)), len(truth), metric(majority)
        )

    return {name: scored(metric) for name, metric in metrics.items()}


def beats_chance(truth: np.ndarray, answers: np.ndarray, label_count: int) -> bool:
    """Whether the answers beat the majority label, and 95% of their own shuffles, on macro-F1."""

    def score(guesses: np.ndarray) -> float:
        return macro_f1(confusion_matrix(truth, guesses, label_count))

    generator = np.random.default_rng(0)
    shuffled = np.percentile([score(generator.permutation(answers)) for _ in range(400)], 95, method="higher")
    return bool(score(answers) > max(shuffled, score(np.full_like(truth, np.bincount(truth).argmax()))))

"""The scores that ratings and sentiments share."""

from collections.abc import Callable, Mapping

import numpy as np

from plaudit.evaluation.metrics import accuracy, balanced_accuracy, confusion_matrix, macro_f1
from plaudit.evaluation.scores import Score, bootstrap

Metric = Callable[[np.ndarray], float]
LABEL_METRICS: dict[str, Metric] = {"macro_f1": macro_f1, "balanced_accuracy": balanced_accuracy, "accuracy": accuracy}


def label_scores(
    truth: np.ndarray,
    answers: np.ndarray,
    label_count: int,
    metrics: Mapping[str, Metric] = LABEL_METRICS,
    groups: np.ndarray | None = None,
) -> dict[str, Score]:
    """Each metric of the confusion matrix, beside that of always answering the commonest true label.

    `groups` numbers the rows that stand or fall together, from 0, so that they are resampled together.
    """
    every_row = np.arange(len(truth))
    group_of = every_row if groups is None else groups
    majority = confusion_matrix(truth, np.full_like(truth, np.bincount(truth).argmax()), label_count)

    def scored(metric: Metric) -> Score:
        def measure(drawn: np.ndarray) -> float:
            rows = np.repeat(every_row, np.bincount(drawn, minlength=len(drawn))[group_of])
            return metric(confusion_matrix(truth[rows], answers[rows], label_count))

        return bootstrap(measure, int(group_of.max()) + 1, metric(majority))

    return {name: scored(metric) for name, metric in metrics.items()}


def beats_chance(truth: np.ndarray, answers: np.ndarray, label_count: int) -> bool:
    """Whether the answers beat the majority label, and 95% of their own shuffles, on macro-F1."""

    def score(guesses: np.ndarray) -> float:
        return macro_f1(confusion_matrix(truth, guesses, label_count))

    generator = np.random.default_rng(0)
    shuffled = np.percentile([score(generator.permutation(answers)) for _ in range(400)], 95, method="higher")
    return bool(score(answers) > max(shuffled, score(np.full_like(truth, np.bincount(truth).argmax()))))

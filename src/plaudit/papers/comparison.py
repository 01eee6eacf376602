"""Whether one system beats another by more than the luck of test rows and seeds."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from plaudit.evaluation.labels import LABEL_METRICS
from plaudit.evaluation.metrics import confusion_matrix
from plaudit.papers.records import Predictions

_RESAMPLES = 2_000


class Difference(NamedTuple):
    """`low` and `high` bound a 95% interval."""

    mean: float
    low: float
    high: float


def paired_bootstrap(ours: Sequence[Predictions], theirs: Sequence[Predictions], metric: str) -> Difference:
    """Ours minus theirs, from one `Predictions` a seed. Each resample draws seeds and rows, the same for both.

    Rows of one group are variants of one sentence, so they are drawn together.
    """
    truth = np.array(ours[0].truth)
    groups = np.array(ours[0].groups or range(len(truth)))
    answers = np.array([[run.answers for run in side] for side in (ours, theirs)])  # (side, seed, row)
    label_count, group_count = max(truth.max(), answers.max()) + 1, groups.max() + 1
    cells = truth * (label_count + 1) + answers
    shape = confusion_matrix(truth, truth, label_count).shape

    def score(side: int, seed: int, draws: np.ndarray, row_draws: np.ndarray) -> float:
        if metric == "robustness":
            return float(np.average(np.bincount(groups, truth != answers[side, seed]) == 0, weights=draws))
        confusion = np.bincount(cells[side, seed], row_draws, minlength=shape[0] * shape[1])
        return LABEL_METRICS[metric](confusion.reshape(shape))

    def difference(seeds: np.ndarray, draws: np.ndarray) -> float:
        row_draws = draws[groups].astype(float)
        return float(np.mean([score(0, seed, draws, row_draws) - score(1, seed, draws, row_draws) for seed in seeds]))

    generator, seed_count = np.random.default_rng(0), len(ours)
    resampled = [
        difference(
            generator.integers(seed_count, size=seed_count),
            np.bincount(generator.integers(group_count, size=group_count), minlength=group_count),
        )
        for _ in range(_RESAMPLES)
    ]
    low, high = np.percentile(resampled, [2.5, 97.5]).tolist()
    return Difference(difference(np.arange(seed_count), np.ones(group_count)), low, high)

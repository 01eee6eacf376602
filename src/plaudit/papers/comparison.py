"""Whether one system beats another by more than the luck of test rows and seeds."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from plaudit.evaluation.labels import LABEL_METRICS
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
    groups = np.array(ours[0].groups or range(len(ours[0].truth)))
    draws = _draws(int(groups.max()) + 1, _RESAMPLES)
    gains = np.array(
        [
            _scores(mine, groups, draws, metric) - _scores(other, groups, draws, metric)
            for mine, other in zip(ours, theirs, strict=True)
        ]
    ).T
    resampled = (gains * _draws(len(ours), _RESAMPLES, seed=1)).mean(axis=1)
    low, high = np.percentile(resampled[1:], [2.5, 97.5]).tolist()
    return Difference(float(resampled[0]), low, high)


@lru_cache(maxsize=2)
def _draws(count: int, resamples: int, seed: int = 0) -> np.ndarray:
    """How often each of `count` things is drawn: (resample, thing). The first row is the sample itself."""
    drawn = np.random.default_rng(seed).integers(count, size=(resamples, count), dtype=np.int32)
    return np.array([np.ones(count), *(np.bincount(row, minlength=count) for row in drawn)], np.float32)


def _scores(run: Predictions, groups: np.ndarray, draws: np.ndarray, metric: str) -> np.ndarray:
    """One run's score on each resample of the groups."""
    truth, answers = np.array(run.truth), np.array(run.answers)
    if metric == "robustness":
        return (draws @ (np.bincount(groups, truth != answers) == 0)).astype(float) / draws.shape[1]
    label_count = max(run.truth + run.answers) + 1
    by_group = np.zeros((draws.shape[1], label_count, label_count + 1), np.float32)
    np.add.at(by_group, (groups, truth, answers), 1)
    return np.array(list(map(LABEL_METRICS[metric], np.tensordot(draws, by_group, 1).astype(float))))

"""A measured value with its uncertainty, and a whole evaluation."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

EVALUATION_FORMAT = 1
_RESAMPLES = 500


@dataclass(frozen=True)
class Score:
    """`low` and `high` bound a 95% bootstrap interval. `baseline` is the score of a trivial answer."""

    value: float
    low: float
    high: float
    baseline: float | None = None


@dataclass
class Evaluation:
    """Shares are from 0 to 1. `confusion` has a row a true label, a column an answer, and a last column for none."""

    kind: str
    rows: int
    unanswered: int
    labels: list[Any]
    confusion: list[list[int]]
    scores: dict[str, Score]
    counts: dict[str, int] = field(default_factory=dict)
    dropped: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        return {"format": EVALUATION_FORMAT, **asdict(self)}

    def table(self) -> list[tuple[str, str, str, str]]:
        """Name, value, interval and baseline of each score, with shares as percentages."""

        def shown(name: str, value: float | None) -> str:
            return "" if value is None else f"{value:.3f}" if name == "mae" else f"{100 * value:.1f}"

        return [
            (name, shown(name, s.value), f"{shown(name, s.low)} to {shown(name, s.high)}", shown(name, s.baseline))
            for name, s in self.scores.items()
        ]


def bootstrap(measure: Callable[[np.ndarray], float], rows: int, baseline: float | None = None) -> Score:
    """`measure` takes row numbers. The resamples are seeded, so a score can be repeated."""
    generator = np.random.default_rng(0)
    resampled = [measure(generator.integers(rows, size=rows)) for _ in range(_RESAMPLES)]
    low, high = np.percentile(resampled, [2.5, 97.5]).tolist()
    return Score(measure(np.arange(rows)), low, high, baseline)


def bootstrap_mean(values: np.ndarray, baseline: float | None = None) -> Score:
    return bootstrap(lambda rows: float(values[rows].mean()), len(values), baseline)

"""Temperature, and the correction for imbalance, both chosen on validation data."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize_scalar

from plaudit.evaluation.metrics import calibration_error, confusion_matrix, macro_f1
from plaudit.runtime.graphs import softmax

_STRENGTHS = np.linspace(0, 1, 11)


class Calibration(NamedTuple):
    temperature: float
    label_offsets: list[float]
    summary: str


def calibrate(logits: np.ndarray, truth: np.ndarray, label_counts: np.ndarray) -> Calibration:
    """Divide probabilities by the power of the training prior that gives the best macro-F1; the least on a tie."""
    logits = logits.astype(float)

    def surprise(temperature: float) -> float:
        return -np.log(softmax(logits / temperature)[np.arange(len(truth)), truth] + 1e-12).mean()

    temperature = round(float(minimize_scalar(surprise, bounds=(0.75, 4), method="bounded").x), 3)
    log_prior = np.log(label_counts / label_counts.max())

    def measured(strength: float) -> tuple[float, float]:
        probs = softmax(logits / temperature - strength * log_prior)
        answers = probs.argmax(axis=1)
        f1 = macro_f1(confusion_matrix(truth, answers, len(label_counts)))
        return f1, calibration_error(probs.max(axis=1), answers == truth)

    trials = [measured(strength) for strength in _STRENGTHS]
    best = int(np.argmax([f1 for f1, _ in trials]))
    (plain_f1, plain_error), (f1, error) = trials[0], trials[best]
    summary = (
        f"Imbalance: probabilities are divided by the prior to the power {_STRENGTHS[best]:.1f}, at temperature "
        f"{temperature:.2f}. On validation data that takes macro-F1 from {100 * plain_f1:.1f} to {100 * f1:.1f}, "
        f"and calibration error from {100 * plain_error:.1f} to {100 * error:.1f}."
    )
    return Calibration(temperature, (0 - _STRENGTHS[best] * log_prior).round(4).tolist(), summary)

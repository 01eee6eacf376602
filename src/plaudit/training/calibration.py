"""Temperature, and the correction for imbalance, chosen on validation data where there is enough."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize_scalar

from plaudit.evaluation.metrics import calibration_error, confusion_matrix, macro_f1
from plaudit.runtime.graphs import softmax

_STRENGTHS = np.linspace(0, 1, 11)
_USUAL_STRENGTH = 0.7
_MATCHING_STEPS = 200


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


def rebalance(logits: np.ndarray, truth: np.ndarray, temperature: float) -> Calibration:
    """A correction from training rows. It takes only the labels' counts from them, which few rows tell well enough.

    A fine-tuned network has a prior somewhere between its parent's and its new rows', so it is moved to theirs first.
    """
    logits = logits.astype(float) / temperature
    counts = np.bincount(truth, minlength=logits.shape[1]) + 1
    prior, offsets = counts / counts.sum(), np.zeros(len(counts))
    for _ in range(_MATCHING_STEPS):
        offsets += np.log(prior / (softmax(logits + offsets).mean(axis=0) + 1e-12))
    offsets -= _USUAL_STRENGTH * np.log(prior)
    summary = (
        "Imbalance: there are too few validation rows to choose a correction. Probabilities are matched to the "
        f"training rows' shares of the labels, and divided by those to the power {_USUAL_STRENGTH}."
    )
    return Calibration(temperature, (offsets - offsets.min()).round(4).tolist(), summary)

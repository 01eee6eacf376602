"""Temperature, and the correction for imbalance, chosen on validation data where there is enough."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.special import log_softmax

from plaudit.evaluation.metrics import calibration_error, confusion_matrix, macro_f1
from plaudit.runtime.graphs import softmax

_STRENGTHS = np.linspace(0, 1, 11)
_ROWS_FOR_OWN_OFFSET = 50  # of the rarest label
_MOST_OWN_OFFSETS = 20  # the search slows with the square of their number
_SOFTNESS = 0.05  # of the choice of an answer, which needs a slope
_USUAL_STRENGTH = 0.7
_MATCHING_STEPS = 200


class Calibration(NamedTuple):
    temperature: float
    label_offsets: list[float]
    summary: str


def calibrate(logits: np.ndarray, truth: np.ndarray, label_counts: np.ndarray) -> Calibration:
    """`label_counts` are of the training rows; `logits` and `truth` of the validation rows."""
    logits = logits.astype(float)
    best = minimize_scalar(lambda heat: _surprise(logits / heat, truth), bounds=(0.75, 4), method="bounded")
    temperature = round(float(best.x), 3)
    logits /= temperature
    rows = np.bincount(truth, minlength=len(label_counts))
    if rows.min() >= _ROWS_FOR_OWN_OFFSET and len(rows) <= _MOST_OWN_OFFSETS:
        offsets, how = _offsets_by_label(logits, truth), "each label's probability gets its own factor"
    else:
        log_prior = np.log(label_counts / label_counts.max())
        strength = max(_STRENGTHS, key=lambda power: _scores(logits - power * log_prior, truth)[0])
        offsets, how = 0 - strength * log_prior, f"probabilities are divided by the prior to the power {strength:.1f}"
    (plain_f1, plain_error), (f1, error) = _scores(logits, truth), _scores(logits + offsets, truth)
    summary = (
        f"Imbalance: {how}, at temperature {temperature:.2f}. On validation data that takes macro-F1 from "
        f"{100 * plain_f1:.1f} to {100 * f1:.1f}, and calibration error from {100 * plain_error:.1f} to "
        f"{100 * error:.1f}."
    )
    return Calibration(temperature, offsets.round(4).tolist(), summary)


def _surprise(logits: np.ndarray, truth: np.ndarray) -> float:
    return float(-log_softmax(logits, axis=1)[np.arange(len(truth)), truth].mean())


def _scores(logits: np.ndarray, truth: np.ndarray) -> tuple[float, float]:
    """Macro-F1 and calibration error."""
    probs = softmax(logits)
    answers = probs.argmax(axis=1)
    f1 = macro_f1(confusion_matrix(truth, answers, logits.shape[1]))
    return f1, calibration_error(probs.max(axis=1), answers == truth)


def _offsets_by_label(logits: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Those with the best macro-F1 plus balanced accuracy. Macro-F1 alone gives doubtful rows the commonest label.

    Both are as the true probabilities would expect them, since the scores that the rows give are far noisier.
    """
    bias = minimize(lambda bias: _surprise(logits + bias, truth), np.zeros(logits.shape[1])).x
    chances = softmax(logits + bias)

    def expected_scores(offsets: np.ndarray) -> float:
        answers = softmax((logits + offsets) / _SOFTNESS)
        hits, rows = (answers * chances).sum(axis=0), chances.sum(axis=0)
        return float((2 * hits / (answers.sum(axis=0) + rows) + hits / rows).mean())

    offsets: np.ndarray = minimize(lambda offsets: -expected_scores(offsets), bias).x
    return offsets - offsets.min()


def rebalance(logits: np.ndarray, truth: np.ndarray, temperature: float) -> Calibration:
    """A correction from training rows. It takes only the labels' counts from them, which few rows tell well enough.

    A fine-tuned network has a prior somewhere between its parent's and its new rows', so it is moved to theirs first.
    """
    logits = logits.astype(float) / temperature
    counts = np.bincount(truth, minlength=logits.shape[1]) + 1
    prior, offsets = counts / counts.sum(), np.zeros(len(counts))
    for _ in range(_MATCHING_STEPS):
        offsets += np.log(prior / (softmax(logits + offsets).mean(axis=0) + 1e-12))
    # A label that only the starting model knew gets no lift.
    offsets -= _USUAL_STRENGTH * np.log(np.where(counts > 1, prior, prior.max()))
    summary = (
        "Imbalance: there are too few validation rows to choose a correction. Probabilities are matched to the "
        f"training rows' shares of the labels, and divided by those to the power {_USUAL_STRENGTH}."
    )
    return Calibration(temperature, (offsets - offsets.min()).round(4).tolist(), summary)

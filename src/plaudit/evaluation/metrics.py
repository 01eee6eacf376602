"""Classification metrics. A confusion matrix is (true label, answer), with a last column for no answer."""

import numpy as np

CALIBRATION_BINS = 15


def confusion_matrix(truth: np.ndarray, answers: np.ndarray, label_count: int) -> np.ndarray:
    """truth, answers: label numbers; `label_count` itself stands for no answer."""
    cells = np.bincount(truth * (label_count + 1) + answers, minlength=label_count * (label_count + 1))
    return cells.reshape(label_count, -1)


def accuracy(confusion: np.ndarray) -> float:
    return float(confusion.trace() / max(confusion.sum(), 1))


def balanced_accuracy(confusion: np.ndarray) -> float:
    """The mean recall of the labels that occur (Eq. 41)."""
    true = confusion.sum(axis=1)
    return float((confusion.diagonal()[true > 0] / true[true > 0]).mean())


def macro_f1(confusion: np.ndarray) -> float:
    """The mean F1 of the labels that occur or are answered (Eq. 40)."""
    both = confusion.sum(axis=1) + confusion.sum(axis=0)[: len(confusion)]
    return float((2 * confusion.diagonal()[both > 0] / both[both > 0]).mean())


def mean_absolute_error(confusion: np.ndarray, values: np.ndarray) -> float:
    """Over the answered rows."""
    answered = confusion[:, : len(values)]
    return float((answered * np.abs(values[:, None] - values)).sum() / max(answered.sum(), 1))


def calibration_error(confidence: np.ndarray, is_right: np.ndarray) -> float:
    """The mean gap between the top probability and the share right, over equal-width bins."""
    bins = np.minimum((confidence * CALIBRATION_BINS).astype(int), CALIBRATION_BINS - 1)
    return float(np.abs(np.bincount(bins, confidence - is_right)).sum() / max(len(confidence), 1))


def span_f1(counts: np.ndarray) -> float:
    """counts: (review, 3) of right, found and true spans."""
    right, found, true = counts.sum(axis=0)
    return float(2 * right / max(found + true, 1))

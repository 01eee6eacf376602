from math import log

import numpy as np
import pytest

from plaudit.evaluation import metrics
from plaudit.evaluation.labels import beats_chance, label_scores
from plaudit.evaluation.scores import bootstrap_mean
from plaudit.training.calibration import calibrate


def confusion(truth, answers, label_count):
    return metrics.confusion_matrix(np.array(truth), np.array(answers), label_count)


def test_label_metrics_worked_by_hand():
    matrix = confusion([0, 0, 0, 1], [0, 0, 1, 1], 3)
    assert metrics.balanced_accuracy(matrix) == pytest.approx(0.8333, abs=1e-4)
    assert metrics.accuracy(matrix) == 3 / 4
    assert metrics.macro_f1(matrix) == pytest.approx((4 / 5 + 2 / 3) / 2)
    assert metrics.mean_absolute_error(matrix, np.array([1, 3, 5])) == 2 / 4


def test_an_unanswered_row_is_wrong_but_has_no_distance():
    matrix = confusion([0, 0, 1], [0, 2, 0], 2)
    assert matrix.tolist() == [[1, 0, 1], [1, 0, 0]]
    assert metrics.accuracy(matrix) == 1 / 3
    assert metrics.macro_f1(matrix) == (2 / 4 + 0) / 2
    assert metrics.mean_absolute_error(matrix, np.array([1, 5])) == 4 / 2


def test_calibration_error_weighs_each_bins_gap_by_its_rows():
    error = metrics.calibration_error(np.array([0.5, 0.5, 0.95, 1]), np.array([True, True, True, False]))
    assert error == pytest.approx(2 / 4 * (1 - 0.5) + 2 / 4 * (0.975 - 0.5))


def test_span_f1_pools_the_reviews():
    assert metrics.span_f1(np.array([[1, 2, 1], [1, 1, 4]])) == 2 * 2 / (3 + 5)


def test_the_interval_of_a_share_is_near_its_normal_approximation():
    score = bootstrap_mean(np.arange(400) % 2)
    assert (score.value, score.low, score.high) == pytest.approx((0.5, 0.5 - 1.96 / 40, 0.5 + 1.96 / 40), abs=0.01)


def test_copies_of_a_row_in_one_group_do_not_narrow_an_interval():
    truth, answers = np.random.default_rng(0).integers(3, size=(2, 40))
    copied = label_scores(truth.repeat(9), answers.repeat(9), 3, groups=np.arange(40).repeat(9))["accuracy"]
    once = label_scores(truth, answers, 3)["accuracy"]
    assert (copied.value, copied.low, copied.high) == pytest.approx((once.value, once.low, once.high))


def test_chance_is_beaten_by_right_answers_only():
    truth = np.arange(40) % 2
    assert beats_chance(truth, truth, 2)
    assert not beats_chance(truth, np.zeros(40, int), 2)
    assert not beats_chance(truth, np.arange(40) // 20, 2)


def test_the_correction_for_imbalance_is_the_weakest_that_scores_best():
    # Against a prior of 9 to 1, the rare label's rows get odds of 1 to 2 and the others 1 to 100.
    logits = np.log([[100, 1]] * 9 + [[2, 1]])
    temperature, offsets, summary = calibrate(logits, np.array([0] * 9 + [1]), np.array([90, 10]))
    weakest = min(tenths / 10 for tenths in range(11) if tenths / 10 * log(9) > log(2) / temperature)
    assert offsets == pytest.approx([0, weakest * log(9)], abs=1e-4)
    assert "macro-F1 from 47.4 to 100.0" in summary


def test_with_enough_rows_each_label_gets_its_own_offset_whatever_the_training_prior():
    generator = np.random.default_rng(0)
    truth = generator.choice(3, 6_000, p=[0.15, 0.05, 0.8])
    honest = 1.5 * (1.5 * np.eye(3)[truth] + generator.normal(size=(len(truth), 3))) + np.log([0.15, 0.05, 0.8])
    # As if the training rows had held far more of the first label, which no power of their prior can undo.
    logits = honest + np.array([2, 0, 0])
    temperature, offsets, _ = calibrate(logits, truth, np.array([80, 5, 80]))

    def f1(scores):
        return metrics.macro_f1(confusion(truth, scores.argmax(axis=1), 3))

    assert offsets[0] < offsets[2] < offsets[1]
    assert f1(logits / temperature + offsets) > f1(honest) > f1(logits)

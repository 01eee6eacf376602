import json
from math import log

import numpy as np
import pytest

from plaudit import DataError, describe_labels
from plaudit.text.describe import STRATEGIES, score_words

# Two labels of 4 reviews each. The first word is in 2 and 1 of them; the second in 0 and 2.
USES = np.array([[3.0, 0], [1, 2]])
REVIEWS_WITH = np.array([[2.0, 0], [1, 2]])
IDF = np.array([log(8 / 3), log(8 / 2)])
LABELS_WITH = np.array([2, 1])
ENTROPY = np.array([-(2 / 4) * log(2 / 4) - (1 / 4) * log(1 / 4), -(2 / 4) * log(2 / 4)])
# Smoothed, the words' rates are as 2.5 to 1.5 and 0.5 to 2.5.
SKEW = [log(2) + 5 / 8 * log(5 / 8) + 3 / 8 * log(3 / 8), log(2) + 1 / 6 * log(1 / 6) + 5 / 6 * log(5 / 6)]
BY_HAND = {
    "tf": USES,
    "tf-ilf": USES / LABELS_WITH,
    "tf-ile": USES / ENTROPY,
    "tfidf": USES * IDF,
    "tfidf-ilf": USES * IDF / LABELS_WITH,
    "tfidf-ile": USES * IDF / ENTROPY,
    "distinctive": np.array([[3 * IDF[0] * SKEW[0], 0], [0, 2 * IDF[1] * SKEW[1]]]),
}


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_scores_equal_the_equations_worked_by_hand(strategy):
    assert score_words(USES, REVIEWS_WITH, np.array([4, 4]), strategy) == pytest.approx(BY_HAND[strategy])


def test_a_word_of_zero_entropy_goes_first():
    texts = ["junk bad bad bad", "junk", "bad", "fine"]
    assert describe_labels(texts, [1, 1, 5, 5], "tfidf-ile")[1] == ["junk", "bad"]


def test_ties_go_alphabetically_and_a_label_may_have_fewer_words():
    described = describe_labels(["zip, lid, cap!", "fine", None], [10, 9, 9], k=2)
    assert list(described.items()) == [(9, ["fine"]), (10, ["cap", "lid"])]


@pytest.mark.parametrize("count", range(2, 9))
def test_a_word_that_all_labels_use_alike_describes_none(count):
    labels = [*range(count)] * 2
    assert describe_labels(["box"] * count + ["."] * count, labels) == {label: [] for label in range(count)}


@pytest.mark.parametrize(
    ("labels", "options", "message"),
    [
        ([1], {}, "2 texts and 1 labels"),
        ([1, float("nan")], {}, "Label 1 is nan"),
        ([None, 1], {}, "Label 0 is None"),
        ([1, 5], {"strategy": "best"}, "Choose one of: distinctive, tf"),
        ([1, 5], {"k": 0}, "1 or more"),
    ],
)
def test_mistakes_are_named(labels, options, message):
    with pytest.raises(DataError, match=message):
        describe_labels(["bad", "good"], labels, **options)


def test_the_command_prints_words_and_counts_dropped_rows(cli):
    table = b"text,stars\nthe lid leaks,1\nthe lid shines,5\n,5\n"
    finished = cli("describe", "-", stdin=table)
    assert finished.out == "1: leaks\n5: shines\n"
    assert "Dropped: 1 (no text)" in finished.err
    as_json = cli("describe", "-", "--json", "--strategy", "TF", "-k", 2, stdin=table)
    assert json.loads(as_json.out) == {"1": ["leaks", "lid"], "5": ["lid", "shines"]}


def test_a_label_cannot_steer_the_terminal(cli):
    finished = cli("describe", "-", "--rating-column", "mood", stdin=b"text,mood\nleaks,\x1b[31mlow\nshines,high\n")
    assert "\ufffd[31mlow: leaks" in finished.out


def test_one_label_alone_is_explained(cli):
    assert "No word sets 5 apart" in cli("describe", "-", stdin=b"text,stars\nthe lid shines,5\n").err


def test_a_column_of_ids_is_refused(cli):
    table = "text,id\n" + "".join(f"the lid shines,{number}\n" for number in range(200))
    finished = cli("describe", "-", "--rating-column", "id", stdin=table.encode())
    assert finished.status == 2
    assert "200 labels" in finished.err

"""The baselines' own arithmetic and the comparison of systems, against sums done by hand."""

from math import log

import numpy as np
import pytest
import torch
from torch import tensor

from plaudit.corpora.examples import Corpus, RatedReview
from plaudit.papers.comparison import paired_bootstrap
from plaudit.papers.lac_pos import svm, syntax
from plaudit.papers.lac_pos.baselines import Eam
from plaudit.papers.lac_pos.data import PRESETS
from plaudit.papers.lac_pos.network import Targets
from plaudit.papers.lgdsc.corpus import paper_filter
from plaudit.papers.lgdsc.darlm import Branches, differentiated_loss
from plaudit.papers.lgdsc.glimpse import DualViewTask
from plaudit.papers.lgdsc.presets import family_settings
from plaudit.papers.lgdsc.systems import DUAL_VIEW, LGDSC
from plaudit.papers.records import Predictions
from plaudit.settings import RATING_PRESETS, changed
from plaudit.text.tokens import tokenize


def test_darlms_loss_and_choice():
    branches = Branches(tensor([[[0.75, 0.25], [0.25, 0.75]]]).log(), tensor([[0.4, 0.6]]).log())
    entropy = -(0.75 * log(0.75) + 0.25 * log(0.25))
    choosing = 0.75 * log(0.4) + 0.25 * log(0.6)
    by_hand = -log(0.75) - 2.5 * 0.25**1.5 * log(0.25) + 0.7 * entropy - choosing / 2
    assert differentiated_loss(branches, tensor([[1.0, 0.0]])).item() == pytest.approx(by_hand)
    assert branches.chosen.exp()[0].tolist() == pytest.approx([0.25, 0.75])


def test_dual_view_measures_the_source_view_from_the_summary_view():
    divergence = DualViewTask.divergence(tensor([[0.5, 0.5]]).log(), tensor([[0.9, 0.1]]).log())
    assert divergence.item() == pytest.approx(0.9 * log(0.9 / 0.5) + 0.1 * log(0.1 / 0.5))


def test_at_the_papers_size_lgdsc_sums_its_title_loss_and_dual_view_takes_the_mean():
    settings = [
        changed(RATING_PRESETS["paper"], family_settings("paper").get(s.family, {})) for s in (LGDSC, DUAL_VIEW)
    ]
    assert [(each.title_weight, each.sum_title_loss) for each in settings] == [(0.8, True), (0.8, False)]


def test_eams_attention_halves_with_each_edge_and_ends_after_five():
    network = Eam(PRESETS["toy"], 9).eval()
    torch.nn.init.zeros_(network.query.weight)
    steps = tensor([[0, 1, 2, 5, 6]])
    targets = Targets(tensor([[4, 5, 6, 7, 8]]), steps >= 0, (steps == 0).long(), steps, steps)
    assert network(targets).attention[0].tolist() == pytest.approx([0, 16 / 25, 8 / 25, 1 / 25, 0])


def test_tree_distances_meet_our_tokens_by_offsets():
    text = "soup wasn't very hot"  # the parser has: soup ← was → n't, was → hot → very
    tree = [syntax.Node(*node) for node in [(0, 4, 1), (5, 8, 1), (8, 11, 1), (12, 16, 4), (17, 20, 1)]]
    assert syntax.tree_distances(tree, tokenize(text).spans, np.arange(4) == 0).tolist() == [0, 1, 3, 2]


def test_the_real_parser_makes_one_tree_of_two_sentences():
    pytest.importorskip("en_core_web_sm")
    (tree,) = syntax.parse(["The soup was cold. We left."])
    assert sum(node.head == place for place, node in enumerate(tree)) == 1
    assert tree[0].head == 1


def test_a_negation_flips_the_next_three_words():
    words = ["good", "isn't", "very", "good", "or", "good"]
    assert svm.word_scores(words, {"good": 2}).tolist() == [1, 0, 0, -1, 0, 1]


@pytest.mark.parametrize(
    ("text", "title", "is_kept"),
    [
        ("a " * 15, "b b b", True),  # each gains a period
        ("a " * 14 + "!", "b b b", False),
        ("a " * 799, "b b b", True),
        ("a " * 800, "b b b", False),
        ("a " * 20, "b b!", False),
        ("a " * 20, None, False),
    ],
)
def test_the_filters_limits(text, title, is_kept):
    corpus = paper_filter(Corpus([RatedReview(text, 5, title)]))
    assert (len(corpus.examples), corpus.dropped.total()) == (is_kept, not is_kept)


def wrong_on(count, rows=400, groups=None):
    return Predictions(truth=[0] * rows, answers=[1] * count + [0] * (rows - count), groups=groups)


def test_robustness_is_the_share_of_groups_wholly_right():
    scores = wrong_on(3, rows=8, groups=[0, 0, 1, 1, 2, 2, 3, 3]).scores()
    assert (scores["accuracy"], scores["robustness"]) == (5 / 8, 2 / 4)


def test_the_bootstrap_pairs_rows():
    assert paired_bootstrap([wrong_on(100)], [wrong_on(100)], "accuracy") == (0, 0, 0)
    margin = 1.96 * (0.1 * 0.9 / 400) ** 0.5  # the two differ on a tenth of the rows
    found = paired_bootstrap([wrong_on(100)], [wrong_on(140)], "accuracy")
    assert found == pytest.approx((0.1, 0.1 - margin, 0.1 + margin), abs=0.004)


def test_a_gain_on_one_seed_of_three_decides_nothing():
    found = paired_bootstrap([wrong_on(0), wrong_on(120), wrong_on(120)], [wrong_on(120)] * 3, "accuracy")
    assert (found.mean, found.low) == pytest.approx((0.1, 0))


def test_variants_of_one_sentence_are_drawn_together():
    groups = [row // 20 for row in range(400)]
    alone, together = (
        paired_bootstrap([wrong_on(100, groups=given)], [wrong_on(200, groups=given)], "accuracy")
        for given in (None, groups)
    )
    assert together.high - together.low > 3 * (alone.high - alone.low)

from math import exp, log

import pytest
import torch
from torch import nn, tensor

from plaudit.corpora.examples import RatedReview
from plaudit.networks.label_attention import (
    DualChannelAttention,
    LabelGuidedAttention,
    SelfAttention,
    label_channel_share,
)
from plaudit.networks.position import PENALTIES, gaussian_position, normalised_position
from plaudit.networks.rating import RatingNetwork
from plaudit.networks.recurrent import Bidirectional, ResidualEncoder, final_states
from plaudit.networks.title_decoder import mix_copy
from plaudit.settings import RATING_PRESETS, RatingSettings, changed
from plaudit.text.indexing import Indexer
from plaudit.text.vocabulary import Vocabulary
from plaudit.training.rating_task import RatingTask, inconsistency, ordinal_loss, title_loss
from plaudit.training.torch_graphs import as_tensors


@pytest.fixture(autouse=True)
def seeded_and_without_gradients():
    torch.manual_seed(0)
    with torch.no_grad():
        yield


def sigmoid(value):
    return 1 / (1 + exp(-value))


def test_a_label_is_the_mean_of_its_description_words():
    settings = RatingSettings(embedding_width=1, width=2, titles=False)
    network = RatingNetwork(settings, vocabulary_size=4, descriptions=tensor([[1, 2], [3, 0], [0, 0]]))
    network.reader.words.weight[:, 0] = tensor([9.0, 1, 2, 7])
    assert network.label_vectors().flatten().tolist() == [1.5, 7, 0]


@pytest.mark.parametrize("cell", [nn.GRU, nn.LSTM])
def test_the_dense_bidirectional_layer_equals_pytorchs_own_on_each_row_alone(cell):
    ours, theirs = Bidirectional(cell, 3, 10), cell(3, 5, batch_first=True, bidirectional=True)
    backwards = {f"{name}_reverse": weight for name, weight in ours.backwards.state_dict().items()}
    theirs.load_state_dict(ours.forwards.state_dict() | backwards)
    inputs, is_token = torch.randn(2, 7, 3), torch.arange(7) < tensor([[7], [4]])
    states, expected = ours(inputs, is_token), theirs(inputs[1:, :4])[0][0]
    torch.testing.assert_close(states[1, :4], expected)
    torch.testing.assert_close(final_states(states, is_token)[1], torch.cat([expected[3, :5], expected[0, 5:]]))


def test_the_encoder_mixes_its_layers_by_delta():
    encoder, inputs, is_token = ResidualEncoder(3, 4, 0.25), torch.randn(1, 5, 3), torch.ones(1, 5, dtype=bool)
    first = encoder.first(inputs, is_token)
    torch.testing.assert_close(encoder(inputs, is_token), 0.25 * encoder.second(first, is_token) + 0.75 * first)


def test_a_repeated_unknown_word_collects_both_attention_weights():
    generated, copied = 0.5 * tensor([[[0.5, 0.5]]]), 0.5 * tensor([[[0.1, 0.6, 0.3]]])
    probs = mix_copy(generated, copied, slots=tensor([[2, 0, 2]]))
    assert probs.flatten().tolist() == pytest.approx([0.25 + 0.30, 0.25, 0.05 + 0.15, 0, 0])


def test_the_title_loss_skips_padding_and_is_a_mean_or_a_sum():
    probs, targets = tensor([[[0.5, 0.5], [0.25, 0.75]], [[0.9, 0.1], [0.3, 0.7]]]), tensor([[0, 0], [1, 0]])
    is_step, total = tensor([[True, True], [True, False]]), -log(0.5 * 0.25 * 0.1)
    assert title_loss(probs, targets, is_step, per_word=True).item() == pytest.approx(total / 3)
    assert title_loss(probs, targets, is_step, per_word=False).item() == pytest.approx(total / 2)


def test_the_ordinal_loss_asks_above_or_below_at_each_gap():
    wanted = tensor([[1.0, 0, 0]])
    near, far = (ordinal_loss(tensor([probs]).log(), wanted).item() for probs in ([0.5, 0.4, 0.1], [0.5, 0.1, 0.4]))
    assert (near, far) == pytest.approx((-log(0.5 * 0.9), -log(0.5 * 0.6)))


def test_the_paper_presets_loss_is_the_mean_over_reviews_of_eq_39():
    sizes = {"embedding_width": 7, "width": 10, "attention_width": 5, "title_width": 3, "title_vocabulary": 8}
    settings, indexer = changed(RATING_PRESETS["paper"], sizes), Indexer(Vocabulary(["bad", "good", "lid"]))
    network = RatingNetwork(settings, 8, tensor([[5], [6]])).eval()
    reviews = [RatedReview("bad lid", 0, "Bad"), RatedReview("lid good good", 1, "Good lid"), RatedReview("lid", 1)]
    task = RatingTask(network, settings, indexer, [0, 1], reviews, [], reviews)

    def by_hand(row):
        batch, label = as_tensors(task.batch([row])), reviews[row].label
        states, is_token = network.encode(**batch["text"]), batch["text"]["is_token"]
        logits = network.rate(states, is_token)
        source = logits[0].softmax(0).tolist()
        if not reviews[row].title:
            return -0.2 * log(source[label])
        reading = network.read_title(states, is_token, logits, **batch["title"])
        summary = reading.logits[0].softmax(0).tolist()
        title = -sum(log(reading.word_probs[0, step, slot]) for step, slot in enumerate(batch["title_targets"][0]))
        divergence = sum(p * log(p / q) for p, q in zip(source, summary, strict=True))
        return 0.8 * title - 0.2 * log(source[label]) - 0.2 * log(summary[label]) + 0.2 * divergence

    assert task.loss(as_tensors(task.batch([0, 1, 2]))).item() == pytest.approx(sum(map(by_hand, range(3))) / 3, 1e-5)


def test_inconsistency_runs_from_the_source_view_to_the_summary_view():
    loss = inconsistency(tensor([[0.5, 0.5]]).log(), tensor([[0.9, 0.1]]).log())
    assert loss.item() == pytest.approx(0.5 * log(0.5 / 0.9) + 0.5 * log(0.5 / 0.1))


@pytest.mark.parametrize("softmax", [False, True])
def test_dlan_worked_by_hand(softmax):
    guided, own = LabelGuidedAttention(1, 1, softmax), SelfAttention(1, 1, label_count=2)
    dlan = DualChannelAttention([guided, own], width=1)
    guided.query.weight.fill_(1)
    own.score[0].weight.fill_(100)  # tanh gives each state's sign
    own.score[2].weight[:, 0] = tensor([log(3) / 2, 0])
    dlan.gates[:, 0] = tensor([0.1, -1])
    states, is_token = tensor([[[2.0], [-1], [50]]]), tensor([[True, True, False]])

    # ReLU makes the labels 1 and 0, so the scores of Eq. 23 are (2, -1) and (0, 0).
    by_guidance = [2 * sigmoid(3) - sigmoid(-3), 0.5] if softmax else [2 * 2 + 1, 0]
    by_self = [3 / 4 * 2 - 1 / 4, 0.5]
    fused = [
        (sigmoid(0.1 * a) * a + sigmoid(-b) * b) / (sigmoid(0.1 * a) + sigmoid(-b))
        for a, b in zip(by_guidance, by_self, strict=True)
    ]
    assert dlan(states, is_token, tensor([[1.0], [-4]])).item() == pytest.approx(sum(fused) / 2)


def test_the_gate_is_finite_where_both_sigmoids_underflow():
    assert label_channel_share(tensor(-500.0), tensor(-500.0)).item() == 0.5


def test_leaving_a_token_out_equals_pooling_again_without_its_weight(monkeypatch):
    dlan = DualChannelAttention([LabelGuidedAttention(3, 7, True), SelfAttention(7, 4, 2)], width=7)
    inputs = torch.randn(1, 5, 7), torch.ones(1, 5, dtype=bool), torch.randn(2, 3)
    weights, without = dlan.weights(*inputs), dlan.without_each_token(*inputs)
    monkeypatch.setattr(dlan, "weights", lambda *_: weights * tensor([1, 1, 1, 0, 1]))
    torch.testing.assert_close(without[:, 3], dlan(*inputs))


def test_position_distributions():
    distance, in_window = tensor([[1, 0, 1, 2, 3]]), tensor([[True, True, True, True, False]])
    assert normalised_position(distance, in_window)[0].tolist() == pytest.approx([3 / 12, 4 / 12, 3 / 12, 2 / 12, 0])
    bell = [exp(-1 / 8), 1, exp(-1 / 8), exp(-4 / 8), 0]
    assert gaussian_position(distance, in_window, sigma=2)[0].tolist() == pytest.approx([b / sum(bell) for b in bell])


@pytest.mark.parametrize(
    ("penalty", "by_hand"),
    [
        ("absolute", 0.3 + 0.3),
        ("kl", 0.5 * log(0.5 / 0.8) + 0.5 * log(0.5 / 0.2)),
        ("js", (0.8 * log(0.8 / 0.65) + 0.2 * log(0.2 / 0.35) + 0.5 * log(0.5 / 0.65) + 0.5 * log(0.5 / 0.35)) / 2),
    ],
)
def test_penalties_with_a_padded_token(penalty, by_hand):
    attention, position = tensor([[0.8, 0.2, 0]]), tensor([[0.5, 0.5, 0]])
    assert PENALTIES[penalty](attention, position).item() == pytest.approx(by_hand, abs=1e-6)

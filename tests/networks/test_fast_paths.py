"""What was rewritten for speed gives what PyTorch's own layers give."""

import pytest
import torch
from torch import nn

from plaudit.networks.dropout import Dropout
from plaudit.networks.lac import Lac
from plaudit.networks.recurrent import Bidirectional


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.mark.parametrize("lengths", [[7, 4, 1], [1], [3, 3]])
def test_the_gru_that_trains_has_the_states_and_gradients_of_the_one_that_runs(lengths):
    layer, is_token = Bidirectional(nn.GRU, 3, 10).double(), torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]
    inputs = torch.randn(*is_token.shape, 3, dtype=torch.double, requires_grad=True)
    slope = torch.randn(sum(lengths), 10, dtype=torch.double)

    def states_and_gradients(training):
        states = layer.train(training)(inputs, is_token)[is_token]
        return states, torch.autograd.grad(states, [inputs, *layer.parameters()], slope)

    torch.testing.assert_close(states_and_gradients(True), states_and_gradients(False))


def test_dropout_drops_its_share_and_keeps_the_mean():
    dropout, ones = Dropout(0.75), torch.ones(20_000)
    assert dropout(ones).unique().tolist() == [0, 4]
    assert dropout(ones).mean().item() == pytest.approx(1, abs=0.05)
    assert torch.equal(dropout.eval()(ones), ones)


def test_lacs_product_is_a_convolution_over_the_scaled_words():
    flags = dict.fromkeys(["own_lstm", "distance_embedding", "classifier_sees_target"], False)
    lac, words, kept = (
        Lac(input_width=4, width=4, filters=5, dropout=0, **flags),
        torch.randn(2, 6, 4),
        torch.rand(2, 6),
    )
    kernel = lac.trigrams.weight.view(5, 3, 4).mT
    expected = nn.functional.conv1d((words * kept[:, :, None]).mT, kernel, lac.trigrams.bias, padding=1).mT
    torch.testing.assert_close(lac._convolved(words, kept), expected)

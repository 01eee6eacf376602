"""LAC: LSTM, attention, CNN. With a position penalty in its loss it is LAC-Pos."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

from plaudit.networks.masking import masked_max, masked_mean, masked_softmax
from plaudit.networks.recurrent import Bidirectional
from plaudit.results import SENTIMENTS
from plaudit.text.targets import CONTEXT

_FARTHEST = 20
_ROLES = 3
_BILINEAR_SCALE = 0.25


class Polarity(NamedTuple):
    logits: Tensor  # (target, sentiment)
    attention: Tensor  # (target, token)


class Lac(nn.Module):
    def __init__(
        self,
        *,
        input_width: int,
        width: int,
        filters: int,
        dropout: float,
        own_lstm: bool,
        distance_embedding: bool,
        classifier_sees_target: bool,
        bilinear_attention: bool = False,
    ) -> None:
        """Without its own LSTM, the inputs are contextual states already and `input_width` equals `width`."""
        super().__init__()
        self.lstm = Bidirectional(nn.LSTM, input_width, width) if own_lstm else None
        self.is_bilinear = bilinear_attention
        self.place = None
        if bilinear_attention:
            self.query = nn.Linear(width, width, bias=False)
            # At first a word scores by its likeness to the target, which its neighbours' states have most.
            nn.init.eye_(self.query.weight)
        else:
            self.key = nn.Linear(width, width // 2, bias=False)
            self.query = nn.Linear(width, width // 2)
            self.place = nn.Embedding(_FARTHEST + _ROLES, width // 2) if distance_embedding else None
            self.score = nn.Linear(width // 2, 1, bias=False)
        self.trigrams = nn.Linear(3 * input_width, filters)
        self.dropout = nn.Dropout(dropout)
        self.sees_target = classifier_sees_target
        self.output = nn.Linear(filters + width * classifier_sees_target, len(SENTIMENTS))
        if self.place is not None:
            nn.init.normal_(self.place.weight, std=0.3)

    def forward(self, inputs: Tensor, in_window: Tensor, role: Tensor, distance: Tensor) -> Polarity:
        """inputs: (target, token, input width). The others are (target, token)."""
        states = inputs if self.lstm is None else self.lstm(inputs, in_window)
        target = masked_mean(states, role != CONTEXT)
        attention = masked_softmax(self._scores(states, target, role, distance), in_window)
        features = masked_max(
            self._convolved(inputs, attention / attention.amax(dim=1, keepdim=True)), in_window
        ).relu()
        if self.sees_target:
            features = torch.cat([features, target], dim=-1)
        return Polarity(self.output(self.dropout(features)), attention)

    def _scores(self, states: Tensor, target: Tensor, role: Tensor, distance: Tensor) -> Tensor:
        if self.is_bilinear:
            return _BILINEAR_SCALE * (states @ self.query(target)[:, :, None])[..., 0]
        energy = self.key(states) + self.query(target)[:, None]
        if self.place is not None:
            energy = energy + self.place(distance.clamp(max=_FARTHEST) + (role != CONTEXT) * (_FARTHEST + role))
        return self.score(torch.tanh(energy))[..., 0]

    def _convolved(self, inputs: Tensor, kept: Tensor) -> Tensor:
        """A convolution of width 3 over `inputs` scaled by `kept`, as one matrix product, which needs no plan.

        In training the scaling comes after the product, so that frozen inputs need no gradient.
        """
        if not self.training:
            # An exported graph is slow to take every third column, and with no gradient the scaling may come first.
            edge = torch.zeros_like(inputs[:, :1])
            padded = torch.cat([edge, scaled := inputs * kept[:, :, None], edge], dim=1)
            return self.trigrams(torch.cat([padded[:, :-2], scaled, padded[:, 2:]], dim=-1))
        parts = linear(inputs, self.trigrams.weight.view(-1, inputs.shape[-1])) * kept[:, :, None]
        edge = torch.zeros_like(parts[:, :1])
        padded = torch.cat([edge, parts, edge], dim=1)
        return padded[:, :-2, 0::3] + parts[:, :, 1::3] + padded[:, 2:, 2::3] + self.trigrams.bias

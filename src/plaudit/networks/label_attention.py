"""The dual-channel label-guided attention network, DLAN (Eqs. 23-33)."""

import torch
from torch import Tensor, nn
from torch.nn.functional import logsigmoid

from plaudit.networks.masking import masked_softmax


def label_channel_share(label_gate: Tensor, self_gate: Tensor) -> Tensor:
    """Eq. 30 from the gates' logits. As printed it is 0/0 when both sigmoids underflow."""
    # The floor keeps exported graphs finite: ONNX has no log-sigmoid, and takes the log of the sigmoid.
    return torch.sigmoid(logsigmoid(label_gate).clamp(min=-80) - logsigmoid(self_gate).clamp(min=-80))


class LabelGuidedAttention(nn.Module):
    """Eqs. 23-24."""

    def __init__(self, embedding_width: int, width: int, softmax: bool) -> None:
        super().__init__()
        # Eq. 24 prints W_q as d_e x d_e, but Eq. 23 multiplies its output by states of width d_u.
        self.query = nn.Linear(embedding_width, width, bias=False)
        self.softmax = softmax

    def forward(self, states: Tensor, is_token: Tensor, labels: Tensor) -> Tensor:
        scores = (states @ self.query(labels).relu().T).transpose(1, 2)
        return masked_softmax(scores, is_token[:, None, :]) if self.softmax else scores * is_token[:, None, :]


class SelfAttention(nn.Module):
    """Eq. 26."""

    def __init__(self, width: int, attention_width: int, label_count: int) -> None:
        super().__init__()
        self.score = nn.Sequential(
            nn.Linear(width, attention_width, bias=False),
            nn.Tanh(),
            nn.Linear(attention_width, label_count, bias=False),
        )

    def forward(self, states: Tensor, is_token: Tensor, labels: Tensor) -> Tensor:
        return masked_softmax(self.score(states).transpose(1, 2), is_token[:, None, :])


class DualChannelAttention(nn.Module):
    """Pools a text once per label in each channel, fuses the channels, and averages over labels.

    states: (batch, token, width). is_token: (batch, token). labels: (label, embedding width), from Eq. 9.
    """

    def __init__(self, channels: list[nn.Module], width: int) -> None:
        super().__init__()
        self.channels = nn.ModuleList(channels)
        self.gates = nn.Parameter(torch.randn(2, width) * width**-0.5) if len(channels) == 2 else None

    def weights(self, states: Tensor, is_token: Tensor, labels: Tensor) -> Tensor:
        """Returns (batch, channel, label, token)."""
        return torch.stack([channel(states, is_token, labels) for channel in self.channels], dim=1)

    def forward(self, states: Tensor, is_token: Tensor, labels: Tensor) -> Tensor:
        """Returns (batch, width)."""
        weights = self.weights(states, is_token, labels)
        shares = self._shares(weights, states, leave_out=False)
        # Eqs. 25, 27, 32 and 33 are all linear in the states, so one weighted sum does them all.
        return ((shares * weights).sum(dim=1).mean(dim=1, keepdim=True) @ states)[:, 0]

    def without_each_token(self, states: Tensor, is_token: Tensor, labels: Tensor) -> Tensor:
        """`forward` with each token in turn left out of the sums of Eqs. 25 and 27. Returns (batch, token, width)."""
        weights = self.weights(states, is_token, labels)
        shares = self._shares(weights, states, leave_out=True).flatten(1, 2)
        flat = weights.flatten(1, 2)
        own = (shares * flat).sum(dim=1)[:, :, None] * states
        return (shares.transpose(1, 2) @ (flat @ states) - own) / labels.shape[0]

    def _shares(self, weights: Tensor, states: Tensor, leave_out: bool) -> Tensor:
        """Eqs. 28-31, in a shape that broadcasts to `weights`."""
        if self.gates is None:
            return torch.ones_like(weights)
        parts = weights * (states @ self.gates.T).transpose(1, 2)[:, :, None, :]
        gates = parts.sum(dim=-1, keepdim=True)
        if leave_out:
            gates = gates - parts
        share = label_channel_share(gates[:, 0], gates[:, 1])
        return torch.stack([share, 1 - share], dim=1)

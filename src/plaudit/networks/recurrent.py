"""Bidirectional recurrent layers, and LGDSC's residual encoder."""

import torch
from torch import Tensor, nn

from plaudit.networks.masking import take_tokens


class Bidirectional(nn.Module):
    """A BiGRU or BiLSTM on dense tensors: twice as fast on a CPU as packed sequences, and as exact."""

    def __init__(self, cell: type[nn.GRU] | type[nn.LSTM], input_width: int, width: int) -> None:
        super().__init__()
        self.forwards = cell(input_width, width // 2, batch_first=True)
        self.backwards = cell(input_width, width // 2, batch_first=True)

    def forward(self, inputs: Tensor, is_token: Tensor) -> Tensor:
        """inputs: (batch, token, input width). Returns (batch, token, width), arbitrary on padding."""
        batch, tokens = is_token.shape
        position = torch.arange(tokens, device=inputs.device)
        # Each row is reversed within its own length, so padding comes last in both directions.
        mirror = torch.where(is_token, is_token.long().sum(dim=1, keepdim=True) - 1 - position, position)
        mirror = mirror + torch.arange(batch, device=inputs.device)[:, None] * tokens
        backwards = take_tokens(self.backwards(take_tokens(inputs, mirror))[0], mirror)
        return torch.cat([self.forwards(inputs)[0], backwards], dim=-1)


class ResidualEncoder(nn.Module):
    """Two BiGRUs, mixed (Eqs. 10-14)."""

    def __init__(self, input_width: int, width: int, residual_share: float) -> None:
        super().__init__()
        self.first = Bidirectional(nn.GRU, input_width, width)
        self.second = Bidirectional(nn.GRU, width, width)
        self.residual_share = residual_share

    def forward(self, embedded: Tensor, is_token: Tensor) -> Tensor:
        shallow = self.first(embedded, is_token)
        return self.residual_share * self.second(shallow, is_token) + (1 - self.residual_share) * shallow


def final_states(states: Tensor, is_token: Tensor) -> Tensor:
    """Join each direction's last state. states: (batch, token, width). Returns (batch, width)."""
    batch, tokens, width = states.shape
    last = torch.arange(batch, device=states.device) * tokens + is_token.long().sum(dim=1) - 1
    return torch.cat([take_tokens(states, last[:, None])[:, 0, : width // 2], states[:, 0, width // 2 :]], dim=-1)

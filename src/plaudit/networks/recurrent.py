"""Bidirectional recurrent layers, and LGDSC's residual encoder."""

import torch
from torch import Tensor, nn

from plaudit.networks.gru_steps import GruSteps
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
        first = torch.arange(batch, device=inputs.device)[:, None] * tokens
        mirror = _mirrored(is_token) + first
        on_plain_cpu = inputs.is_cpu and not torch.is_autocast_enabled("cpu")
        if self.training and isinstance(self.forwards, nn.GRU) and on_plain_cpu:
            forwards, backwards = self._in_step(take_tokens(inputs, torch.cat([position + first, mirror]).T))
        else:
            backwards = self.backwards(take_tokens(inputs, mirror))[0]
            forwards = self.forwards(inputs)[0]
        return torch.cat([forwards, take_tokens(backwards, mirror)], dim=-1)

    def by_step(self, inputs: Tensor, mirror: Tensor) -> Tensor:
        """inputs: (token, batch, input width). mirror: (token, batch) flat positions. Returns (token, batch, width)."""
        forwards = self.forwards(inputs.transpose(0, 1))[0].transpose(0, 1)
        backwards = self.backwards(take_tokens(inputs, mirror).transpose(0, 1))[0].transpose(0, 1)
        return torch.cat([forwards, take_tokens(backwards, mirror)], dim=-1)

    def _in_step(self, both: Tensor) -> Tensor:
        """both: (token, direction and batch, input width). Returns (direction, batch, token, half the width)."""
        weights = map(torch.stack, zip(self.forwards.parameters(), self.backwards.parameters(), strict=True))
        return GruSteps.apply(both.unflatten(1, (2, -1)).mT, *weights).permute(1, 3, 0, 2)


class ResidualEncoder(nn.Module):
    """Two BiGRUs, mixed (Eqs. 10-14)."""

    def __init__(self, input_width: int, width: int, residual_share: float) -> None:
        super().__init__()
        self.first = Bidirectional(nn.GRU, input_width, width)
        self.second = Bidirectional(nn.GRU, width, width)
        self.residual_share = residual_share

    def forward(self, embedded: Tensor, is_token: Tensor) -> Tensor:
        if not self.training:
            return self._by_step(embedded, is_token)
        shallow = self.first(embedded, is_token)
        return self.residual_share * self.second(shallow, is_token) + (1 - self.residual_share) * shallow

    def _by_step(self, embedded: Tensor, is_token: Tensor) -> Tensor:
        """The same with tokens first throughout, as ONNX's GRU has them, which spares an exported graph six copies."""
        batch = is_token.shape[0]
        mirror = _mirrored(is_token).T * batch + torch.arange(batch, device=is_token.device)
        shallow = self.first.by_step(embedded.transpose(0, 1), mirror)
        deep = self.second.by_step(shallow, mirror)
        return (self.residual_share * deep + (1 - self.residual_share) * shallow).transpose(0, 1)


def _mirrored(is_token: Tensor) -> Tensor:
    """Each row's positions, reversed within its own length, so that padding comes last in both directions."""
    position = torch.arange(is_token.shape[1], device=is_token.device)
    return torch.where(is_token, is_token.long().sum(dim=1, keepdim=True) - 1 - position, position)


def final_states(states: Tensor, is_token: Tensor) -> Tensor:
    """Join each direction's last state. states: (batch, token, width). Returns (batch, width)."""
    batch, tokens, width = states.shape
    last = torch.arange(batch, device=states.device) * tokens + is_token.long().sum(dim=1) - 1
    return torch.cat([take_tokens(states, last[:, None])[:, 0, : width // 2], states[:, 0, width // 2 :]], dim=-1)

"""The pointer-generator that writes titles (Eqs. 15-21)."""

import torch
from torch import Tensor, nn

from plaudit.networks.masking import masked_softmax


def mix_copy(generated: Tensor, copied: Tensor, slots: Tensor) -> Tensor:
    """Eqs. 19 and 21, over the vocabulary extended by one slot for each of the review's tokens.

    generated: (batch, step, vocabulary), already scaled by p_gen. copied: (batch, step, token), by 1 - p_gen.
    slots: (batch, token). Returns (batch, step, vocabulary + token).
    """
    extended = torch.cat([generated, torch.zeros_like(copied)], dim=-1)
    return extended.scatter_add(2, slots[:, None, :].expand_as(copied), copied)


class TitleDecoder(nn.Module):
    def __init__(
        self, *, embedding_width: int, width: int, attention_width: int, output_width: int, vocabulary_size: int
    ) -> None:
        super().__init__()
        self.gru = nn.GRU(embedding_width, width, batch_first=True)
        self.key = nn.Linear(width, attention_width, bias=False)
        self.query = nn.Linear(width, attention_width)
        self.score = nn.Linear(attention_width, 1, bias=False)
        self.output = nn.Sequential(nn.Linear(2 * width, output_width), nn.Linear(output_width, vocabulary_size))
        self.switch = nn.Linear(2 * width + embedding_width, 1)

    def advance(self, previous: Tensor, state: Tensor) -> Tensor:
        """Eq. 15. previous: (batch, step, embedding width). state: (batch, width). Returns (batch, step, width)."""
        return self.gru(previous, state[None].contiguous())[0]

    def attend(self, decoded: Tensor, keys: Tensor, is_token: Tensor) -> Tensor:
        """Eqs. 16-17. keys: `self.key` of the review's states. Returns (batch, step, token)."""
        scores = self.score(torch.tanh(keys[:, None] + self.query(decoded)[:, :, None]))[..., 0]
        return masked_softmax(scores, is_token[:, None, :])

    def forward(
        self, previous: Tensor, decoded: Tensor, states: Tensor, keys: Tensor, is_token: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The two halves of Eq. 19, for `mix_copy`. The step axis may as well hold a search's beams."""
        attention = self.attend(decoded, keys, is_token)
        features = torch.cat([decoded, attention @ states], dim=-1)
        generates = torch.sigmoid(self.switch(torch.cat([features, previous], dim=-1)))
        return generates * self.output(features).softmax(dim=-1), (1 - generates) * attention

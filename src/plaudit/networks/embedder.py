"""The statement encoder: a small BERT whose mean state is a statement's vector."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, normalize, scaled_dot_product_attention

NORM_EPSILON = 1e-12


class Layer(nn.Module):
    def __init__(self, width: int, inner_width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query_key_value = nn.Linear(width, 3 * width)
        self.mix = nn.Linear(width, width)
        self.attention_norm = nn.LayerNorm(width, NORM_EPSILON)
        self.widen = nn.Linear(width, inner_width)
        self.narrow = nn.Linear(inner_width, width)
        self.output_norm = nn.LayerNorm(width, NORM_EPSILON)

    def forward(self, states: Tensor, blocks: Sequence[tuple[int, int]]) -> Tensor:
        """states: (piece, width), text after text. Each block is a number of texts, and the length of them all."""
        parts = self.query_key_value(states).split([texts * length for texts, length in blocks])
        attended = [
            scaled_dot_product_attention(*part.view(texts, length, 3, self.heads, -1).permute(2, 0, 3, 1, 4))
            .transpose(1, 2)
            .reshape(texts * length, -1)
            for part, (texts, length) in zip(parts, blocks, strict=True)
        ]
        states = self.attention_norm(states + self.mix(torch.cat(attended)))
        return self.output_norm(states + self.narrow(gelu(self.widen(states))))


class Embedder(nn.Module):
    """It never pads: statements are short and unequal, so padding would be half the work."""

    def __init__(self, *, pieces: int, positions: int, width: int, inner_width: int, heads: int, layers: int) -> None:
        super().__init__()
        self.pieces = nn.Embedding(pieces, width)
        self.positions = nn.Embedding(positions, width)
        self.norm = nn.LayerNorm(width, NORM_EPSILON)
        self.layers = nn.ModuleList(Layer(width, inner_width, heads) for _ in range(layers))

    def forward(self, texts: Sequence[Sequence[int]]) -> Tensor:
        """texts: each one's piece numbers. Returns (text, width) unit vectors."""
        device = self.pieces.weight.device
        lengths, order = torch.tensor([len(text) for text in texts]).sort(stable=True)
        distinct, counts = lengths.unique_consecutive(return_counts=True)
        blocks = list(zip(counts.tolist(), distinct.tolist(), strict=True))
        ordered = [texts[row] for row in order.tolist()]
        ids = torch.tensor([piece for text in ordered for piece in text], device=device)
        places = torch.tensor([place for text in ordered for place in range(len(text))], device=device)
        states = self.norm(self.pieces(ids) + self.positions(places))
        for layer in self.layers:
            states = layer(states, blocks)
        parts = states.split([count * length for count, length in blocks])
        means = [part.view(*block, -1).mean(dim=1) for part, block in zip(parts, blocks, strict=True)]
        return normalize(torch.cat(means)[order.argsort()], dim=-1)

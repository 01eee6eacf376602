"""The statement encoder: a small BERT whose mean state is a statement's vector."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, normalize

NORM_EPSILON = 1e-12
_ROW_LENGTH, _ROWS_A_STEP = 32, 2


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

    def forward(self, states: Tensor, bias: Tensor) -> Tensor:
        """states: (row, piece, width). `bias` is added to the attention scores, (row, head, piece, piece)."""
        query, key, value = self.query_key_value(states).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        # Written out, since the fused kernel's backward pass is slow on rows this short.
        scores = (query * query.shape[-1] ** -0.5) @ key.mT + bias.to(query.dtype)
        attended = (scores.softmax(dim=-1) @ value).transpose(1, 2).flatten(2)
        states = self.attention_norm(states + self.mix(attended))
        return self.output_norm(states + self.narrow(gelu(self.widen(states))))


class Embedder(nn.Module):
    """Several texts share a row, each seeing only itself: padding such short texts would be half the work."""

    def __init__(self, *, pieces: int, positions: int, width: int, inner_width: int, heads: int, layers: int) -> None:
        super().__init__()
        self.pieces = nn.Embedding(pieces, width)
        self.positions = nn.Embedding(positions, width)
        self.norm = nn.LayerNorm(width, NORM_EPSILON)
        self.layers = nn.ModuleList(Layer(width, inner_width, heads) for _ in range(layers))

    def forward(self, texts: Sequence[Sequence[int]]) -> Tensor:
        """texts: each one's piece numbers. Returns (text, width) unit vectors."""
        states, owners = self.read(texts)
        sums = states.new_zeros(len(texts) + 1, states.shape[-1]).index_add(0, owners, states)
        return normalize(sums[:-1], dim=-1)

    def read(self, texts: Sequence[Sequence[int]]) -> tuple[Tensor, Tensor]:
        """(piece, width) states, and the number of each one's text. Padding has the number after the last."""
        ids, places, owners = torch.tensor(_packed(texts), device=self.pieces.weight.device).unbind(dim=-1)
        states, bias = self.norm(self.pieces(ids) + self.positions(places)), self.attention_bias(owners)
        for layer in self.layers:
            states = layer(states, bias)
        return states.flatten(0, 1).float(), owners.flatten()

    def attention_bias(self, owners: Tensor) -> Tensor:
        return torch.where(owners[:, None, :, None] == owners[:, None, None, :], 0.0, -1e4)


def _packed(texts: Sequence[Sequence[int]]) -> list[list[tuple[int, int, int]]]:
    """Rows of each piece's number, place and text. Few shapes occur, since CPU kernels are compiled for each."""
    length = _ROW_LENGTH * math.ceil(max(map(len, texts)) / _ROW_LENGTH)
    rows: list[list[tuple[int, int, int]]] = []
    for owner in sorted(range(len(texts)), key=lambda owner: -len(texts[owner])):
        row = next((row for row in rows if len(row) + len(texts[owner]) <= length), None)
        if row is None:
            rows.append(row := [])
        row += [(piece, place, owner) for place, piece in enumerate(texts[owner])]
    rows += [[] for _ in range(-len(rows) % _ROWS_A_STEP)]
    return [row + [(0, 0, len(texts))] * (length - len(row)) for row in rows]

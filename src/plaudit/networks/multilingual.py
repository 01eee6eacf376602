"""The multilingual networks: one frozen trunk, and on it a tuned top for reviews and another for statements."""

from copy import deepcopy

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, scaled_dot_product_attention

from plaudit.networks.embedder import NORM_EPSILON, Layer


class Trunk(nn.Module):
    """A whole pretrained BERT, of which the first `frozen` layers are run. The others are where tops start from."""

    def __init__(
        self, *, pieces: int, positions: int, width: int, inner_width: int, heads: int, layers: int, frozen: int
    ) -> None:
        super().__init__()
        self.frozen = frozen
        self.pieces = nn.Embedding(pieces, width, _weight=torch.zeros(pieces, width))
        self.positions = nn.Embedding(positions, width)
        self.norm = nn.LayerNorm(width, NORM_EPSILON)
        self.layers = nn.ModuleList(Layer(width, inner_width, heads) for _ in range(layers))

    @torch.no_grad()
    def forward(self, ids: Tensor, places: Tensor, owners: Tensor) -> Tensor:
        """Each is (row, piece). Several texts share a row, and `owners` says whose each piece is."""
        states, is_own = self.norm(self.pieces(ids) + self.positions(places)), _is_own(owners)
        for layer in self.layers[: self.frozen].children():
            assert isinstance(layer, Layer)
            states = _fused(layer, states, is_own)
        return states


class Top(nn.Module):
    def __init__(self, trunk: Trunk, layers: int, columns: int) -> None:
        super().__init__()
        self.layers = deepcopy(trunk.layers[trunk.frozen : trunk.frozen + layers])
        self.head = nn.Linear(trunk.pieces.embedding_dim, columns)

    def forward(self, states: Tensor, owners: Tensor) -> Tensor:
        """Returns (row, piece, column)."""
        bias = torch.where(_is_own(owners), 0.0, -1e4)
        for layer in self.layers:
            states = layer(states, bias)
        outputs: Tensor = self.head(states)
        return outputs.float()


def _is_own(owners: Tensor) -> Tensor:
    return owners[:, None, :, None] == owners[:, None, None, :]


def _fused(layer: Layer, states: Tensor, is_own: Tensor) -> Tensor:
    """What `layer` computes, by the kernel that is quicker where no gradient is wanted."""
    query, key, value = layer.query_key_value(states).unflatten(-1, (3, layer.heads, -1)).permute(2, 0, 3, 1, 4)
    attended = scaled_dot_product_attention(query, key, value, is_own).transpose(1, 2).flatten(2)
    states = layer.attention_norm(layer.mix(attended).add_(states))
    outputs: Tensor = layer.output_norm(layer.narrow(gelu(layer.widen(states))).add_(states))
    return outputs

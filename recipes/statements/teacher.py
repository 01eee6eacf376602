"""The large encoder that both teachers start from. It is too slow to ship, but learns more from the same labels."""

import torch
from torch import Tensor

from plaudit.networks.embedder import Embedder
from plaudit.text.statement_pieces import StatementPieces
from plaudit.training.embedder import Embedding, layer_weights
from plaudit.training.encoders import fetch_encoder

TEACHER = "sentence-transformers/all-mpnet-base-v2"

_LAYER = {
    "mix": "attention.attn.o",
    "attention_norm": "attention.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "output_norm": "output.LayerNorm",
}
_FIRST_POSITION = 2
LONGEST = 128  # pieces


class _MPNet(Embedder):
    """A BERT whose attention also weighs the distance between two pieces."""

    by_distance: Tensor

    def attention_bias(self, owners: Tensor) -> Tensor:
        length = owners.shape[1]
        return super().attention_bias(owners) + self.by_distance[:, :, :length, :length]


def untuned_teacher() -> Embedding:
    encoder = fetch_encoder(TEACHER)
    config, theirs = encoder.transformer.config, encoder.transformer.state_dict()
    network = _MPNet(
        pieces=config.vocab_size,
        positions=LONGEST,
        width=config.hidden_size,
        inner_width=config.intermediate_size,
        heads=config.num_attention_heads,
        layers=config.num_hidden_layers,
    )
    places = theirs["embeddings.position_embeddings.weight"][_FIRST_POSITION:][:LONGEST]
    roles = [f"attention.attn.{role}" for role in "qkv"]
    network.load_state_dict({"positions.weight": places, **layer_weights(theirs, len(network.layers), _LAYER, roles)})
    network.by_distance = encoder.transformer.encoder.compute_position_bias(torch.zeros(1, LONGEST)).detach()
    return Embedding(network, StatementPieces(encoder.pieces.tokenizer_json))

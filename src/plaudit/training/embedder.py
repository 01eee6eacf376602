"""A statement encoder: started from a Hugging Face BERT, and written into a model folder with its bank of names."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from plaudit.networks.embedder import Embedder
from plaudit.runtime.encoder import StatementEncoder
from plaudit.runtime.folder import EMBED_TOKENIZER, ISSUE_NAME_VECTORS, ISSUE_NAMES
from plaudit.text.statement_pieces import MOST_PIECES, StatementPieces
from plaudit.training.embedder_export import export_embedder
from plaudit.training.encoders import fetch_encoder

_BERT_LAYER = {
    "mix": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "output_norm": "output.LayerNorm",
}


@dataclass
class Embedding:
    """`names` are those that an issue may be given, and `verdicts` are complaints that name nothing to fix."""

    network: Embedder
    pieces: StatementPieces
    names: Sequence[str] = ()
    verdicts: Sequence[str] = ()

    def write(self, folder: Path) -> None:
        export_embedder(self.network, folder)
        (folder / EMBED_TOKENIZER).write_text(self.pieces.tokenizer_json, "utf-8")
        (folder / ISSUE_NAMES).write_text(json.dumps(list(self.names), separators=(",", ":")))
        encoder = StatementEncoder(folder)
        vectors = np.vstack([encoder.embed(self.verdicts).sum(axis=0), encoder.embed(self.names)])
        largest = np.abs(vectors).max(axis=1, keepdims=True).clip(min=1e-6)
        np.save(folder / ISSUE_NAME_VECTORS, (127 * vectors / largest).round().astype(np.int8))


def from_bert(name: str) -> Embedding:
    encoder = fetch_encoder(name)
    config, bert = encoder.transformer.config, encoder.transformer.state_dict()
    network = Embedder(
        pieces=config.vocab_size,
        positions=MOST_PIECES,
        width=config.hidden_size,
        inner_width=config.intermediate_size,
        heads=config.num_attention_heads,
        layers=config.num_hidden_layers,
    )
    places = bert["embeddings.position_embeddings.weight"][:MOST_PIECES]
    places = places + bert["embeddings.token_type_embeddings.weight"][0]
    roles = [f"attention.self.{role}" for role in ("query", "key", "value")]
    network.load_state_dict(
        {"positions.weight": places, **layer_weights(bert, len(network.layers), _BERT_LAYER, roles)}
    )
    return Embedding(network, StatementPieces(encoder.pieces.tokenizer_json))


def layer_weights(
    source: Mapping[str, torch.Tensor], layers: int, names: Mapping[str, str], roles: Sequence[str]
) -> dict[str, torch.Tensor]:
    """An `Embedder`'s weights but for its positions. `roles` are the source's query, key and value."""
    weights = {"pieces.weight": source["embeddings.word_embeddings.weight"]}
    for part in ("weight", "bias"):
        weights[f"norm.{part}"] = source[f"embeddings.LayerNorm.{part}"]
        for number in range(layers):
            ours, theirs = f"layers.{number}", f"encoder.layer.{number}"
            weights |= {f"{ours}.{a}.{part}": source[f"{theirs}.{b}.{part}"] for a, b in names.items()}
            weights[f"{ours}.query_key_value.{part}"] = torch.cat([source[f"{theirs}.{role}.{part}"] for role in roles])
    return weights

"""The pretrained encoder's weights, under the names and in the forms that the trunk's graph takes."""

import json
from pathlib import Path

import numpy as np

# Processors without VNNI add pairs of products in 16 bits, which weights of seven bits cannot overflow.
_LARGEST_WEIGHT = 63
_TABLE = "embeddings.word_embeddings.weight"
_PARTS = {
    "query_key_value": [f"attention.self.{role}" for role in ("query", "key", "value")],
    "mix": ["attention.output.dense"],
    "attention_norm": ["attention.output.LayerNorm"],
    "widen": ["intermediate.dense"],
    "narrow": ["output.dense"],
    "output_norm": ["output.LayerNorm"],
}


def trunk_weights(path: Path, layers: int) -> dict[str, np.ndarray]:
    """All but the table of pieces, as `networks.multilingual.Trunk` names them."""
    from safetensors import safe_open

    with safe_open(path, "numpy") as file:
        get = file.get_tensor
        places, kinds = (get(f"embeddings.{table}_embeddings.weight") for table in ("position", "token_type"))
        weights = {"positions.weight": places + kinds[0]}
        for end in ("weight", "bias"):
            weights[f"norm.{end}"] = get(f"embeddings.LayerNorm.{end}")
            for layer in range(layers):
                for ours, theirs in _PARTS.items():
                    parts = [get(f"encoder.layer.{layer}.{part}.{end}") for part in theirs]
                    weights[f"layers.{layer}.{ours}.{end}"] = np.concatenate(parts)
    return weights


def quantised(weights: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Each layer's matrices as int8, transposed, with a scale for each output."""
    small = dict(weights)
    for name, weight in weights.items():
        if name.startswith("layers.") and weight.ndim == 2:
            small[f"{name}.scale"] = scales = (np.abs(weight).max(axis=1) / _LARGEST_WEIGHT).clip(min=1e-8)
            small[name] = np.ascontiguousarray((weight / scales[:, None]).round().astype(np.int8).T)
    return small


class PieceTable:
    """The pieces' vectors stay on disk. They are 384 MB, and mapping the file would come to count most of that."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with path.open("rb") as file:
            entry = json.loads(file.read(int.from_bytes(file.read(8), "little")))[_TABLE]
            self._origin = file.tell() + entry["data_offsets"][0]
        self.count, self.width = entry["shape"]

    def rows(self, ids: np.ndarray) -> np.ndarray:
        distinct, places = np.unique(ids, return_inverse=True)
        rows = np.empty((len(distinct), self.width), np.float32)
        with self._path.open("rb", buffering=0) as file:
            for number, row in zip(distinct.tolist(), rows, strict=True):
                file.seek(self._origin + number * row.nbytes)
                file.readinto(row)
        return rows[places.reshape(ids.shape)]

"""The multilingual model: its trunk from the pretrained files, and its folder."""

import json
from pathlib import Path

import numpy as np
import torch
from onnx import TensorProto, helper

from plaudit.networks.embedder import Layer
from plaudit.networks.multilingual import Top, Trunk
from plaudit.runtime.folder import MANIFEST, file_digest
from plaudit.runtime.multilingual.folder import PRETRAINED_WEIGHTS, MultilingualManifest
from plaudit.runtime.multilingual.pretrained import PieceTable, trunk_weights
from plaudit.support.atomic import replacing
from plaudit.training.embedder_export import Graph
from plaudit.training.export import OPSET, stored_tensor
from plaudit.training.saving import CARD
from plaudit.training.weights import locate_weights, write_tensors


def open_trunk(weights: Path, *, heads: int, layers: int, frozen: int) -> Trunk:
    table, state = PieceTable(weights), trunk_weights(weights, layers)
    state["pieces.weight"] = table.rows(np.arange(table.count))
    trunk = Trunk(
        pieces=table.count,
        positions=len(state["positions.weight"]),
        width=table.width,
        inner_width=len(state["layers.0.widen.bias"]),
        heads=heads,
        layers=layers,
        frozen=frozen,
    )
    trunk.load_state_dict({name: torch.from_numpy(weight) for name, weight in state.items()}, assign=True)
    return trunk


def save_multilingual(
    trunk: Trunk, tops: dict[str, Top], manifest: MultilingualManifest, card: str, path: Path
) -> None:
    """`tops` are "read" and "embed". The trunk's graph is written without its weights."""
    with replacing(path) as draft:
        draft.mkdir()
        for part in (trunk.positions, trunk.norm, trunk.layers):
            part.float()
        graph = _Layers(trunk)
        places = graph.node("Gather", graph.weight(trunk.positions.weight), "places")
        states = graph.norm(trunk.norm, graph.node("Add", "states", places))
        graph.write(graph.through(trunk.layers[: trunk.frozen], states), draft / "trunk.onnx", keeps_weights=False)
        for name, top in tops.items():
            graph = _Layers(top)
            graph.write(graph.linear(top.head, graph.through(top.layers, "states")), draft / f"{name}.onnx")
        files = {file.name: file_digest(file) for file in sorted(draft.iterdir())}
        stored = manifest.model_copy(update={"files": files}).model_dump()
        (draft / MANIFEST).write_text(json.dumps(stored, indent=1) + "\n", "utf-8")
        (draft / CARD).write_text(card, "utf-8")


class _Layers(Graph):
    def through(self, layers: torch.nn.Module, states: str) -> str:
        for layer in layers.children():
            assert isinstance(layer, Layer)
            states = self.layer(layer, states)
        return states

    def write(self, output: str, path: Path, *, keeps_weights: bool = True) -> None:
        write_tensors(self._weights, weights := path.with_suffix(".safetensors"))
        stored, home = locate_weights(weights), weights.name if keeps_weights else PRETRAINED_WEIGHTS
        inputs = [helper.make_tensor_value_info("states", TensorProto.FLOAT, ["texts", "pieces", "width"])]
        if not keeps_weights:
            weights.unlink()
            inputs.append(helper.make_tensor_value_info("places", TensorProto.INT64, ["pieces"]))
        graph = helper.make_graph(
            self._nodes,
            path.stem,
            inputs,
            [helper.make_tensor_value_info(output, TensorProto.FLOAT, ["texts", "pieces", "columns"])],
            [*self._constants, *(stored_tensor(name, home, stored[name]) for name in self._weights)],
        )
        sets = [helper.make_opsetid("", OPSET), helper.make_opsetid("com.microsoft", 1)]
        path.write_bytes(helper.make_model(graph, opset_imports=sets, ir_version=8).SerializeToString())

"""The statement encoder as an int8 ONNX graph. It is written node by node, since no exporter quantises by row."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from plaudit.networks.embedder import NORM_EPSILON, Embedder, Layer
from plaudit.runtime.folder import EMBED_GRAPH, EMBED_WEIGHTS
from plaudit.training.export import OPSET, stored_tensor
from plaudit.training.weights import SCALE, locate_weights, write_tensors

_RUNTIME = "com.microsoft"
# Processors without VNNI add pairs of products in 16 bits, which weights of seven bits cannot overflow.
_LARGEST_WEIGHT, _LARGEST_ENTRY = 63, 127


def export_embedder(network: Embedder, folder: Path) -> None:
    graph = Graph(network)
    pieces = graph.node("Mul", *(graph.rows(part, "ids") for part in graph.table(network.pieces)))
    places = graph.node("Mul", *(graph.rows(part, "places") for part in graph.table(network.positions)))
    states = graph.norm(network.norm, graph.node("Add", pieces, places))
    for layer in network.layers:
        assert isinstance(layer, Layer)
        states = graph.layer(layer, states)
    graph.save(graph.node("ReduceMean", states, graph.constant([1], np.int64), keepdims=0), folder)


class Graph:
    def __init__(self, network: nn.Module) -> None:
        self._names = {id(weight): name for name, weight in network.named_parameters()}
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []
        self._weights: dict[str, Tensor] = {}

    def node(self, kind: str, *inputs: str, **attributes: Any) -> str:
        self._nodes.append(helper.make_node(kind, inputs, [output := f"value{len(self._nodes)}"], **attributes))
        return output

    def constant(self, value: Any, kind: type) -> str:
        self._constants.append(numpy_helper.from_array(np.array(value, kind), f"constant{len(self._constants)}"))
        return self._constants[-1].name

    def weight(self, weight: Tensor) -> str:
        self._weights[name := self._names[id(weight)]] = weight.detach()
        return name

    def table(self, table: nn.Embedding) -> tuple[str, str]:
        name = self._names[id(table.weight)]
        self._weights[name], self._weights[name + SCALE] = _quantised(table.weight, _LARGEST_ENTRY)
        return name, name + SCALE

    def rows(self, table: str, numbers: str) -> str:
        return self.node("Cast", self.node("Gather", table, numbers), to=TensorProto.FLOAT)

    def norm(self, norm: nn.LayerNorm, states: str) -> str:
        weights = self.weight(norm.weight), self.weight(norm.bias)
        return self.node("LayerNormalization", states, *weights, epsilon=NORM_EPSILON)

    def product(self, linear: nn.Linear, states: str) -> str:
        """Each piece's state has a scale of its own, so that its neighbours in the batch do not move it."""
        name = self._names[id(linear.weight)]
        rounded, scales = _quantised(linear.weight, _LARGEST_WEIGHT)
        self._weights[name], self._weights[name + SCALE] = rounded.T.contiguous(), scales.flatten()
        largest = self.node("ReduceMax", self.node("Abs", states), self.constant([-1], np.int64))
        step, zero = self.constant(1 / _LARGEST_ENTRY, np.float32), self.constant(128, np.uint8)
        small = self.node("QuantizeLinear", self.node("Div", states, largest), step, zero)
        product = self.node("MatMulIntegerToFloat", small, name, step, name + SCALE, zero, domain=_RUNTIME)
        return self.node("Mul", product, largest)

    def linear(self, linear: nn.Linear, states: str) -> str:
        return self.node("Add", self.product(linear, states), self.weight(linear.bias))

    def layer(self, layer: Layer, states: str) -> str:
        joined = self.linear(layer.query_key_value, states)
        parts = [f"{joined}.{part}" for part in ("query", "key", "value")]
        self._nodes.append(helper.make_node("Split", [joined], parts, axis=-1, num_outputs=3))
        attended = self.node("MultiHeadAttention", *parts, num_heads=layer.heads, domain=_RUNTIME)
        states = self.norm(layer.attention_norm, self.node("Add", states, self.linear(layer.mix, attended)))
        wide = self.node("BiasGelu", self.product(layer.widen, states), self.weight(layer.widen.bias), domain=_RUNTIME)
        return self.norm(layer.output_norm, self.node("Add", states, self.linear(layer.narrow, wide)))

    def save(self, output: str, folder: Path) -> None:
        write_tensors(self._weights, folder / EMBED_WEIGHTS)
        stored = locate_weights(folder / EMBED_WEIGHTS)
        graph = helper.make_graph(
            self._nodes,
            "embed",
            [
                helper.make_tensor_value_info("ids", TensorProto.INT64, ["texts", "pieces"]),
                helper.make_tensor_value_info("places", TensorProto.INT64, ["pieces"]),
            ],
            [helper.make_tensor_value_info(output, TensorProto.FLOAT, ["texts", "width"])],
            [*self._constants, *(stored_tensor(name, EMBED_WEIGHTS, stored[name]) for name in self._weights)],
        )
        sets = [helper.make_opsetid("", OPSET), helper.make_opsetid(_RUNTIME, 1)]
        (folder / EMBED_GRAPH).write_bytes(
            helper.make_model(graph, opset_imports=sets, ir_version=8).SerializeToString()
        )


def _quantised(weight: Tensor, largest: int) -> tuple[Tensor, Tensor]:
    scales = (weight.detach().abs().amax(dim=1, keepdim=True) / largest).clamp(min=1e-8)
    return (weight.detach() / scales).round().to(torch.int8), scales

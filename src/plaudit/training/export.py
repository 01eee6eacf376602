"""A network's methods as ONNX graphs that read their weights from the folder's one weights file."""

import warnings
from collections.abc import Container, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, external_data_helper, helper
from torch import Tensor, nn

from plaudit.runtime.folder import WEIGHTS, AspectManifest, RatingManifest
from plaudit.text.targets import candidate_pairs, sentence_numbers, windows
from plaudit.training.job import Fitted
from plaudit.training.torch_graphs import TorchGraphs
from plaudit.training.weights import SCALE, locate_weights, save_weights

Arrays = dict[str, np.ndarray]
OPSET = 18
_TYPES = {"F32": TensorProto.FLOAT, "F16": TensorProto.FLOAT16, "I8": TensorProto.INT8, "I64": TensorProto.INT64}


def export_graphs(fitted: Fitted, folder: Path, compact: bool) -> None:
    network = fitted.network.cpu().eval()
    save_weights(network, folder / WEIGHTS, compact)
    stored = locate_weights(folder / WEIGHTS)
    for name, inputs in _sample_calls(fitted):
        # Past 2 GiB, the exporter puts the weights in files beside the graph, so it needs a folder.
        with TemporaryDirectory(dir=folder) as scratch:
            _trace(network, name, inputs, traced := Path(scratch, "traced.onnx"))
            model = _load_without_weights(traced, stored)
        _point_at_stored_weights(model.graph, stored)
        (folder / f"{name}.onnx").write_bytes(model.SerializeToString())


def _sample_calls(fitted: Fitted) -> Iterator[tuple[str, Arrays]]:
    """Each graph with inputs to trace it on. The texts differ in length, so that padding is traced too."""
    graphs, manifest = TorchGraphs(fitted.network), fitted.manifest
    text = fitted.indexer.batch([fitted.indexer.index(list(letters)) for letters in ("abcdefg", "abcde")])
    is_token = text["is_token"]
    yield "encode", text
    if isinstance(manifest, RatingManifest):
        review = {"states": graphs.run("encode", **text)[0], "is_token": is_token}
        yield "rate", review
        yield "rate_without_each", review
        if manifest.settings.titles:
            opening = review | {"logits": graphs.run("rate", **review)[0]}
            yield "start_title", opening
            keys, state = graphs.run("start_title", **opening)
            beams = {
                "previous": np.ones((2, 3), np.int64),
                "state": np.stack([state] * 3, axis=1),
                "writable": np.ones(manifest.settings.title_vocabulary, np.float32),
                "banned": np.zeros((2, 3, 4), np.int64),
            }
            yield "extend_title", review | {"keys": keys, "slots": np.zeros_like(text["ids"])} | beams
    elif isinstance(manifest, AspectManifest):
        _, link_states, polarity_inputs = graphs.run("encode", **text)
        sentences = sentence_numbers([[0], [0]], is_token)
        spans = np.array([[0, 0, 1], [0, 2, 4], [1, 1, 2]])
        yield "link", {"link_states": link_states} | candidate_pairs(spans, spans, sentences)[2]
        cut = windows(np.pad(spans, ((0, 0), (0, 2))), sentences, is_token, reach=9, context_sentences=0)
        yield "judge", {"polarity_inputs": polarity_inputs} | cut


class _Method(nn.Module):
    def __init__(self, network: nn.Module, name: str, input_names: list[str]) -> None:
        super().__init__()
        self.network, self._name, self._input_names = network, name, input_names

    def forward(self, *inputs: Tensor) -> Any:
        return getattr(self.network, self._name)(**dict(zip(self._input_names, inputs, strict=True)))


def _trace(network: nn.Module, name: str, inputs: Arrays, path: Path) -> None:
    with warnings.catch_warnings(), torch.no_grad():
        warnings.simplefilter("ignore")
        # The tracing exporter writes a GRU as ONNX's own GRU, for any length. Folding is left to load time,
        # since it would write copies of the weights into the graph.
        torch.onnx.export(
            _Method(network, name, list(inputs)).eval(),
            tuple(map(torch.as_tensor, inputs.values())),
            str(path),
            dynamo=False,
            opset_version=OPSET,
            do_constant_folding=False,
            input_names=list(inputs),
            dynamic_axes={key: _varying_axes(key, array) for key, array in inputs.items()},
        )


def _load_without_weights(path: Path, stored: Container[str]) -> onnx.ModelProto:
    """Constants are read, wherever the exporter put them. The stored weights are left with names and types alone."""
    model = onnx.load(path, load_external_data=False)
    for tensor in model.graph.initializer:
        if tensor.name.removeprefix("network.") in stored:
            tensor.data_location = TensorProto.DEFAULT
    external_data_helper.load_external_data_for_model(model, str(path.parent))
    return model


def _varying_axes(name: str, array: np.ndarray) -> dict[int, str]:
    """All but the last axis of an array of floats, which is a width."""
    return {axis: f"{name}_{axis}" for axis in range(array.ndim - (array.dtype.kind == "f"))}


def stored_tensor(name: str, file: str, place: tuple[str, list[int], int, int]) -> TensorProto:
    """A reference into a weights file. `place` is as `locate_weights` gives it."""
    kind, shape, offset, length = place
    tensor = TensorProto(name=name, data_type=_TYPES[kind], dims=shape, data_location=TensorProto.EXTERNAL)
    for key, value in {"location": file, "offset": offset, "length": length}.items():
        tensor.external_data.add(key=key, value=str(value))
    return tensor


def _point_at_stored_weights(graph: onnx.GraphProto, stored: dict[str, tuple[str, list[int], int, int]]) -> None:
    """Swap each weight for a reference into the weights file, with the nodes that bring it back to float32."""

    def reference(name: str) -> str:
        graph.initializer.append(tensor := stored_tensor(f"stored.{name}", WEIGHTS, stored[name]))
        return tensor.name

    def widened(parts: Sequence[str], output: str) -> list[onnx.NodeProto]:
        """int8 rows times their scales."""
        wide = [f"{output}.wide{number}" for number in range(len(parts))]
        casts = [helper.make_node("Cast", [a], [b], to=TensorProto.FLOAT) for a, b in zip(parts, wide, strict=True)]
        return [*casts, helper.make_node("Mul", wide, [output])]

    read_whole = {name for node in graph.node if node.op_type != "Gather" for name in node.input}
    nodes: list[onnx.NodeProto] = []
    tables = {}
    for tensor in list(graph.initializer):
        name = tensor.name.removeprefix("network.")
        if name in stored:
            graph.initializer.remove(tensor)
            if name + SCALE in stored:
                tables[tensor.name] = reference(name), reference(name + SCALE)
                if tensor.name in read_whole:
                    nodes += widened(tables[tensor.name], tensor.name)
            else:
                nodes.append(helper.make_node("Cast", [reference(name)], [tensor.name], to=tensor.data_type))
    for node in graph.node:
        if node.op_type == "Gather" and node.input[0] in tables:
            # A table stays int8 in memory, and only the rows that are looked up are widened.
            (output,) = node.output
            looked_up = [f"{output}.rows", f"{output}.scales"]
            for part, found in zip(tables[node.input[0]], looked_up, strict=True):
                nodes.append(helper.make_node("Gather", [part, node.input[1]], [found]))
            nodes += widened(looked_up, output)
        else:
            nodes.append(node)
    graph.ClearField("node")
    graph.node.extend(nodes)

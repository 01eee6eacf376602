"""Runs a model folder's ONNX graphs."""

import threading
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from plaudit.errors import ModelError
from plaudit.runtime.folder import MANIFEST

_USUAL_TOKENS = 16_384


class Graphs(Protocol):
    """A network's exported methods, by name. Training supplies PyTorch ones, so that it decodes as users do."""

    def run(self, name: str, **inputs: np.ndarray) -> list[np.ndarray]: ...


class OnnxGraphs:
    """Opens each graph on first use, so a task that is not asked for costs nothing.

    `fillers` give, by graph, the weights of those that are stored without any.
    """

    def __init__(self, folder: Path, fillers: Mapping[str, Callable[[], dict[str, np.ndarray]]] | None = None) -> None:
        self._folder, self._fillers = folder.absolute(), fillers or {}
        self._manifest = self._stored_manifest()
        self._sessions: dict[str, tuple[Any, list[str]]] = {}
        self._opening = threading.Lock()

    def run(self, name: str, **inputs: np.ndarray) -> list[np.ndarray]:
        with self._opening:
            if name not in self._sessions:
                self._sessions[name] = self._open(name)
        session, used = self._sessions[name]
        is_huge = any(array.ndim > 1 and len(array) * array.shape[1] > _USUAL_TOKENS for array in inputs.values())
        return session.run(None, {key: inputs[key] for key in used}, _freeing_memory() if is_huge else None)

    def _stored_manifest(self) -> bytes | None:
        path = self._folder / MANIFEST
        return path.read_bytes() if path.is_file() else None

    def _open(self, name: str) -> tuple[Any, list[str]]:
        import onnxruntime

        # For what ORT_DISABLE_TELEMETRY does not reach: Windows' own tracing, and an import made before Plaudit's.
        onnxruntime.disable_telemetry_events()
        # Another model's graph would run on this one's words and states, and give nonsense without failing.
        if self._stored_manifest() != self._manifest:
            raise ModelError(f"{self._folder} was replaced or removed after it was loaded. Load the model again.")
        options = onnxruntime.SessionOptions()
        # Whole batches run side by side instead: a GRU's steps are too small to share between threads.
        options.intra_op_num_threads = 1
        # Every batch has a new shape, and a plan kept for each would grow without end.
        options.enable_mem_pattern = False
        options.log_severity_level = 3
        if name in self._fillers:
            weights = self._fillers[name]()
            values = list(map(onnxruntime.OrtValue.ortvalue_from_numpy, weights.values()))
            options.add_external_initializers(list(weights), values)  # the session copies them
        session = onnxruntime.InferenceSession(self._folder / f"{name}.onnx", options, ["CPUExecutionProvider"])
        return session, [node.name for node in session.get_inputs()]


def _freeing_memory() -> Any:
    """Otherwise each graph keeps for ever what its largest run needed, and one huge review costs a gigabyte."""
    import onnxruntime

    options = onnxruntime.RunOptions()
    options.add_run_config_entry("memory.enable_memory_arena_shrinkage", "cpu:0")
    return options


def softmax(logits: np.ndarray) -> np.ndarray:
    # NumPy is several times slower to reduce a short last axis than a first one.
    by_label = np.moveaxis(logits, -1, 0).copy()
    powers = np.exp(by_label - by_label.max(axis=0))
    return np.moveaxis(powers / powers.sum(axis=0), 0, -1)

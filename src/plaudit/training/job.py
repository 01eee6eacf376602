"""How one training run is to be made, and what it leaves in memory."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from torch import nn

from plaudit.runtime.analyzer import Analyzer, assemble
from plaudit.runtime.folder import Manifest
from plaudit.text.indexing import Indexer
from plaudit.training.torch_graphs import TorchGraphs
from plaudit.training.vectors import WordVectors


@dataclass(frozen=True, kw_only=True)
class Job:
    preset: str | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)  # changes to the preset
    encoder: str | None = None
    init: str | Path | None = None
    vectors: str | Path | WordVectors | None = None
    seed: int = 0
    device: str = "auto"
    threads: int | None = None  # the cores to use; None leaves it to PyTorch and ONNX Runtime
    checkpoints: Path | None = None  # a folder to resume from and to save progress in
    log: Callable[[str], None] = lambda message: None


class Writes(Protocol):
    def write(self, folder: Path) -> None: ...


@dataclass
class Fitted:
    """A trained network, with all that a model folder needs. `facts` are lines for its card."""

    network: nn.Module
    indexer: Indexer
    manifest: Manifest
    facts: list[str] = field(default_factory=list)
    embedding: Writes | None = None  # a statements model's own statement encoder

    def analyzer(self) -> Analyzer:
        """Decodes exactly as the exported model will, on the network's own device."""
        graphs = TorchGraphs(self.network)
        on_gpu = graphs.device.type == "cuda"
        # On a GPU, extra threads prepare and decode batches while it works.
        threads, batch_tokens = (3, 32_768) if on_gpu else (1, 4_096)
        return assemble([(self.manifest, self.indexer, graphs)], threads=threads, batch_tokens=batch_tokens)

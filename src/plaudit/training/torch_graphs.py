"""A PyTorch network behind the runtime's `Graphs` interface."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn


def as_tensors(arrays: dict[str, Any], device: torch.device | None = None) -> dict[str, Any]:
    return {
        key: as_tensors(part, device) if isinstance(part, dict) else torch.as_tensor(part, device=device)
        for key, part in arrays.items()
    }


class TorchGraphs:
    def __init__(self, network: nn.Module) -> None:
        self._network = network.eval()
        self.device = next(network.parameters()).device

    def run(self, name: str, **inputs: np.ndarray) -> list[np.ndarray]:
        with torch.no_grad():
            outputs = getattr(self._network, name)(**as_tensors(inputs, self.device))
        return [output.cpu().numpy() for output in ([outputs] if isinstance(outputs, Tensor) else outputs)]

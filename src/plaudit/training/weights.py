"""The one copy of a model's weights, which its graphs and further training share."""

import json
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

SCALE = ".scale"
_LEAST_QUANTISED_ROWS = 1_000


def save_weights(network: nn.Module, path: Path, compact: bool) -> None:
    """Compact weights are half precision, and a large embedding table is int8 with one scale a row."""
    tables = {
        f"{name}.weight"
        for name, module in network.named_modules()
        if isinstance(module, nn.Embedding) and module.num_embeddings >= _LEAST_QUANTISED_ROWS
    }
    stored = {}
    for name, weight in network.state_dict().items():
        weight = weight.detach().cpu().clone()
        if compact and name in tables:
            scale = (weight.abs().amax(dim=1, keepdim=True) / 127).clamp(min=1e-6).half()
            stored[name], stored[name + SCALE] = (weight / scale).round().clamp(-127, 127).to(torch.int8), scale
        else:
            stored[name] = weight.half() if compact and weight.is_floating_point() else weight
    write_tensors(stored, path)


def write_tensors(tensors: dict[str, Tensor], path: Path) -> None:
    path.touch()
    mode = path.stat().st_mode
    save_file(tensors, path)
    path.chmod(mode)  # safetensors leaves its files readable by their owner alone


def load_weights(path: Path) -> dict[str, Tensor]:
    stored = load_file(path)
    for name in [name for name in stored if name + SCALE in stored]:
        stored[name] = stored[name].float() * stored.pop(name + SCALE)
    return {name: weight.float() if weight.is_floating_point() else weight for name, weight in stored.items()}


def locate_weights(path: Path) -> dict[str, tuple[str, list[int], int, int]]:
    """Each tensor's safetensors type, shape, first byte and byte count."""
    with path.open("rb") as file:
        header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        origin = file.tell()
    header.pop("__metadata__", None)
    return {
        name: (entry["dtype"], entry["shape"], origin + start, end - start)
        for name, entry in header.items()
        for start, end in [entry["data_offsets"]]
    }

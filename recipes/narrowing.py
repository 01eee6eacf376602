"""Cut a trained model's reader to fewer units, as the start of a faster one. It needs training after the cut."""

from pathlib import Path

import torch
from torch import Tensor, nn

from plaudit.networks.aspects import AspectNetwork
from plaudit.networks.rating import RatingNetwork
from plaudit.runtime.folder import WEIGHTS, open_folder
from plaudit.settings import RatingSettings, changed
from plaudit.training.job import Fitted
from plaudit.training.weights import load_weights


def narrowed(path: Path, width: int) -> Fitted:
    """Each direction keeps the units that the rest of the network reads with the largest weights."""
    folder, weights = open_folder(path), load_weights(path / WEIGHTS)
    old, vocabulary_size = folder.manifest.settings.width, len(folder.indexer.vocabulary)
    settings = changed(folder.manifest.settings, {"width": width})
    network: nn.Module = (
        RatingNetwork(settings, vocabulary_size, weights["descriptions"])
        if isinstance(settings, RatingSettings)
        else AspectNetwork(settings, vocabulary_size)
    )
    # For each weight and axis, the old unit behind each place, or -1 for a place that is no unit's.
    units = {
        name: [_units(name, *sizes, old, width) for sizes in zip(weights[name].shape, new.shape, strict=True)]
        for name, new in network.state_dict().items()
    }
    use = torch.zeros(old + 1)
    for name, weight in weights.items():
        if weight.ndim == 2 and units[name][1].max() >= 0:
            use.index_put_((units[name][1],), weight.square().sum(dim=0), accumulate=True)
    best = use[:old].view(2, -1).topk(width // 2).indices + torch.tensor([[0], [old // 2]])
    for name, axes in units.items():
        for axis, owners in enumerate(axes):
            kept = (torch.isin(owners, best) | (owners < 0)).nonzero()[:, 0]
            weights[name] = weights[name].index_select(axis, kept)
    network.load_state_dict(weights)
    return Fitted(network, folder.indexer, folder.manifest.model_copy(update={"settings": settings}))


def _units(name: str, old_size: int, new_size: int, old_width: int, new_width: int) -> Tensor:
    """An axis holds whole states side by side and then anything else, or one direction's units once for each gate."""
    halves = 2 * (old_size - new_size) // (old_width - new_width)
    if halves % 2:
        return torch.arange(old_width).view(2, -1)[int(".backwards." in name)].repeat(halves)
    states = torch.arange(old_width).repeat(halves // 2)
    return torch.cat([states, torch.full((old_size - len(states),), -1)])

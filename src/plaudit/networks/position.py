"""LAC-Pos's position distributions, and its penalties on attention that strays from them."""

import torch
from torch import Tensor

from plaudit.networks.masking import masked_softmax


def normalised_position(distance: Tensor, in_window: Tensor) -> Tensor:
    """Proportional to 1 - d/n. All are (target, token)."""
    weights = (1 - distance / in_window.sum(dim=1, keepdim=True)) * in_window
    return weights / weights.sum(dim=1, keepdim=True)


def gaussian_position(distance: Tensor, in_window: Tensor, sigma: float) -> Tensor:
    """Proportional to exp(-d² / 2σ²). All are (target, token)."""
    return masked_softmax(-(distance**2) / (2 * sigma**2), in_window)


def absolute_difference(attention: Tensor, position: Tensor) -> Tensor:
    return (attention - position).abs().sum(dim=-1)


def kl_divergence(attention: Tensor, position: Tensor) -> Tensor:
    """KL(position ‖ attention), with 0 log 0 = 0."""
    return (position * (torch.log(position + 1e-12) - torch.log(attention + 1e-12))).sum(dim=-1)


def js_divergence(attention: Tensor, position: Tensor) -> Tensor:
    middle = (attention + position) / 2
    return (kl_divergence(middle, attention) + kl_divergence(middle, position)) / 2


PENALTIES = {"absolute": absolute_difference, "kl": kl_divergence, "js": js_divergence}

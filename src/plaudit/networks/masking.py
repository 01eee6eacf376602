"""Reductions over tokens that padding never reaches."""

from torch import Tensor

_NEVER = -1e9


def masked_softmax(scores: Tensor, is_token: Tensor) -> Tensor:
    """Softmax over the last axis. `is_token` broadcasts to `scores`."""
    return scores.masked_fill(~is_token, _NEVER).softmax(dim=-1)


def masked_mean(states: Tensor, is_token: Tensor) -> Tensor:
    """states: (batch, token, width). is_token: (batch, token). Returns (batch, width); zeros for an empty row."""
    weights = is_token.to(states.dtype)
    return (weights[:, None, :] @ states)[:, 0] / weights.sum(dim=1, keepdim=True).clamp(min=1)


def masked_max(states: Tensor, is_token: Tensor) -> Tensor:
    """states: (batch, token, width). is_token: (batch, token). Returns (batch, width)."""
    return states.masked_fill(~is_token[:, :, None], _NEVER).amax(dim=1)


def take_tokens(states: Tensor, positions: Tensor) -> Tensor:
    """states: (batch, token, width). positions: (row, column), into batch and token flattened together."""
    return states.flatten(0, 1).index_select(0, positions.flatten()).view(positions.shape[0], positions.shape[1], -1)

"""The training loop of the transformers in this recipe."""

import time
from collections.abc import Callable, Sequence
from typing import TypeVar

import torch
from torch import Tensor, nn

_TABLE_RATE = 3e-4
_WARM_UP_SHARE = 0.05
_STEPS_A_LINE = 50

Step = TypeVar("Step")


def fastest_precision() -> torch.autocast:
    """Processors with matrix units train three times as fast in bfloat16, and others slower."""
    return torch.autocast("cpu", enabled=bool(torch.cpu.get_capabilities().get("amx_bf16")))


def tune(
    network: nn.Module,
    batches: Sequence[Step],
    loss_of: Callable[[Step], Tensor],
    rate: float,
    log: Callable[[str], None],
) -> None:
    """The table of pieces gets sparse updates, since a dense one would cost as much as the layers."""
    table = max((part for part in network.modules() if isinstance(part, nn.Embedding)), key=lambda t: len(t.weight))
    table.sparse = True
    weights = [weight for weight in network.parameters() if weight.requires_grad and weight is not table.weight]
    optimizers = {
        torch.optim.AdamW(weights, weight_decay=0.01, fused=True): rate,
        torch.optim.SparseAdam(table.parameters()): _TABLE_RATE,
    }
    began, losses = time.monotonic(), []
    for step, batch in enumerate(batches):
        done = (step + 0.5) / len(batches)
        loss = loss_of(batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        for optimizer, full in optimizers.items():
            optimizer.param_groups[0]["lr"] = full * min(done / _WARM_UP_SHARE, (1 - done) / (1 - _WARM_UP_SHARE))
            optimizer.step()
            optimizer.zero_grad()
        losses.append(loss.item())
        if len(losses) == _STEPS_A_LINE:
            minutes, mean = (time.monotonic() - began) / 60, sum(losses) / len(losses)
            log(f"Step {step + 1:,} of {len(batches):,} after {minutes:.1f} minutes: loss {mean:.3f}")
            losses.clear()

"""Tune a top on the frozen trunk, in batches of one shape, since CPU kernels are compiled for each."""

import time
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from plaudit.networks.multilingual import Top, Trunk

_OPEN_ROWS = 8
_WARM_UP_STEPS, _COOLING_SHARE = 30, 0.4


class Batch(NamedTuple):
    """`texts` are numbers among all texts, and `starts` their places among the flattened pieces.

    The tensors are (row, piece). An owner is a place in `texts`, or one past their end for padding.
    """

    texts: list[int]
    starts: list[int]
    ids: Tensor
    places: Tensor
    owners: Tensor


def packed(texts: Sequence[Sequence[int]], rows: int, length: int) -> Iterator[Batch]:
    """Nearly in the order given: a text goes to the fullest of a few open rows that has room for it."""
    closed: list[list[int]] = []
    open_rows: list[tuple[int, list[int]]] = []
    for number, text in enumerate(texts):
        fitting = [row for row in open_rows if row[0] + len(text) <= length]
        if fitting:
            open_rows.remove(row := max(fitting))
        else:
            row = 0, []
        open_rows = sorted([*open_rows, (row[0] + len(text), [*row[1], number])])
        if len(open_rows) > _OPEN_ROWS:
            closed.append(open_rows.pop()[1])
    closed += [row for _, row in open_rows]
    for first in range(0, len(closed), rows):
        numbers, starts = [number for row in closed[first : first + rows] for number in row], []
        arrays = np.zeros((3, rows * length), np.int64)
        arrays[2] = len(numbers)
        for place, row in enumerate(closed[first : first + rows]):
            at = place * length
            for text in (texts[number] for number in row):
                arrays[:, at : at + len(text)] = text, range(len(text)), [len(starts)] * len(text)
                starts.append(at)
                at += len(text)
        yield Batch(numbers, starts, *torch.from_numpy(arrays).view(3, rows, length))


def quickened(trunk: Trunk) -> Trunk:
    """Processors with matrix units train three times as fast in bfloat16, and others slower."""
    if torch.cpu.get_capabilities().get("amx_bf16"):
        for frozen in (trunk.pieces, trunk.positions, trunk.norm, *trunk.layers[: trunk.frozen]):
            frozen.bfloat16()
    return trunk


def outputs_of(trunk: Trunk, top: Top, batch: Batch) -> Tensor:
    """(piece, column), flattened."""
    states = trunk(batch.ids, batch.places, batch.owners)
    with torch.autocast("cpu", enabled=states.dtype == torch.bfloat16):
        outputs: Tensor = top(states, batch.owners)
    return outputs.flatten(0, 1)


def tune(
    trunk: Trunk,
    top: Top,
    batches: Sequence[Batch],
    losses_of: Callable[[Tensor, Batch], dict[str, Tensor]],
    rate: float,
    log: Callable[[str], None],
    head_rate: float = 1.5e-3,
) -> None:
    groups = [{"params": top.layers.parameters(), "lr": rate}, {"params": top.head.parameters(), "lr": head_rate}]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=0.01, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / _WARM_UP_STEPS, 1, (1 - step / len(batches)) / _COOLING_SHARE)
    )
    began, recent = time.process_time(), []
    for step, batch in enumerate(batches, 1):
        losses = losses_of(outputs_of(trunk, top, batch), batch)
        torch.stack(list(losses.values())).sum().backward()
        torch.nn.utils.clip_grad_norm_(top.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        recent.append([loss.item() for loss in losses.values()])
        if step % 20 == 0:
            means = ", ".join(f"{name} {mean:.3f}" for name, mean in zip(losses, np.mean(recent, axis=0), strict=True))
            log(f"Step {step:,} of {len(batches):,} after {(time.process_time() - began) / 60:.1f} minutes: {means}")
            recent.clear()

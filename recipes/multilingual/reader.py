"""The reader: one top that gives stars, highlights, opinions and statements in one pass."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from plaudit.networks.multilingual import Top, Trunk
from plaudit.runtime.multilingual import outputs as columns
from plaudit.text.units import WINDOW
from recipes.multilingual.examples import TAGS, UNLABELLED, Window
from recipes.multilingual.tuning import Batch, packed, tune

LAYERS = 3
_RATE, _ROWS = 2.5e-4, 14
_TAG_COLUMNS = (columns.STATEMENT, columns.KIND, columns.TERM, columns.PHRASE, columns.SENTIMENT)
_WEIGHTS = {"statement": 1.5, "kind": 0.5, "term": 1.0, "phrase": 1.0, "sentiment": 0.4, "pull": 8.0, "link": 0.3}


def fit_reader(trunk: Trunk, windows: Sequence[Window], log: Callable[[str], None]) -> Top:
    top = Top(trunk, LAYERS, columns.COLUMNS)
    batches = list(packed([window.ids for window in windows], _ROWS, WINDOW))
    tune(trunk, top, batches, partial(_losses, windows), _RATE, log)
    return top


def _losses(windows: Sequence[Window], outputs: Tensor, batch: Batch) -> dict[str, Tensor]:
    own = [windows[number] for number in batch.texts]
    tags, pulls = np.full((len(outputs), len(TAGS)), UNLABELLED), np.full(len(outputs), np.nan, np.float32)
    stars, links = np.zeros((len(own), len(columns.STARS)), np.float32), []
    for row, (window, start) in enumerate(zip(own, batch.starts, strict=True)):
        tags[start : start + len(window.ids)], pulls[start : start + len(window.ids)] = window.tags, window.pulls
        stars[row] = 0 if window.stars is None else window.stars
        links += [(start + term, start + phrase, *rest) for term, phrase, *rest in window.links]

    losses = {
        name: _mean(cross_entropy(outputs[:, part], labels, reduction="none"), labels != UNLABELLED)
        for name, part, labels in zip(TAGS, _TAG_COLUMNS, torch.from_numpy(tags).T, strict=True)
    }
    wanted = torch.from_numpy(pulls)
    losses["pull"] = _mean((outputs[:, columns.PULL] - wanted.nan_to_num()) ** 2, ~wanted.isnan())
    term, phrase, distance, is_linked = torch.tensor(links, dtype=torch.int64).view(-1, 4).T
    scores = (outputs[term, columns.AS_TERM] * outputs[phrase, columns.AS_PHRASE]).sum(dim=1) - distance.log1p()
    losses["link"] = _mean(binary_cross_entropy_with_logits(scores, is_linked.float(), reduction="none"), term >= 0)

    is_word = (batch.owners.flatten() == torch.arange(len(own))[:, None]) & (batch.places.flatten() > 0)
    is_word[range(len(own)), [start + len(window.ids) - 1 for window, start in zip(own, batch.starts, strict=True)]] = (
        False
    )
    logits = outputs[:, columns.ATTENTION].masked_fill(~is_word, -1e4).softmax(dim=1) @ outputs[:, columns.RATING]
    given = torch.from_numpy(stars)
    rating = _mean(cross_entropy(logits, given, reduction="none"), given.sum(dim=1) > 0)
    return {"rating": rating} | {name: _WEIGHTS[name] * loss for name, loss in losses.items()}


def _mean(losses: Tensor, is_labelled: Tensor) -> Tensor:
    """The few labels that a batch may have by chance must not count for a whole batch."""
    return (losses * is_labelled).sum() / is_labelled.sum().clamp(min=8)

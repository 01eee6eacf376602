"""Teach the small statement encoder to place texts as the large one does."""

import math
import random
from collections.abc import Callable, Iterable, Mapping, Sequence

import torch
from torch import Tensor
from torch.nn.functional import kl_div, normalize

from plaudit.training.embedder import Embedding
from recipes.statements.encoder import vectors_of
from recipes.statements.tuning import tune

EPOCHS, RATE = 4, 4e-4

_TEXTS_A_BATCH = 128
_TEMPERATURE = 0.08
_ALIGNING_TEXTS = 6_000


@torch.no_grad()
def embedded(embedding: Embedding, texts: Sequence[str]) -> Tensor:
    batches = (texts[at : at + 2 * _TEXTS_A_BATCH] for at in range(0, len(texts), 2 * _TEXTS_A_BATCH))
    return torch.cat([vectors_of(embedding, batch).half() for batch in batches])


def distil(
    student: Embedding,
    pools: Iterable[Sequence[str]],
    taught: Mapping[str, Tensor],
    generator: random.Random,
    log: Callable[[str], None],
) -> None:
    """A batch comes from one of the `pools`, each a business or a domain, so that its fine differences count."""
    into_student = _projection(student, taught, generator)

    def loss_of(texts: list[str]) -> Tensor:
        theirs, ours = torch.stack([taught[text] for text in texts]).float(), vectors_of(student, texts)
        distance = 1 - (ours * normalize(theirs @ into_student)).sum(dim=1).mean()
        return 3 * distance + kl_div(_neighbours(ours), _neighbours(theirs), reduction="batchmean", log_target=True)

    batches = []
    for pools_of_epoch in [list(pools)] * EPOCHS:
        epoch = [batch for pool in pools_of_epoch for batch in _dealt(generator.sample(pool, len(pool)))]
        batches += generator.sample(epoch, len(epoch))
    tune(student.network, batches, loss_of, RATE, log)


def _dealt(texts: list[str]) -> list[list[str]]:
    count = math.ceil(len(texts) / _TEXTS_A_BATCH)
    return [texts[number::count] for number in range(count)]


def _neighbours(vectors: Tensor) -> Tensor:
    """The log-probability that each text gives to each other one."""
    return (vectors @ vectors.T / _TEMPERATURE - 1e4 * torch.eye(len(vectors))).log_softmax(dim=1)


def _projection(student: Embedding, taught: Mapping[str, Tensor], generator: random.Random) -> Tensor:
    """The teacher's main directions, turned to lie as near as may be to where the student already puts each text."""
    texts = generator.sample(list(taught), min(_ALIGNING_TEXTS, len(taught)))
    ours, theirs = embedded(student, texts).float(), torch.stack([taught[text] for text in texts]).float()
    main = torch.linalg.svd(theirs, full_matrices=False).Vh[: ours.shape[1]].T
    left, _, right = torch.linalg.svd((theirs @ main).T @ ours)
    projection: Tensor = main @ left @ right
    return projection

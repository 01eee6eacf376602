"""The top that puts a statement of any language where the English encoder puts its English."""

import random
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import cosine_similarity, one_hot

from plaudit.networks.multilingual import Top, Trunk
from plaudit.runtime.encoder import StatementEncoder
from plaudit.text.statement_pieces import MOST_PIECES
from plaudit.text.units import Cutter
from recipes.multilingual import translated
from recipes.multilingual.tuning import Batch, outputs_of, packed, tune
from recipes.statements.made_up import made_up_businesses
from recipes.statements.real import given_rows, real_businesses
from recipes.statements.tickets import term_businesses, verdicts

LAYERS = 4
QUOTES, REPEATS, PASSES = 55_000, 3, 2
_RATE, _ROWS, _MOST_STEPS = 4e-4, 24, 1_020
_FIRST_BATCHES, _RIDGE = 30, 3.0

Pair = tuple[str, str]  # a text, and the English whose vector it should have


def training_pairs(data: Path, generator: random.Random) -> list[Pair]:
    """English teaches the space, which the trunk carries over. A real French or German quote has its summary."""
    tickets = [ticket for business in [*made_up_businesses(), *real_businesses(data)] for ticket in business.tickets]
    quotes = sorted({text for ticket in tickets for text in [*ticket.quotes, *ticket.wordings]})
    terms = [term for business in term_businesses() for ticket in business.tickets for term in ticket.quotes]
    english = [*generator.sample(quotes, min(QUOTES, len(quotes))), *terms, *verdicts()]
    real = [row for row in given_rows(data, "train") if row["language"] != "en"]
    others = [
        *translated.with_english(),
        *((said["text"], said["summary"]) for row in real for said in row["statements"]),
    ]
    pairs = [*zip(english, english, strict=True), *others * REPEATS]
    return [pair for _ in range(PASSES) for pair in generator.sample(pairs, len(pairs))]


def fit_embedder(
    trunk: Trunk, cutter: Cutter, pairs: list[Pair], teacher: StatementEncoder, log: Callable[[str], None]
) -> Top:
    wanted = torch.from_numpy(teacher.embed([english.casefold() for _, english in pairs]))
    batches = list(packed([cutter.statement(text, MOST_PIECES) for text, _ in pairs], _ROWS, MOST_PIECES))
    top = Top(trunk, LAYERS, wanted.shape[1])
    _start_head(trunk, top, batches[-_FIRST_BATCHES:], wanted)
    tune(trunk, top, batches[:_MOST_STEPS], partial(_losses, wanted), _RATE, log, head_rate=_RATE)
    return top


@torch.no_grad()
def _start_head(trunk: Trunk, top: Top, batches: list[Batch], wanted: Tensor) -> None:
    """By ridge regression, so that the layers need not turn one space into the other."""
    torch.nn.init.eye_(top.head.weight)
    torch.nn.init.zeros_(top.head.bias)
    given = torch.cat([_means(outputs_of(trunk, top, batch), batch) for batch in batches])
    targets = wanted[[text for batch in batches for text in batch.texts]] * given.norm(dim=1).mean()
    centred = given - given.mean(dim=0)
    products = centred.T @ centred
    ridge = _RIDGE * len(given) ** -0.5 * products.diagonal().mean() * torch.eye(len(products))
    top.head.weight.copy_(torch.linalg.solve(products + ridge, centred.T @ targets).T)
    top.head.bias.copy_(targets.mean(dim=0) - top.head.weight @ given.mean(dim=0))


def _losses(wanted: Tensor, outputs: Tensor, batch: Batch) -> dict[str, Tensor]:
    return {"distance": 1 - cosine_similarity(_means(outputs, batch), wanted[batch.texts]).mean()}


def _means(outputs: Tensor, batch: Batch) -> Tensor:
    is_own = one_hot(batch.owners.flatten(), len(batch.texts) + 1).T[:-1].float()
    return is_own @ outputs / is_own.sum(dim=1, keepdim=True)

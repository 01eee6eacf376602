"""Tune a sentence encoder so that the statements of one ticket lie together, and apart from its near misses."""

import json
import math
import random
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

import torch
from torch import Tensor

from plaudit.training.embedder import Embedding
from recipes.statements.tickets import Business, Ticket
from recipes.statements.tuning import fastest_precision, tune

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"

_QUOTES_A_HAND, _HANDS_A_BATCH = 3, 36
_MOST_QUOTES_A_TICKET = 24  # in one epoch, or the commonest tickets would fill the batches
_NO_TICKET = -1
_NAMED_SHARE, _CUT_SHARE = 0.12, 0.15
_TEMPERATURE = 0.08

Batch = list[tuple[int, str]]  # each text with the number of its ticket


def epoch(
    businesses: Sequence[Business], verdicts: Sequence[str], generator: random.Random, vague: int = 2
) -> list[Batch]:
    """Each batch comes from one business, so that its negatives are near misses, and has `vague` verdicts."""
    batches = []
    for business in businesses:
        hands = [
            [(number, text) for text in hand]
            for number, ticket in enumerate(business.tickets)
            for hand in _hands(ticket, generator)
        ]
        generator.shuffle(hands)
        count = math.ceil(len(hands) / _HANDS_A_BATCH)
        for number in range(count):
            nothing = [(_NO_TICKET, text) for text in generator.sample(verdicts, vague)]
            batches.append([*nothing, *(entry for hand in hands[number::count] for entry in hand)])
    generator.shuffle(batches)
    return batches


def _hands(ticket: Ticket, generator: random.Random) -> Iterator[list[str]]:
    """A few of a ticket's quotes at a time, with its name or another wording."""
    quotes = generator.sample(ticket.quotes, min(len(ticket.quotes), _MOST_QUOTES_A_TICKET))
    count = max(1, round(len(quotes) / (_QUOTES_A_HAND + 0.4)))
    for number in range(count):
        wordings = ticket.wordings[: 1 if generator.random() < 0.4 else None]
        yield quotes[number::count] + generator.sample(wordings, min(len(wordings), 1))


def rough(text: str, brand: str, generator: random.Random) -> str:
    """As in an export, where a brand is in statements of every issue, and a tagger's edges are a word or two out."""
    words, luck = text.split(), generator.random()
    if luck < _NAMED_SHARE and len(words) > 2:
        named, count = re.subn(r"(?i)\b(they|it|the app|this|the company)\b(?!')", brand, text, count=1)
        place = generator.choice([0, len(words), generator.randrange(len(words))])
        return named if count else " ".join([*words[:place], brand, *words[place:]])
    if luck > 1 - _CUT_SHARE and len(words) > 7:
        return " ".join(words[generator.randint(1, 2) :] if generator.random() < 0.6 else words[:-1])
    return text


def unheard_words(embedding: Embedding, texts: Iterable[str]) -> list[str]:
    """The tokenizer's whole words that no text has. Most are names, so they can stand for brands."""
    heard = {word for text in texts for word in re.findall(r"[a-z]+", text.lower())}
    known = json.loads(embedding.pieces.tokenizer_json)["model"]["vocab"]
    return [word for word in known if re.fullmatch(r"[a-z]{3,}", word) and word not in heard]


def contrastive_loss(vectors: Tensor, batch: Batch) -> Tensor:
    """Each pair from one ticket against the first text's negatives (Khosla et al. 2020, without rival positives)."""
    scores, tickets = vectors @ vectors.T / _TEMPERATURE, torch.tensor([ticket for ticket, _ in batch])
    is_same = tickets[:, None] == tickets
    negatives = scores.masked_fill(is_same, -1e4).logsumexp(dim=1, keepdim=True)
    is_pair = is_same & ~torch.eye(len(tickets), dtype=torch.bool)
    by_text = (torch.nn.functional.softplus(negatives - scores) * is_pair).sum(dim=1) / is_pair.sum(dim=1).clamp(min=1)
    return by_text.mean()


def vectors_of(embedding: Embedding, texts: Sequence[str]) -> Tensor:
    with fastest_precision():
        vectors: Tensor = embedding.network([embedding.pieces.of(text) for text in texts])
    return vectors


def learn_tickets(embedding: Embedding, batches: Sequence[Batch], rate: float, log: Callable[[str], None]) -> None:
    def loss_of(batch: Batch) -> Tensor:
        return contrastive_loss(vectors_of(embedding, [text for _, text in batch]), batch)

    tune(embedding.network, batches, loss_of, rate, log)

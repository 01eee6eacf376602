"""Made-up businesses: their tickets, reviews written whole, and more reviews put together from the tickets' quotes."""

import random
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from plaudit.corpora.examples import StatementReview
from plaudit.results import Statement
from recipes.statements.tickets import LABELS, Business, Ticket, separated

_MARK = re.compile(r"\[(\d+) ([^\[\]]+)\]")
# Reviewers often run their points together, so the tagger must not lean on full stops.
_JOINS = [". "] * 6 + [", ", ", ", " and ", ", and ", "! ", "... ", ".", " ", "\n", ". Also ", " - "]

Part = tuple[str, str | None]  # a stretch of text, and its kind if it is a statement


@dataclass
class MadeUp(Business):
    """`loose` are the quotes that stand in none of its `reviews`, each with its kind."""

    reviews: list[StatementReview] = field(default_factory=list)
    loose: list[Part] = field(default_factory=list)


def made_up_businesses() -> list[MadeUp]:
    return [_read_business(path) for path in sorted((LABELS / "made_up").glob("*.txt"))]


def _read_business(path: Path) -> MadeUp:
    """The format is described in `labels/README.md`."""
    codebook, _, reviews = path.read_text("utf-8").partition("\n# reviews\n")
    tickets = {}
    for block in f"\n{codebook}".split("\n# ")[1:]:
        header, _, quotes = block.partition("\n")
        number, kind, name, description = separated(header)
        tickets[number] = Ticket(name, kind, [name, description], separated(quotes))
    business = MadeUp(path.stem, list(tickets.values()))
    business.loose = [(quote, ticket.kind) for ticket in business.tickets for quote in ticket.quotes]
    for line in filter(str.strip, reviews.splitlines()):
        before, *rest = _MARK.split(line)
        parts: list[Part] = [(before, None)]
        for number, quote, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            tickets[number].quotes.append(quote)
            parts += [(quote, tickets[number].kind), (after, None)]
        business.reviews.append(_joined(parts))
    return business


def composed_reviews(business: MadeUp, verdicts: Sequence[str], generator: random.Random) -> Iterator[StatementReview]:
    """Each loose quote once, among others of its business and stretches that are no statement."""
    quotes, others = generator.sample(business.loose, len(business.loose)), unmarked_stretches(business.reviews)
    while quotes:
        parts = [quotes.pop() for _ in range(min(len(quotes), generator.choice([1, 1, 2, 2, 3])))]
        fillers = [*generator.sample(others, 2), generator.choice(verdicts)]
        parts += [(filler, None) for filler in fillers if generator.random() < 0.4]
        generator.shuffle(parts)
        joins: list[Part] = [(generator.choice(_JOINS), None) for _ in parts[1:]]
        joins.append((generator.choice([".", ".", "", "!"]), None))
        yield _joined(part for pair in zip(parts, joins, strict=True) for part in pair)


def unmarked_stretches(reviews: Iterable[StatementReview]) -> list[str]:
    """Praise, background and scraps from between statements, which a tagger sometimes takes for one."""
    stretches = set()
    for review in reviews:
        edges = [0, *(edge for said in review.statements for edge in (said.start, said.end)), len(review.text)]
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            stretches |= {part.strip() for part in re.split(r"[.,!?;\n]", review.text[start:end])}
    return sorted(stretch for stretch in stretches if 2 <= len(stretch.split()) <= 10)


def _joined(parts: Iterable[Part]) -> StatementReview:
    text, statements = "", []
    for stretch, kind in parts:
        if kind:
            statements.append(Statement(kind, stretch, len(text), len(text) + len(stretch)))
        text += stretch
    return StatementReview(text, tuple(statements))

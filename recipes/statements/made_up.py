"""Made-up reviews for the tagger: some written whole, and more put together from the tickets' quotes."""

import random
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import deepcopy

from plaudit.corpora.examples import StatementReview
from plaudit.results import STATEMENT_KINDS, Statement
from recipes.statements.tickets import LABELS, Business, Ticket

_MARK = re.compile(r"\[([psr]|\d+) ([^\[\]]+)\]")
_KINDS = {kind[0]: kind for kind in STATEMENT_KINDS}
# Reviewers often run their points together, so the tagger must not lean on full stops.
_JOINS = [". "] * 6 + [", ", ", ", " and ", ", and ", "! ", "... ", ".", " ", "\n", ". Also ", " - "]

Part = tuple[str, str | None]  # a stretch of text, and its kind if it is a statement


def written_reviews() -> list[StatementReview]:
    """One a line, with each statement marked as in `Lovely staff, but [p the shower was cold].`"""
    lines = (
        line for path in sorted((LABELS / "reviews").glob("*.txt")) for line in path.read_text("utf-8").splitlines()
    )
    return [_joined(_marked_parts(line, _KINDS)) for line in lines if line.strip()]


def ticketed_reviews(
    businesses: Sequence[Business], folders: Sequence[str]
) -> tuple[list[StatementReview], list[Business]]:
    """Reviews whose marks are the numbers of their business's tickets, and the businesses with these quotes added.

    A line `# 31 | problem | name` adds a ticket.
    """
    reviews, enlarged = [], deepcopy(list(businesses))
    for business in enlarged:
        paths = [path for folder in folders if (path := LABELS / folder / f"{business.name}.txt").exists()]
        tickets = {str(number): ticket for number, ticket in enumerate(business.tickets, 1)}
        for line in (line for path in paths for line in path.read_text("utf-8").splitlines()):
            if line.startswith("# "):
                number, kind, name = line[2:].strip().split(" | ")
                tickets.setdefault(number, Ticket(name, kind, [name]))
            elif line.strip():
                reviews.append(_joined(_marked_parts(line, {mark: ticket.kind for mark, ticket in tickets.items()})))
                for number, quote in _MARK.findall(line):
                    tickets[number].quotes.append(quote)
        business.tickets = [ticket for ticket in tickets.values() if ticket.quotes]
    return reviews, enlarged


def _marked_parts(line: str, kinds: Mapping[str, str]) -> Iterator[Part]:
    before, *rest = _MARK.split(line)
    yield before, None
    for mark, quote, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        yield from [(quote, kinds[mark]), (after, None)]


def composed_reviews(businesses: Sequence[Business], verdicts: Sequence[str], seed: int) -> list[StatementReview]:
    """Each quote once, among others of its business and stretches that are no statement."""
    generator, reviews = random.Random(seed), []
    for business in businesses:
        quotes: list[Part] = [(quote, ticket.kind) for ticket in business.tickets for quote in ticket.quotes]
        generator.shuffle(quotes)
        reviews += [StatementReview(other, ()) for other in business.others]
        while quotes:
            parts = [quotes.pop() for _ in range(min(len(quotes), generator.choice([1, 1, 2, 2, 3])))]
            fillers = [*generator.sample(business.others, 2), generator.choice(verdicts)]
            parts += [(filler, None) for filler in fillers if generator.random() < 0.4]
            generator.shuffle(parts)
            joins: list[Part] = [(generator.choice(_JOINS), None) for _ in parts[1:]]
            joins.append((generator.choice([".", ".", "", "!"]), None))
            reviews.append(_joined(part for pair in zip(parts, joins, strict=True) for part in pair))
    return reviews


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

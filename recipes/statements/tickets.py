"""Statements grouped into tickets, one business at a time: what the statement encoder learns from."""

import random
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

LABELS = Path(__file__).parent / "labels"


@dataclass
class Ticket:
    """One thing to fix. `wordings` are its name and other ways that a team might put it; `quotes` are customers'."""

    name: str
    kind: str = "problem"
    wordings: list[str] = field(default_factory=list)
    quotes: list[str] = field(default_factory=list)


@dataclass
class Business:
    name: str
    tickets: list[Ticket] = field(default_factory=list)

    def texts(self) -> list[str]:
        return [text for ticket in self.tickets for text in [*ticket.wordings, *ticket.quotes]]

    def thinned(self, most: int, generator: random.Random) -> "Business":
        """The same tickets, each with at most `most` of its quotes."""
        kept = [generator.sample(ticket.quotes, min(most, len(ticket.quotes))) for ticket in self.tickets]
        return Business(self.name, [replace(t, quotes=quotes) for t, quotes in zip(self.tickets, kept, strict=True)])


def separated(text: str) -> list[str]:
    return [part.strip() for part in text.replace("\n", "|").split("|") if part.strip()]


def term_businesses() -> list[Business]:
    """Words for one thing, such as "sofa" and "couch", since topics are merged with the same encoder."""
    businesses: list[Business] = []
    for line in (LABELS / "terms.txt").read_text("utf-8").splitlines():
        if line.startswith("# "):
            businesses.append(Business(line[2:]))
        elif terms := separated(line):
            businesses[-1].tickets.append(Ticket(terms[0], "term", [], terms))
    return businesses


def verdicts() -> list[str]:
    """Complaints that name nothing to fix."""
    return separated((LABELS / "verdicts.txt").read_text("utf-8"))


def gathered(labelled: Iterable[tuple[str, str, str, str, str]]) -> list[Business]:
    """Businesses from real statements, each given as its business, ticket name, kind, summary and quote."""
    tickets: defaultdict[str, dict[str, Ticket]] = defaultdict(dict)
    for business, name, kind, summary, quote in labelled:
        ticket = tickets[business].setdefault(name, Ticket(name, kind, [name]))
        ticket.quotes.append(quote)
        if summary not in ticket.wordings:
            ticket.wordings.append(summary)
    return [Business(name, list(by_name.values())) for name, by_name in tickets.items()]

"""A review with whichever labels it has, and those labels for each of its pieces."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from plaudit.results import SENTIMENTS, STATEMENT_KINDS, Aspect, Highlight, Span, Statement
from plaudit.text.targets import BEGIN, INSIDE, OUTSIDE
from plaudit.text.tokens import tokenize
from plaudit.text.units import Cutter, Units

UNLABELLED = -100
TAGS = ("statement", "kind", "term", "phrase", "sentiment")


class Example(NamedTuple):
    """What is None is not known. `stars` are five probabilities."""

    text: str
    stars: np.ndarray | None = None
    highlights: Sequence[Highlight] | None = None
    aspects: Sequence[Aspect] | None = None
    statements: Sequence[Statement] | None = None


class Window(NamedTuple):
    """`tags` is (piece, `TAGS`), and `pulls` NaN where unknown. A link is two pieces, their distance and 0 or 1."""

    ids: tuple[int, ...]
    tags: np.ndarray
    pulls: np.ndarray
    links: list[tuple[int, int, int, int]]
    stars: np.ndarray | None


def windows_of(example: Example, cutter: Cutter) -> Iterator[Window]:
    """A part of a review is not taught the whole one's stars."""
    if not (tokens := tokenize(example.text)).words:
        return
    units = cutter.units(tokens)
    tags, pulls = _tags(example, units), np.full(len(units.words), np.nan if example.highlights is None else 0.0)
    for word in example.highlights or ():
        pulls[slice(*units.covering(word.start, word.end))] = np.sign(word.weight) * abs(word.weight) ** 0.5
    links, windows = _links(example.aspects or (), units), units.windows()
    for window in windows:
        own = units.unit[window]
        place = {unit: number for number, unit in enumerate(own.tolist(), 1)}
        yield Window(
            cutter.framed(units.ids[window]),
            np.pad(tags[own], [(1, 1), (0, 0)], constant_values=UNLABELLED),
            np.pad(pulls[own], 1, constant_values=np.nan),
            [(place[a], place[b], abs(a - b), linked) for a, b, linked in links if a in place and b in place],
            example.stars if len(windows) == 1 else None,
        )


def _tags(example: Example, units: Units) -> np.ndarray:
    tags = np.full((len(units.words), len(TAGS)), UNLABELLED)
    statement, kind, term, phrase, sentiment = tags.T

    def mark(column: np.ndarray, span: Span | Statement) -> slice:
        first, end = units.covering(span.start, span.end)
        column[first], column[first + 1 : end] = BEGIN, INSIDE
        return slice(first, end)

    if example.statements is not None:
        statement[:] = OUTSIDE
        for said in example.statements:
            kind[mark(statement, said)] = STATEMENT_KINDS.index(said.kind)
    if example.aspects is not None:
        term[:] = phrase[:] = OUTSIDE
        for aspect in example.aspects:
            for column, span in ((term, aspect.term), (phrase, aspect.phrase)):
                if span:
                    sentiment[mark(column, span)] = SENTIMENTS.index(aspect.sentiment)
    return tags


def _links(aspects: Sequence[Aspect], units: Units) -> list[tuple[int, int, int]]:
    """Each term's first unit with each phrase's, and whether they are a pair."""
    pairs = {
        tuple(units.covering(span.start, span.end)[0] if span else -1 for span in (aspect.term, aspect.phrase))
        for aspect in aspects
    }
    terms, phrases = (sorted({pair[side] for pair in pairs} - {-1}) for side in (0, 1))
    return [(term, phrase, int((term, phrase) in pairs)) for term in terms for phrase in phrases]

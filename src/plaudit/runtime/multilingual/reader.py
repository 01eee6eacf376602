"""Ratings, highlights, aspects and statements of reviews in any language, from one pass of the network."""

from collections.abc import Collection, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from plaudit.results import STATEMENT_KINDS, Highlight, Rating, Result, Span
from plaudit.runtime.graphs import softmax
from plaudit.runtime.multilingual import outputs as columns
from plaudit.runtime.multilingual.network import MultilingualNetwork
from plaudit.runtime.multilingual.opinions import extracted, judged
from plaudit.runtime.statements import statements_in
from plaudit.text.tokens import Tokens, is_word
from plaudit.text.units import Units
from plaudit.text.unspaced import word_ranges

TASKS = ("rating", "highlights", "aspects", "statements")

_FEWEST_HIGHLIGHTS, _MOST_HIGHLIGHTS = 3, 8
_LEAST_WEIGHT = 1e-4
_FAINTEST_SHARE = 0.15  # of the strongest word's weight
# Words of no language, such as "asdfghjkl", are cut into shorter pieces than any language's.
_SCRAP_LETTERS, _FEWEST_SCRAPS = 1.9, 4


class Request(NamedTuple):
    """With `terms`, just those are judged."""

    result: Result
    review: Tokens
    tasks: Collection[str]
    terms: Sequence[Span] | None


class MultilingualReader:
    def __init__(self, network: MultilingualNetwork) -> None:
        self.network, self._manifest = network, network.manifest

    def fill(self, requests: Sequence[Request]) -> None:
        """Set the asked fields of each result, or note that they were skipped."""
        cutter, readable = self.network.cutter, []
        for request in requests:
            if _can_read(units := cutter.units(request.review), request.result.language, cutter.unknown):
                readable.append((request, units, units.windows()))
            else:
                request.result.skipped |= dict.fromkeys(request.tasks, "unreadable")
        texts = [cutter.framed(units.ids[window]) for _, units, windows in readable for window in windows]
        outputs = iter(self.network.run("read", texts))
        for request, units, windows in readable:
            self._fill(request, units, np.vstack([part[1:-1] for part in islice(outputs, len(windows))]).astype(float))

    def _fill(self, request: Request, units: Units, by_piece: np.ndarray) -> None:
        result, by_unit, manifest = request.result, units.means(by_piece), self._manifest
        if "rating" in request.tasks:
            result.rating = _rating(by_piece, np.array(manifest.label_offsets))
        if "highlights" in request.tasks:
            result.highlights = _highlights(units, by_unit[:, columns.PULL])
        if "aspects" in request.tasks and request.terms is None:
            result.aspects = extracted(units, by_unit, manifest.opinion_threshold)
        elif "aspects" in request.tasks:
            result.aspects = judged(units, by_unit, request.terms or ())
        if "statements" in request.tasks:
            tags, kinds = columns.tag_chances(by_unit, columns.STATEMENT), softmax(by_unit[None, :, columns.KIND])
            is_unit = np.ones(tags.shape[:2], bool)
            found = statements_in([units], tags, kinds, is_unit, STATEMENT_KINDS, manifest.statement_threshold)
            result.statements = found[0]


def _can_read(units: Units, language: str | None, unknown: int) -> bool:
    words = [unit for unit, word in enumerate(units.words) if is_word(word) and not word[0].isdigit()]
    pieces, spelled = units.ids[np.isin(units.unit, words)], "".join(units.words[unit] for unit in words)
    if language is None and spelled.isascii() and len(pieces) >= max(_FEWEST_SCRAPS, len(spelled) / _SCRAP_LETTERS):
        return False
    return bool(2 * (pieces == unknown).sum() < len(pieces))


def _rating(by_piece: np.ndarray, offsets: np.ndarray) -> Rating:
    chances = softmax(softmax(by_piece[:, columns.ATTENTION]) @ by_piece[:, columns.RATING] + offsets)
    by_label = dict(zip(map(str, columns.STARS), chances.round(6).tolist(), strict=True))
    return Rating(columns.STARS[chances.argmax()], round(float(chances @ columns.STARS), 6), by_label)


def _highlights(units: Units, pulls: np.ndarray) -> list[Highlight]:
    """Whole words, each as strong as its strongest unit."""
    tokens, found = units.tokens, []
    by_token = pulls[np.searchsorted(units.firsts, np.arange(len(tokens.words)), side="right") - 1].tolist()
    for first, end in word_ranges(tokens):
        pull = max(by_token[first:end], key=abs)
        if is_word(tokens.words[first]) and pull**2 >= _LEAST_WEIGHT:
            found.append((pull * abs(pull), *tokens.span(first, end)))
    found.sort(key=lambda word: -abs(word[0]))
    return [
        Highlight(tokens.text[start:end], start, end, round(weight, 5))
        for place, (weight, start, end) in enumerate(found[:_MOST_HIGHLIGHTS])
        if place < _FEWEST_HIGHLIGHTS or abs(weight) >= _FAINTEST_SHARE * abs(found[0][0])
    ]

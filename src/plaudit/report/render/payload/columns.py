"""Every review, statement and opinion as columns of whole numbers, from which the page counts."""

from array import array
from collections.abc import Callable, Sequence
from datetime import date
from itertools import accumulate
from typing import Any

import numpy as np

from plaudit.report.analysis.findings import Findings
from plaudit.report.analysis.periods import UNDATED
from plaudit.report.analysis.review_list import Review
from plaudit.report.grouping.issues import DROPPED, NO_ISSUE
from plaudit.report.reading.slices import version_key
from plaudit.report.render.payload.words import whole_text
from plaudit.report.reviews import Indices
from plaudit.results import STATEMENT_KINDS
from plaudit.text.language_names import name_of

_EPOCH = date(1970, 1, 1).toordinal()
_FACETS = ("product", "version", "country", "language", "file")
_COLUMNS = (
    *_FACETS,
    *("place", "sheetRow", "starTenths", "day", "titleLength", "statementCount", "opinionCount"),
    *("statementStart", "statementLength", "statementKind", "statementIssue", "statementCloseness"),
    *("opinionTopic", "opinionIsPraise", "termStart", "termLength", "phraseStart", "phraseLength"),
)
_SAFETY, _IN_ISSUE, _STATED, _SILENT = range(4)


def day_number(day: date) -> int:
    return day.toordinal() - _EPOCH


class Columns:
    """A facet's column holds places among its distinct sets of values, since a review may have several products.

    Offsets count UTF-16 units, as a script does, in the review's `whole_text`.
    """

    def __init__(self, findings: Findings) -> None:
        self.numbers = {name: array("i") for name in _COLUMNS}
        self.lengths, self._need = array("q"), array("b")
        self._file_names = findings.file_names
        self._sets: dict[str, dict[tuple[str, ...], int]] = {facet: {} for facet in _FACETS}
        self._places: dict[tuple[str, str | None], int] = {}
        self._countries: dict[str, str] = {}
        for review in findings.reviews:
            self._add_review(review)
        sides = np.zeros(len(self.lengths), np.int32)
        for side, reviews in enumerate(findings.sides or ()):
            sides[reviews] |= 1 << side
        self.numbers["side"] = array("i", sides.tolist())

    def _add(self, **numbers: int) -> None:
        for name, number in numbers.items():
            self.numbers[name].append(number)

    def _add_review(self, review: Review) -> None:
        text, file = whole_text(review), self._file_names[review.file]
        country = review.country and self._countries.setdefault(review.country.casefold(), review.country)
        singles = review.version, country, review.language and name_of(review.language), file
        every: list[Sequence[str | None]] = [review.products, *([value] for value in singles)]
        for facet, values in zip(_FACETS, every, strict=True):
            sets = self._sets[facet]
            self.numbers[facet].append(sets.setdefault(tuple(filter(None, values)), len(sets)))
        offset = _utf16_offsets(text)
        self._add(
            place=self._places.setdefault((file, review.sheet), len(self._places)),
            sheetRow=review.sheet_row,
            starTenths=round(10 * (review.stars or 0)),
            day=day_number(review.day) if review.day else UNDATED,
            titleLength=offset(len(review.title)),
            statementCount=len(review.statements),
            opinionCount=len(review.opinions),
        )
        self._add_findings(review, offset)
        self.lengths.append(len(text))
        self._need.append(_need(review))

    def _add_findings(self, review: Review, offset: Callable[[int], int]) -> None:
        def stretch(name: str, start: int, end: int, in_title: bool = False) -> dict[str, int]:
            shift = 0 if in_title or start == end else len(review.title) + 1
            start, end = offset(start + shift), offset(end + shift)
            return {f"{name}Start": start, f"{name}Length": end - start}

        for said in review.statements:
            unplaced = DROPPED if said.is_dropped else NO_ISSUE
            self._add(
                **stretch("statement", said.start, said.end, said.field == "title"),
                statementKind=STATEMENT_KINDS.index(said.kind),
                statementIssue=unplaced if said.issue is None else said.issue,
                statementCloseness=round(100 * max(said.closeness, 0)),
            )
        for opinion in review.opinions:
            spans = stretch("term", *opinion.term) | stretch("phrase", *opinion.phrase)
            self._add(opinionTopic=opinion.topic, opinionIsPraise=opinion.is_praise, **spans)

    def names(self) -> dict[str, Any]:
        """What the numbers in the columns stand for."""
        facets = {}
        for facet, sets in self._sets.items():
            values = {value for values in sets for value in values}
            names = sorted(values, key=version_key) if facet == "version" else sorted(values)
            places = {name: place for place, name in enumerate(names)}
            facets[facet] = {"names": names, "sets": [[places[name] for name in values] for values in sets]}
        return {"facets": facets, "places": list(self._places), "kinds": STATEMENT_KINDS}

    def by_need(self) -> Indices:
        """The reviews whose words matter most come first. Equals are shuffled, so that every slice keeps some."""
        return np.lexsort((np.random.default_rng(0).random(len(self._need)), np.asarray(self._need)))


def _need(review: Review) -> int:
    if any(said.kind == "safety" for said in review.statements):
        return _SAFETY
    if any(said.issue is not None for said in review.statements):
        return _IN_ISSUE
    return _STATED if review.statements else _SILENT


def _utf16_offsets(text: str) -> Callable[[int], int]:
    if text.isascii() or max(text) <= "\uffff":
        return int
    return [0, *accumulate(1 + (character > "\uffff") for character in text)].__getitem__

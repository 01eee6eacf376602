"""How an export uses its opinions' terms, and which of them stand for the product itself."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from plaudit.report.grouping.matching import Key, key_of
from plaudit.report.privacy import has_hidden
from plaudit.report.reviews import Opinion

_LONGEST_TERM = 60
# What follows the start of a product's name is often a list of its parts.
_WORDS_OF_NAME = 4
_MOST_TERMS, _SUBJECT_USES = 2500, 200
_WORD_BEFORE = re.compile(r"(\w+) $")
_FEWEST_USES = 3
_VARIED_TERMS = 10


@dataclass
class Term:
    """How an export uses one term, in all its spellings, counted once a review."""

    spellings: Counter[str] = field(default_factory=Counter)
    words_before: Counter[str] = field(default_factory=Counter)
    uses: int = 0
    complaints: int = 0
    in_product_name: int = 0
    capitalised: int = 0

    @property
    def spelling(self) -> str:
        return min(self.spellings, key=lambda spelling: (-self.spellings[spelling], len(spelling), spelling))


class Usage:
    """How an export uses its terms. It grows with the vocabulary, not with the number of reviews."""

    def __init__(self) -> None:
        self.terms: defaultdict[Key, Term] = defaultdict(Term)
        self.opinion_words: set[str] = set()

    def add(self, text: str, opinions: Iterable[Opinion], product: str | None) -> None:
        name = key_of(product or "")[:_WORDS_OF_NAME]
        counted: set[Key] = set()
        for opinion in opinions:
            written = " ".join(opinion.term(text).split())
            self.opinion_words.update(filter(str.isalpha, (written.lower(), opinion.phrase(text).lower())))
            if len(written) > _LONGEST_TERM or has_hidden(written) or not (key := key_of(written)) or key in counted:
                continue
            counted.add(key)
            term = self.terms[key]
            term.spellings[written.lower()] += 1
            term.uses += 1
            term.complaints += not opinion.is_praise
            term.in_product_name += all(word in name for word in key)
            if before := _WORD_BEFORE.search(text[max(0, opinion.term_start - 20) : opinion.term_start]):
                term.words_before[before[1].lower()] += 1
                term.capitalised += written.istitle() and written.isalpha()

    def commonest(self) -> dict[Key, Term]:
        keys = sorted(self.terms, key=lambda key: (-self.terms[key].uses, len(key), key))
        return {key: self.terms[key] for key in keys[:_MOST_TERMS]}

    def product_terms(self) -> list[str]:
        return _product_terms(list(self.commonest().values()))

    def subjects(self) -> list[str]:
        """The product's own names, and the terms that a large export uses most, which may be others."""
        leading = [term.spelling for term in list(self.commonest().values())[:3] if term.uses >= _SUBJECT_USES]
        return [*self.product_terms(), *leading]


def _product_terms(terms: list[Term]) -> list[str]:
    """Those in the products' names, written as proper names, pointed at, or used more than all the rest.

    `terms` come commonest first.
    """
    pointer, pointed_share = _pointer(terms)
    most_uses = sum(term.uses for term in terms) / 2 if len(terms) >= 4 * _VARIED_TERMS else math.inf
    # Some languages give every noun a capital.
    capitals_tell = 2 * sum(term.capitalised for term in terms) < sum(term.words_before.total() for term in terms)
    return [
        term.spelling
        for term in terms
        if 2 * term.in_product_name > term.uses
        or term.uses > most_uses
        or (capitals_tell and term.capitalised >= max(_FEWEST_USES, 0.8 * term.words_before.total()))
        or term.words_before[pointer] >= max(_FEWEST_USES, 0.55 * pointed_share * term.uses)
    ]


def _pointer(terms: list[Term]) -> tuple[str, float]:
    """The word with which this export's writers point at what they bought, and how often they use it of that.

    They write "this phone" but "the battery", "the screen" and "the price". So the word is the one that most sets one
    of the commonest terms apart from the others, where there are enough others to tell.
    """
    if len(terms) < _VARIED_TERMS:
        return "", 1.0
    uses, before, spread = sum(term.uses for term in terms), Counter[str](), Counter[str]()
    for term in terms:
        before.update(term.words_before)
        spread.update(term.words_before.keys())
    candidates = []
    for term in terms[:3]:
        for word, count in term.words_before.items():
            share, elsewhere = count / term.uses, (before[word] - count + 1) / (uses - term.uses)
            if share >= 0.1 and share >= 4 * elsewhere and 1 < spread[word] < max(spread.values()):
                candidates.append((count * math.log(share / elsewhere), word, share))
    return max(candidates, default=(0, "", 1.0))[1:]

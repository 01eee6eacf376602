"""A few specific words for a group of statements: a name from the encoder's bank, or one of its own quotes."""

from collections import Counter
from collections.abc import Collection, Sequence
from math import log

import numpy as np

from plaudit.report.grouping.matching import key_of
from plaudit.report.grouping.wordings import Wordings
from plaudit.report.privacy import has_hidden
from plaudit.runtime.encoder import StatementEncoder

_CANDIDATES = 40
_QUOTE_WORDS = range(2, 8)
_QUOTE_HANDICAP = 0.13  # a quote is part of its own centre, and reads less well than a name
_UNSAID_COST = 0.08
_LEAST_COST_SHARE = 0.4  # with no English quote, plain names are still the safer ones
_ALIEN_COST, _ENOUGH_TO_TELL = 0.25, 1_000  # of a word that none of an export's many wordings has
_FEW_QUOTES = 4  # so few place a centre badly, and their own words are the safer name
_WELL_SAID = 0.15  # the share of a group's quotes that bear a word out


class Namer:
    def __init__(self, wordings: Wordings, encoder: StatementEncoder) -> None:
        self._wordings, self._names, self._is_english = wordings, encoder.names, encoder.is_english
        self._points = wordings.name_points
        uses = Counter(word for name in self._names for word in set(key_of(name)))
        commonest = max(uses.values())
        self._rarity = {word: log(commonest / count) / log(commonest + 1) for word, count in uses.items()}
        self._heard = {word for quote in wordings.quotes[: 5 * _ENOUGH_TO_TELL] for word in key_of(quote)}
        self._alien_cost = _ALIEN_COST * float(np.clip(len(wordings.quotes) / _ENOUGH_TO_TELL, 0.5, 1))

    def names_for(self, centre: np.ndarray, members: Sequence[int], taken: Collection[str] = ()) -> list[str]:
        """The best first. `members` are wordings, the most central first, and `taken` names are case-folded.

        A name loses for each word that the quotes do not use, and most for a rare one: without that, a ride's
        "prices marked up" would be a menu's. Only English quotes can bear a word out, or be a name.
        """
        quotes = [self._wordings.quotes[member] for member in members]
        english = list(filter(self._is_english, quotes))
        said = Counter(word for quote in english for word in set(key_of(quote)))
        cost = _UNSAID_COST * max(len(english) / len(quotes), _LEAST_COST_SHARE)
        cost *= 1 + _FEW_QUOTES / len(quotes)

        def unsaid(name: str) -> float:
            support = {word: min(1, said[word] / (_WELL_SAID * max(len(english), 1))) for word in key_of(name)}
            alien = sum(self._rarity.get(word, 1) for word in support if not said[word] and word not in self._heard)
            weak = sum(self._rarity.get(word, 1) ** 2 * (1 - share) for word, share in support.items())
            return cost * weak + self._alien_cost * alien * len(english) / len(quotes)

        cosines = self._points @ centre
        scores = {self._names[at]: cosines[at] for at in np.argsort(-cosines, kind="stable")[:_CANDIDATES]}
        for member, quote in zip(members[:_CANDIDATES], quotes, strict=False):
            if len(quote.split()) in _QUOTE_WORDS and not has_hidden(quote) and quote in english:
                own_share = (1 - _QUOTE_HANDICAP) / (4 * len(members))
                scores.setdefault(_as_name(quote), self._wordings.points[member] @ centre - _QUOTE_HANDICAP - own_share)
        ranked = sorted(scores, key=lambda name: unsaid(name) - scores[name])
        return [name for name in [*ranked, *quotes] if name.casefold() not in taken]


def _as_name(quote: str) -> str:
    """In lower case like the bank's names, but for abbreviations such as GPS."""
    words = quote.lower().split() if quote.isupper() else quote.split()
    return " ".join(word if word.isupper() else word.lower() for word in words)

"""Which language a review is in. An identifier alone misjudges short texts, so English's own words are heard too."""

import threading
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import pairwise
from math import log
from typing import Any, NamedTuple

import numpy as np

from plaudit.text.language_names import ENGLISH, NAMES
from plaudit.text.spelling import Speller
from plaudit.text.tokens import is_unspaced
from plaudit.text.vocabulary import UNKNOWN, Vocabulary

_MOST_WORDS, _MOST_CHARACTERS = 60, 400
_COMMON_RANK = 300
# The languages of most reviews, and how much less likely each other one is held to be.
_WIDESPREAD = {
    "ar", "da", "de", "en", "es", "fr", "hi", "id", "it", "ja",
    "ko", "nl", "pl", "pt", "ru", "sv", "th", "tr", "vi", "zh",
}  # fmt: skip
_OTHERS_PRIOR = 0.2
# A logistic regression for "not English", rounded, on short training reviews in English, French and German.
_FOR_IDENTIFIER, _FOR_RARITY, _FOR_EACH_WORD, _BIAS = 1.1, 1.45, -0.4, -1.9
_MOST_LOG_ODDS = 15.0
_PLAINLY_ENGLISH = -2.25  # from the words alone, which spares most English reviews the identifier
_SURELY_ENGLISH, _FOREIGN_WORD = -1.0, 2.5
_SURE_ENOUGH = 0.4

_loading = threading.Lock()


class Language(NamedTuple):
    """`code` is None where the text is too short to tell, though it may still be plain that it `is_foreign`."""

    code: str | None
    is_foreign: bool = False


class LanguageJudge:
    def __init__(self, english: Vocabulary) -> None:
        """`english` lists its commonest words first."""
        self.english = english
        ranks = np.arange(len(english)).clip(min=_COMMON_RANK)
        self._rarity = (np.log(ranks / _COMMON_RANK) / log(len(english) / _COMMON_RANK)).tolist()
        self._rarity[UNKNOWN] = 1.0

    @cached_property
    def _speller(self) -> Speller:
        return Speller(self.english)

    def _with_hashtags_apart(self, words: Sequence[str]) -> Sequence[str]:
        """Other unlisted words stay as they are, or every language near English would pass for its misspelling."""
        if "#" not in words:
            return words
        readings = [self._speller.parts(word, True) if before == "#" else () for before, word in pairwise(["", *words])]
        return [part for word, parts in zip(words, readings, strict=True) for part in (parts if parts[1:] else [word])]

    def judge(self, words: Sequence[str]) -> Language:
        opening = self._with_hashtags_apart(words[: 4 * _MOST_WORDS])
        spelled = [word for word in opening if word[:1].isalpha()][:_MOST_WORDS]
        if not spelled:
            return Language(None)
        rows = self.english.ids(spelled)
        odds = _BIAS + _FOR_EACH_WORD * len(rows) + _FOR_RARITY * sum(map(self._rarity.__getitem__, rows))
        if odds > _PLAINLY_ENGLISH:
            chances = _chances(spelled)
            english, rival = chances.pop(ENGLISH), max(chances, key=chances.__getitem__)
            odds += _FOR_IDENTIFIER * min(log((chances[rival] + 1e-9) / (english + 1e-9)), _MOST_LOG_ODDS)
            if odds > (_FOREIGN_WORD if len(rows) == 1 and rows != [UNKNOWN] else 0):
                can_tell = chances[rival] >= _SURE_ENOUGH and (len(rows) > 1 or not spelled[0].isascii())
                return Language(rival if can_tell else None, is_foreign=True)
        # One word, such as "Super" or "OK", is seldom English alone.
        is_sure = len(rows) > 1 and odds < _SURELY_ENGLISH and rows.count(UNKNOWN) < len(rows)
        return Language(ENGLISH if is_sure else None)


def _chances(words: Sequence[str]) -> dict[str, float]:
    # Where a script has no spaces, each character is a word here.
    spaced = "".join(word if is_unspaced(word) else f" {word} " for word in words)
    with _loading:
        identifier = _identifier()
    ranked = identifier.rank(f" {' '.join(spaced.split())[:_MOST_CHARACTERS]} ")
    weights = {code: chance * (1 if code in _WIDESPREAD else _OTHERS_PRIOR) for code, chance in ranked}
    total = sum(weights.values())
    return {code: weight / total for code, weight in weights.items()}


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(list(NAMES))
    return identifier

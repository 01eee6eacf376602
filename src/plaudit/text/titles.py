"""Titles as the decoder sees them: which are worth learning, and how a review's words become its outputs."""

import re
from collections.abc import Sequence

from plaudit.text.tokens import is_word, tokenize
from plaudit.text.vocabulary import SPECIALS

_STAR_COUNT = re.compile(r"(one|two|three|four|five|[1-5]([.,]\d)?)( out of (5|five))? stars?")
_PAIRED_MARKS = frozenset("\"'()[]{}*<>")


def title_words(title: str | None, review_words: Sequence[str]) -> list[str]:
    """The words to learn from a title: none if a shop made it from the stars or from the review's own text."""
    words = tokenize(title or "").words
    wording = " ".join(filter(is_word, words))
    if not wording or _STAR_COUNT.fullmatch(wording):
        return []
    if "..." in (words[0], words[-1]) and wording in " ".join(filter(is_word, review_words)):
        return []
    while not is_word(words[-1]):
        words.pop()
    # A decoder that never repeats a token could not close a quote.
    return [word for word in words if word not in _PAIRED_MARKS]


def copy_slots(words: Sequence[str], ids: Sequence[int], title_vocabulary: int) -> list[int]:
    """Each token's place in the vocabulary extended by the review's own words (Eq. 19).

    A word that the decoder cannot write takes the slot `title_vocabulary` + its first position.
    """
    first: dict[str, int] = {}
    return [
        row if len(SPECIALS) <= row < title_vocabulary else first.setdefault(word, title_vocabulary + position)
        for position, (word, row) in enumerate(zip(words, ids, strict=True))
    ]

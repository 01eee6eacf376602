"""Reads a word that a model does not list through words that it does: "terible", "#neveragain"."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import compress, count
from math import inf, log

from plaudit.text.tokens import Tokens
from plaudit.text.vocabulary import SPECIALS, UNKNOWN, Vocabulary

# Costs are in nats. The cheapest account of a word wins: a new word, one slip in a known word, or known words joined.
_NEW_WORD, _NEW_LETTER = 7.0, 2.3
_LIKELY_SLIP, _ODD_SLIP = 7.0, 10.0  # a word has few ways to lose, swap or double letters, and many to gain a wrong one
_JOIN = 3.0
_COMMON_WORDS = 12_000  # a rarer word is no likelier than a new one
_COMMON_SHORT_WORDS = 300  # lower down, "words" of one or two letters are scraps that would spell anything
_SHORTEST, _LONGEST = 4, 40
_ENDING = 5

Account = tuple[float, tuple[str, ...]]  # a cost, and known words
_NO_ACCOUNT: Account = (inf, ())


class Speller:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self.parts = _reader_of(tuple(vocabulary.words[len(SPECIALS) : _COMMON_WORDS]))

    def respelled(self, review: Tokens) -> Tokens:
        """The review with its slips mended and its hashtags' words apart. Offsets still point into the same text."""
        rows = self._vocabulary.ids(review.words)
        if UNKNOWN not in rows:
            return review
        words, unknown = review.words, compress(count(), map(UNKNOWN.__eq__, rows))
        readings = {at: parts for at in unknown if (parts := self.parts(words[at], at > 0 and words[at - 1] == "#"))}
        return review.replacing(readings) if readings else review


@lru_cache(maxsize=4)
def _reader_of(common: tuple[str, ...]) -> Callable[[str, bool], tuple[str, ...]]:
    """Models that descend from one another list the same common words, and so share their readings."""
    return lru_cache(maxsize=20_000)(_CommonWords(common).parts)


class _CommonWords:
    def __init__(self, words: Iterable[str]) -> None:
        ranked = enumerate(words, 1)
        # Zipf's law, since a vocabulary lists its commonest words first.
        self._costs = {word: log(10 * rank) for rank, word in ranked if len(word) > 2 or rank < _COMMON_SHORT_WORDS}

    def parts(self, word: str, is_hashtag: bool) -> tuple[str, ...]:
        """The known words that `word` stands for, or none."""
        if not (_SHORTEST <= len(word) <= _LONGEST and word.isascii() and word.isalpha()):
            return ()
        # Elsewhere, what looks joined is often a real word that means its parts' opposite: "insincere", "joyless".
        accounts = [(_NEW_WORD + _NEW_LETTER * len(word), ()), self._split(word) if is_hashtag else _NO_ACCOUNT]
        accounts += [(self._costs[meant] + slip, (meant,)) for meant, slip in self._slips(word) if meant in self._costs]
        return min(accounts)[1]

    def _split(self, word: str) -> Account:
        """The cheapest way to spell `word` with known words."""
        best: dict[int, Account] = {0: (-_JOIN, ())}
        for start in range(len(word)):
            for end in range(start + 1, len(word) + 1) if start in best else ():
                if (part := word[start:end]) in self._costs:
                    cost, parts = best[start]
                    best[end] = min(best.get(end, _NO_ACCOUNT), (cost + _JOIN + self._costs[part], (*parts, part)))
                if part not in self._next_letters:
                    break
        return best.get(len(word), _NO_ACCOUNT)

    def _slips(self, word: str) -> Iterator[tuple[str, float]]:
        """Strings that one slip of the hand turns into `word`, each with the cost of that slip."""
        for place in range(1, len(word) + 1):  # the first letter is seldom wrong
            before, after = word[:place], word[place:]
            yield before + after[1:], _LIKELY_SLIP if after[:1] == before[-1] else _ODD_SLIP
            if before not in self._next_letters:
                return
            yield before + after[1:2] + after[:1] + after[2:], _LIKELY_SLIP
            for letter in self._next_letters[before] if after[1:][-_ENDING:] in self._endings else ():
                yield before + letter + after, _LIKELY_SLIP
                yield before + letter + after[1:], _ODD_SLIP

    @cached_property
    def _endings(self) -> set[str]:
        """No letter need be tried before what ends no known word."""
        return {ending[place:] for ending in {word[-_ENDING:] for word in self._costs} for place in range(_ENDING + 1)}

    @cached_property
    def _next_letters(self) -> dict[str, str]:
        """For each beginning of a known word, the letters that may follow it."""
        letters: dict[str, str] = {}
        for word in self._costs:
            for place in reversed(range(1, len(word))):
                known = letters.get(word[:place], "")
                letters[word[:place]] = known if word[place] in known else known + word[place]
                if known:
                    break
        return letters

"""Split a review into normalised words that remember where they came from."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, chain, compress, pairwise

import regex

from plaudit.text.markup import FILLER, mask_markup

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
_FIRST = rf"[\p{{L}}\p{{N}}--[{_UNSPACED}]]"
_REST = rf"[0-9A-Za-z\p{{L}}\p{{N}}\p{{M}}\p{{Cf}}--[\u200b{_UNSPACED}]]*+"
_APOSTROPHE = rf"['’‘`´]{FILLER}*+"
# Corpora that were tokenised once already write "do n't", "don 't" and "don ' t".
_CONTRACTION = rf" ?(?:[nN]{_APOSTROPHE}[tT]|{_APOSTROPHE} ?(?i:[tsmd]|re|ve|ll))(?![\p{{L}}\p{{N}}'’-])"
_TOKEN = regex.compile(
    rf"({_FIRST}{_REST}(?:(?<=\d)[.,]\d{_REST})*+(?:{_CONTRACTION})?"
    r"|\.{2,}"
    r"|[^\s\p{Cc}\p{Cf}\p{Cs}\p{M}][\p{M}\p{Cf}\p{Emoji_Modifier}]*+)",
    regex.VERSION1,
)
# The same rule for ASCII alone, where the standard library runs it five times faster.
_ASCII_TOKEN = re.compile(
    r"([0-9A-Za-z]++(?:(?<=\d)[.,]\d[0-9A-Za-z]*+)*+"
    r"(?: ?(?:[nN]['`][tT]|['`] ?(?i:[tsmd]|re|ve|ll))(?![0-9A-Za-z'-]))?"
    r"|\.{2,}|[!-~])"
)
_DECORATION = regex.compile(r"[ \p{Cf}\p{Variation_Selector}]|(?<=.)\p{Emoji_Modifier}")
_PLAIN_MARKS = str.maketrans("’‘`´ʼ“”„–—İ", "'''''\"\"\"--i")
_WORDLIKE = regex.compile(r"[\p{L}\p{N}\p{So}]")
_SENTENCE_ENDS = frozenset([".", "!", "?", "...", "。", "؟", "۔", "।"])
_UNSPACED_START = regex.compile(f"[{_UNSPACED}]")
_LONGEST_CACHED = 40


def _normalise(token: str) -> str:
    if token.startswith(".."):
        return "..."
    return _DECORATION.sub("", unicodedata.normalize("NFKC", token.translate(_PLAIN_MARKS)).lower())


class _NormalForms(dict[str, str]):
    """A bounded cache: a plain dict look-up is several times faster than `lru_cache`."""

    def __missing__(self, token: str) -> str:
        word = _normalise(token)
        if len(token) <= _LONGEST_CACHED:
            if len(self) > 100_000:
                self.clear()
            self[token] = word
        return word


_normal_form = _NormalForms().__getitem__


@lru_cache(maxsize=4096)
def _starts_a_word(character: str) -> bool:
    return bool(_WORDLIKE.match(character))


def is_word(word: str) -> bool:
    """True for words, numbers and emoji; False for punctuation."""
    return _starts_a_word(word[:1])


def is_unspaced(word: str) -> bool:
    """True in Chinese, Japanese and Thai, which put no spaces between words."""
    return not word.isascii() and bool(_UNSPACED_START.match(word))


class Tokens:
    """A text's words. Offsets and sentences cost extra, so they are found on first use."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._original: Tokens | None = None
        self._masked = mask_markup(text)
        self._pattern = _ASCII_TOKEN if self._masked.isascii() else _TOKEN
        self.words: list[str] = list(map(_normal_form, self._pattern.findall(self._masked)))

    @cached_property
    def _edges(self) -> list[int]:
        """Each token's start and end in turn. Splitting finds them with no Python step for each token."""
        if self._original:
            return self._original._edges.copy()
        return list(accumulate(map(len, self._pattern.split(self._masked)[:-1])))

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        return list(zip(self._edges[::2], self._edges[1::2], strict=True))

    def span(self, first: int, end: int) -> tuple[int, int]:
        """The characters of a range of tokens."""
        return self._edges[2 * first], self._edges[2 * end - 1]

    @cached_property
    def sentence_starts(self) -> list[int]:
        """The first token of each sentence. A line break ends a sentence too."""
        words = self.words
        after_ends = compress(range(1, len(words)), map(_SENTENCE_ENDS.__contains__, words))
        starts = {0, *(position for position in after_ends if words[position] not in _SENTENCE_ENDS)}
        if "\n" in self._masked:
            starts.update(bisect_right(self._edges, gap.start()) // 2 for gap in re.finditer("\n", self._masked))
        return sorted(starts - {len(words)})

    def replacing(self, readings: Mapping[int, Sequence[str]]) -> "Tokens":
        """A copy with other words at some positions. Several words divide their token's letters between them."""
        copy = Tokens("")
        copy.text, copy._masked, copy._pattern, copy.words = self.text, self._masked, self._pattern, list(self.words)
        copy._original = self
        for position in sorted(readings, reverse=True):
            parts = readings[position]
            if len(parts) > 1:
                start, end = copy.span(position, position + 1)
                edges = list(accumulate(map(len, parts), initial=start))
                if edges[-1] != end:  # markup or a ligature lies inside it
                    continue
                copy._edges[2 * position : 2 * position + 2] = chain.from_iterable(pairwise(edges))
            copy.words[position : position + 1] = parts
        return copy

    def as_written(self, position: int) -> str:
        """One token in its own case, without markup."""
        start, end = self.span(position, position + 1)
        return self._masked[start:end].replace(FILLER, "").replace(" ", "")

    def covering(self, start: int, end: int) -> tuple[int, int]:
        """The range of tokens that a character range touches, or the nearest token if it touches none."""
        first = min(bisect_right(self.spans, start, key=lambda span: span[1]), len(self.words) - 1)
        return first, max(bisect_left(self.spans, end, key=lambda span: span[0]), first + 1)

    def occurrences(self, term: str) -> list[tuple[int, int]]:
        """Character ranges where `term` stands as whole words, in any case; "lid" is found in "lid's" too."""
        wanted = Tokens(term).words
        if not wanted:
            return []
        found = []
        for last in range(len(wanted) - 1, len(self.words)):
            first = last - len(wanted) + 1
            if self.words[last] in (wanted[-1], wanted[-1] + "'s") and self.words[first:last] == wanted[:-1]:
                start, end = self.spans[last]
                if self.words[last] != wanted[-1]:
                    end = start + len(self._masked[start : end - 1].rstrip(" '’‘`´ʼ" + FILLER))
                found.append((self.spans[first][0], end))
        return found


def tokenize(text: str) -> Tokens:
    return Tokens(text)

"""Where the words of a topics file stand in a review."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from snowballstemmer import stemmer

from plaudit.report.grouping.topics_file import TopicEntry

Key = tuple[str, ...]

_NOT = "not"
# The file format promises that "not turn on" takes "won't turn on".
_WORD = re.compile(r"(?P<not>(?:\w+n['’`]t|(?:do|does|did|will|can) ?not|never)\b)|[^\W_]+", re.IGNORECASE)
_SHORT_WORD = 3


@lru_cache(maxsize=1 << 16)
def _stem(word: str) -> str:
    # A stemmer keeps state, so threads cannot share one.
    return stemmer("english").stemWord(word.lower())


def _key(words: Iterable[re.Match[str]]) -> Key:
    return tuple(_NOT if word["not"] else _stem(word[0]) for word in words)


@lru_cache(maxsize=1 << 14)
def key_of(text: str) -> Key:
    """One form for "Leaking lids" and "leaked lid"."""
    return _key(_WORD.finditer(text))


class Hit(NamedTuple):
    topic: int
    start: int
    end: int
    words: int
    is_denied: bool


class _Runs:
    """Runs of words and the topic that each stands for."""

    def __init__(self, entries: Iterable[tuple[str, int]], *, is_loose: bool) -> None:
        self._is_loose = is_loose
        self._by_first_word: defaultdict[str, list[tuple[Key, int]]] = defaultdict(list)
        for entry, topic in entries:
            if key := key_of(entry):
                self._by_first_word[key[0]].append((key, topic))

    def find(self, text: str) -> Iterator[Hit]:
        if not self._by_first_word:
            return
        words = list(_WORD.finditer(text))
        key = _key(words)
        for first, word in enumerate(key):
            for wanted, topic in self._by_first_word.get(word, ()):
                if (last := self._end(wanted, key, first)) is not None:
                    is_denied = _NOT in key[max(0, first - 2) : first]
                    yield Hit(topic, words[first].start(), words[last].end(), len(wanted), is_denied)

    def _end(self, wanted: Key, key: Key, place: int) -> int | None:
        """A loose run may gain a word or lose a short one: "hold a charge" takes "holds its charge"."""
        for number, word in enumerate(wanted[1:], 2):
            ahead = key[place + 1 : place + 2 + self._is_loose]
            if word in ahead and _NOT not in ahead[: ahead.index(word)]:
                place += ahead.index(word) + 1
            elif not self._is_loose or number == len(wanted) or len(word) > _SHORT_WORD or word == _NOT:
                return None
        return place


class Matcher:
    """The first `preferred` topics are the user's, and win over the others wherever both fit."""

    def __init__(self, topics: list[TopicEntry], ignore: list[str], preferred: int) -> None:
        self._preferred = preferred
        terms = [(term, number) for number, topic in enumerate(topics) for term in topic.terms]
        complaints = [(phrase, number) for number, topic in enumerate(topics) for phrase in topic.phrases]
        praise = [(phrase, number) for number, topic in enumerate(topics) for phrase in topic.praise]
        self._as_written = {term.casefold(): topic for term, topic in reversed(terms)}
        self._ignored = set(map(key_of, ignore))
        self._terms = _Runs(terms, is_loose=False)
        self.complaints, self.praise = _Runs(complaints, is_loose=True), _Runs(praise + complaints, is_loose=True)
        self.by_term = lru_cache(maxsize=1 << 16)(self._by_term)

    def _by_term(self, term: str) -> int | None:
        if term.casefold() in self._as_written:
            return self._as_written[term.casefold()]
        key, hit = key_of(term), self.best(self.terms_in(term))
        is_ignored = key in self._ignored or (key[-1:] in self._ignored and hit and hit.words < len(key))
        return hit.topic if hit and not is_ignored else None

    def terms_in(self, text: str) -> Iterator[Hit]:
        return self._terms.find(text)

    def best(self, hits: Iterable[Hit]) -> Hit | None:
        return max(hits, key=lambda hit: (hit.topic < self._preferred, hit.words, -hit.start), default=None)

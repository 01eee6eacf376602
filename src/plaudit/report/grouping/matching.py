"""Which topic an opinion belongs to."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby

from plaudit.report.grouping.topics import TopicSet
from plaudit.report.grouping.vocabulary import vocabulary
from plaudit.report.grouping.wording import Key, phrase_key, term_key

_LINKS = frozenset({"of", "on", "for", "in", "with", "from", "to", "at", "and", "or", "when"})


def noun_groups(term: Key) -> list[Key]:
    """Split "quality of the screen" into "quality" and "screen". In each group the last word is what is meant."""
    return [tuple(group) for is_link, group in groupby(term, _LINKS.__contains__) if not is_link]


class _Index:
    """Runs of words and the topic that each stands for. The first topic to claim a run keeps it."""

    def __init__(self, entries: Iterable[tuple[Key, int]]) -> None:
        self.topics: dict[Key, int] = {}
        for key, topic in entries:
            self.topics.setdefault(key, topic)
        self._first_words = {key[0] for key in self.topics if key}
        self._longest = max(map(len, self.topics), default=0)

    def find(self, key: Key) -> Iterator[tuple[int, int, int]]:
        """Yield (start, end, topic) for each known run in `key`."""
        for start, word in enumerate(key):
            if word in self._first_words:
                for end in range(start + 1, min(start + self._longest, len(key)) + 1):
                    if (topic := self.topics.get(key[start:end])) is not None:
                        yield start, end, topic


class Matcher:
    """Places an opinion by its target or, where that names no topic, by its wording.

    The first `preferred` topics are the user's, and win over the others wherever both fit.
    """

    def __init__(self, topics: TopicSet, preferred: int = 0) -> None:
        numbered = list(enumerate(topics.topics))
        self._preferred = preferred
        self._terms = _Index((term_key(term), n) for n, topic in numbered for term in topic.terms)
        complaints = [(phrase_key(phrase), n) for n, topic in numbered for phrase in topic.phrases]
        praise = [(phrase_key(phrase), n) for n, topic in numbered for phrase in topic.praise]
        self._phrases = {False: _Index(complaints), True: _Index(praise + complaints)}
        self._ignored = {term_key(word) for word in topics.ignore}
        self.by_term = lru_cache(maxsize=1 << 16)(self._by_term)
        self.by_phrase = lru_cache(maxsize=1 << 16)(self._by_phrase)

    def _by_term(self, term: str) -> int | None:
        key = term_key(term)
        if key in self._terms.topics:
            return self._terms.topics[key]
        if key in self._ignored:
            return None
        attributes = vocabulary().attributes
        candidates = []
        for position, group in enumerate(noun_groups(key)):
            # A "camera phone" is a phone, whatever is said before its last word.
            names_product = group[-1:] in self._ignored
            for start, end, topic in self._terms.find(group):
                is_specific = end - start > 1 or group[start] not in attributes
                # An attribute that only describes another word, as in "last step", is not what is meant.
                if end == len(group) or (not names_product and (is_specific or group[end] in attributes)):
                    candidates.append((is_specific, topic < self._preferred, -position, end, -start, topic))
        return max(candidates)[-1] if candidates else None

    def _by_phrase(self, phrase: str, is_praise: bool) -> int | None:
        candidates = [
            (topic < self._preferred, end - start, -start, topic)
            for start, end, topic in self._phrases[is_praise].find(phrase_key(phrase))
        ]
        return max(candidates)[-1] if candidates else None

"""The topics of one export: the user's, the common ones that it uses, and its own."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from plaudit.report.grouping.matching import noun_groups
from plaudit.report.grouping.topics import Topic, TopicSet
from plaudit.report.grouping.vocabulary import CommonTopic, vocabulary
from plaudit.report.grouping.wording import NOT, Key, phrase_key, phrase_words, singular, stem, term_key, words
from plaudit.report.reviews import Opinion

MOST_OWN_TOPICS = 60
LONGEST_TERM = 60

_DETERMINED = re.compile(r"\b(this|these|the) (\w+)")
_END_OF_NAME = re.compile(r",| - |--|\(|\||\b(?:with|for|w/)", re.IGNORECASE)


class _Head(NamedTuple):
    """The word that a target is about, as keyed and as written, and the word before it."""

    key: str
    written: str
    modifier: str


@lru_cache(maxsize=1 << 16)
def _head(term: str) -> _Head | None:
    attributes = vocabulary().attributes
    for group in noun_groups(phrase_words(term)):
        for position in reversed(range(len(group))):
            if singular(group[position]) not in attributes:
                return _Head(singular(group[position]), group[position], group[position - 1] if position else "")
    return None


@lru_cache(maxsize=1 << 12)
def _name_words(product: str) -> frozenset[str]:
    """The words that name a product, without the list of features that often follows them."""
    return frozenset(term_key(_END_OF_NAME.split(product, maxsplit=1)[0]))


class Usage:
    """How an export uses its words. It grows with the vocabulary, not with the number of reviews."""

    def __init__(self) -> None:
        self.reviews = 0
        self.terms: Counter[Key] = Counter()
        self.spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.modifiers: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.heads: Counter[str] = Counter()
        self.in_product_name: Counter[str] = Counter()
        self.capitalised: Counter[str] = Counter()
        self.mid_sentence: Counter[str] = Counter()
        self.determined: Counter[tuple[str, str]] = Counter()
        self.in_phrases: Counter[str] = Counter()
        self.lone_complaints: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def add(self, text: str, opinions: Iterable[Opinion], product: str | None) -> None:
        self.reviews += 1
        self.determined.update(set(_DETERMINED.findall(text.lower())))
        counted: set[str] = set()
        for opinion in opinions:
            term = opinion.term(text)
            if 0 < len(term) <= LONGEST_TERM and term.lower() not in counted:
                counted.add(term.lower())
                self._add_term(term, text[max(0, opinion.term_start - 2) : opinion.term_start], product)
            phrase = phrase_words(opinion.phrase(text))
            self.in_phrases.update(map(stem, phrase))
            if not opinion.is_praise and not term and len(phrase) == 1:
                self.lone_complaints[stem(phrase[0])][phrase[0]] += 1

    def _add_term(self, term: str, before: str, product: str | None) -> None:
        if len(key := term_key(term)) <= 2:
            self.terms[key] += 1
        if (head := _head(term)) is None:
            return
        self.heads[head.key] += 1
        self.spellings[head.key][head.written] += 1
        if head.modifier:
            self.modifiers[head.key][head.modifier] += 1
        if product and head.key in _name_words(product):
            self.in_product_name[head.key] += 1
        place = term.lower().find(head.written)
        if (before + term[:place]).rstrip()[-1:].isalpha():
            self.mid_sentence[head.key] += 1
            written = term[place : place + len(head.written)]
            self.capitalised[head.key] += written not in (written.lower(), written.upper())

    def spelling(self, head: str) -> str:
        return self.spellings[head].most_common(1)[0][0]

    def share_after_this(self, head: str) -> float:
        """Reviewers write "this phone" of what they bought, and "the battery" of its parts."""
        pointed, plain = (
            sum(self.determined[determiner, written] for determiner in determiners for written in self.spellings[head])
            for determiners in (("this", "these"), ("the",))
        )
        return pointed / (pointed + plain) if pointed >= 3 else 0.0


def choose_topics(usage: Usage, products: Iterable[str], given: TopicSet | None = None) -> TopicSet:
    """Return the topics of `given`, unchanged and first, followed by those found in the export."""
    given = given or TopicSet()
    fewest = max(2 if usage.reviews < 200 else 3, usage.reviews // 1000)
    ignore = list(dict.fromkeys([*given.ignore, *_product_words(usage, products, fewest)]))
    topics = list(given.topics)
    if given.discover:
        claims = _Claims(topics, ignore)
        for common in _by_use(usage):
            claims.add(_adopt(common, usage, claims))
        for topic in [*_own_targets(usage, claims, fewest), *_own_complaints(usage, claims, fewest)]:
            claims.add(topic)
    return TopicSet(discover=given.discover, ignore=ignore, topic=topics)


class _Claims:
    """Adds topics to a list so that no name, term or phrase is in two of them."""

    def __init__(self, topics: list[Topic], ignore: list[str]) -> None:
        self._topics = topics
        self.ignored = set(map(term_key, ignore))
        self.names = self.ignored | {term_key(topic.name) for topic in topics}
        self.terms = {term_key(term) for term in [*ignore, *(term for topic in topics for term in topic.terms)]}
        self.phrases = {phrase_key(phrase) for phrase in [*ignore, *(p for topic in topics for p in topic.phrases)]}
        self._praise = {phrase_key(phrase) for topic in topics for phrase in topic.praise}

    def add(self, topic: Topic | None) -> None:
        if topic is None or term_key(topic.name) in self.names:
            return
        self.names.add(term_key(topic.name))
        terms = _claim(topic.terms, self.terms, term_key)
        phrases = _claim(topic.phrases, self.phrases, phrase_key)
        if terms or phrases:
            praise = _claim(topic.praise, self._praise, phrase_key)
            self._topics.append(Topic(name=topic.name, terms=terms, phrases=phrases, praise=praise))


def _claim(entries: list[str], taken: set[Key], key_of: Callable[[str], Key]) -> list[str]:
    kept = []
    for entry in entries:
        if (key := key_of(entry)) and key not in taken:
            taken.add(key)
            kept.append(entry)
    return kept


def _uses(terms: list[str], usage: Usage) -> int:
    return sum(usage.terms[key] for key in set(map(term_key, terms)))


def _by_use(usage: Usage) -> list[CommonTopic]:
    """The most used topic chooses first, so a hotel's "reception" goes to its staff and a phone's to its signal."""
    return sorted(vocabulary().topics, key=lambda common: -_uses(common.terms, usage))


def _adopt(common: CommonTopic, usage: Usage, claims: _Claims) -> Topic | None:
    if term_key(common.terms[0]) in claims.terms:
        return None
    uses = _uses(common.terms, usage)
    terms = common.terms + [word for word in common.also if uses and 2 * uses >= usage.terms[term_key(word)]]
    free = [term for term in common.terms if term_key(term) not in claims.terms]
    name = common.name or max(free, key=lambda term: usage.terms[term_key(term)])
    return Topic(name=name, terms=terms, phrases=common.phrases, praise=common.praise)


def _product_words(usage: Usage, products: Iterable[str], fewest: int) -> list[str]:
    """Words for the product itself, its brand or its rivals."""
    known = vocabulary()
    common = {key[-1] for topic in known.topics for key in map(term_key, topic.terms + topic.also)}
    brands = {key[0] for product in products if len(key := term_key(product)) > 1}
    # "This little thing" does not make "little" the product.
    adjectives = known.verdicts | {stem(phrase) for topic in known.topics for phrase in topic.phrases}
    nouns = (
        (head, uses)
        for head, uses in usage.heads.most_common()
        if head not in known.vague and (head in common or stem(head) not in adjectives)
    )
    found: list[str] = []
    for rank, (head, uses) in enumerate(nouns):
        if uses < fewest:
            break
        pointed_at = usage.share_after_this(head)
        if head in common:
            is_product = rank < 3 and pointed_at >= 0.25
        else:
            is_product = (
                pointed_at >= (0.1 if rank == 0 else 0.3)
                or head in brands
                or (len(head) >= 4 and any(word.startswith(head) for word in found[:1]))
                or 2 * usage.in_product_name[head] > uses
                or 5 * usage.capitalised[head] > 2 * max(usage.mid_sentence[head], 2)
            )
        if is_product:
            found.append(usage.spelling(head))
    return found


def _own_targets(usage: Usage, claims: _Claims, fewest: int) -> list[Topic]:
    known = vocabulary()
    in_known_terms = Counter[str]()
    for key in claims.terms:
        if len(key) > 1:
            in_known_terms[key[-1]] += usage.terms[key]
    topics: list[Topic] = []
    for head, uses in usage.heads.most_common():
        if uses < fewest or len(topics) == MOST_OWN_TOPICS:
            break
        word = usage.spelling(head)
        if (
            (head,) in claims.terms
            or uses - in_known_terms[head] < fewest
            or head in known.vague
            or stem(head) in known.verdicts
            or (stem(head),) in claims.phrases
            or not _is_plain_word(word)
        ):
            continue
        modifier, together = max(usage.modifiers[head].items(), key=lambda item: item[1], default=("", 0))
        compound = f"{modifier} {word}"
        is_compound = 2 * together > uses and _is_plain_word(modifier) and term_key(compound) not in claims.terms
        is_compound = is_compound and (singular(modifier),) not in claims.ignored and modifier not in known.vague
        # A word that is nearly always a target means the same in "no flash" as in "the flash".
        in_wording = [word] if uses >= 3 * usage.in_phrases[stem(head)] else []
        topics.append(Topic(name=compound if is_compound else word, terms=[word], phrases=in_wording))
    return topics


def _own_complaints(usage: Usage, claims: _Claims, fewest: int) -> list[Topic]:
    """Words that are often a whole complaint by themselves, such as "wobbles" or "sheds"."""
    known = vocabulary()
    topics = []
    for root, spellings in usage.lone_complaints.items():
        word = spellings.most_common(1)[0][0]
        if (
            spellings.total() >= max(5, 2 * fewest, usage.in_phrases[root] / 3)
            and (root,) not in claims.phrases
            and root not in known.verdicts
            and singular(word) not in known.vague
            and _is_plain_word(word)
        ):
            topics.append(Topic(name=word, phrases=[word]))
    return topics


def _is_plain_word(word: str) -> bool:
    """Not a model number or an initial."""
    return len(word) > 1 and word != NOT and words(word) == [word] and not any(map(str.isdigit, word))

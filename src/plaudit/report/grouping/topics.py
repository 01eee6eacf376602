"""The topics of one export: the user's, and those that its opinions' terms form by meaning."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from plaudit.report.grouping.matching import Key, Matcher, key_of
from plaudit.report.grouping.topics_file import TopicEntry, TopicSet
from plaudit.report.privacy import has_hidden
from plaudit.report.reviews import Floats, Opinion
from plaudit.runtime.encoder import StatementEncoder

MOST_COMPLAINED_OF, MOST_PRAISED = 60, 30
# A term of one review is a topic only while there are fewer topics than this.
_FEW_TOPICS = 10
_LONGEST_TERM = 60
_MOST_TERMS = 2500
_SAME_MEANING = 0.7
_PRODUCT = "product"
_END_OF_NAME = re.compile(r",| - |--|\(|\||(?<=\w) (?=[a-z]+\b)")
_WORD_BEFORE = re.compile(r"(\w+) $")


@dataclass
class _Term:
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
        self.terms: defaultdict[Key, _Term] = defaultdict(_Term)
        self.opinion_words: set[str] = set()

    def add(self, text: str, opinions: Iterable[Opinion], product: str | None) -> None:
        # What follows a product's name is often a list of its parts.
        name = (
            key_of(_END_OF_NAME.split(product, maxsplit=1)[0] if product[:1].isupper() else product) if product else ()
        )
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
                term.capitalised += written not in (written.lower(), written.upper())


@dataclass
class _Cluster:
    """Terms that mean the same as the first, which is the commonest. `entry` is set where they are the user's."""

    terms: list[str]
    entry: TopicEntry | None = None
    is_ignored: bool = False
    uses: int = 0
    complaints: int = 0


def choose_topics(usage: Usage, encoder: StatementEncoder, given: TopicSet) -> tuple[list[TopicEntry], list[str]]:
    """The topics of `given`, first, and those found in the export; and the terms that are no topic."""
    if not given.discover or not usage.terms:
        return list(given.topics), list(given.ignore)
    commonest = sorted(usage.terms, key=lambda key: (-usage.terms[key].uses, len(key), key))[:_MOST_TERMS]
    terms = {key: usage.terms[key] for key in commonest}
    vectors = dict(zip(terms, encoder.embed([term.spelling for term in terms.values()]), strict=True))
    ignore = list(dict.fromkeys([*given.ignore, *_product_terms(terms, vectors, encoder)]))
    clusters = _merge(terms, vectors, encoder, given.topics, ignore)
    taken = {topic.name.casefold() for topic in given.topics}
    found = [c for c in clusters if not (c.entry or c.is_ignored or c.terms[0].casefold() in taken)]
    own = [cluster.entry.model_copy(update={"terms": cluster.terms}) for cluster in clusters if cluster.entry]
    return own + [TopicEntry(name=cluster.terms[0], terms=cluster.terms) for cluster in _leading(found)], ignore


def _merge(
    terms: dict[Key, _Term],
    vectors: dict[Key, Floats],
    encoder: StatementEncoder,
    own: list[TopicEntry],
    ignore: list[str],
) -> list[_Cluster]:
    """Each term, the commonest first, joins the nearest cluster that means the same or that it names, or starts one.

    Only a cluster's first term attracts others, so that no chain of near neighbours forms.
    """
    clusters = [_Cluster(list(entry.terms), entry) for entry in own] + [_Cluster([w], is_ignored=True) for w in ignore]
    leaders = np.zeros((len(clusters) + len(terms), len(next(iter(vectors.values())))), np.float32)
    if clusters:
        leaders[: len(clusters)] = encoder.embed([*((entry.terms or [entry.name])[0] for entry in own), *ignore])
    owner = {key_of(term): number for number, cluster in reversed(list(enumerate(clusters))) for term in cluster.terms}
    matcher = Matcher(own, ignore, len(own))
    for key, term in terms.items():
        if key in owner or matcher.by_term(term.spelling) is not None:
            continue
        likeness = leaders[: len(clusters)] @ vectors[key]
        named = {owner[part] for part in _parts(key) if part in owner}
        near = np.flatnonzero(likeness >= _SAME_MEANING).tolist()
        if named or near:
            number = max(named or near, key=lambda number: likeness[number])
        else:
            number, leaders[len(clusters)] = len(clusters), vectors[key]
            clusters.append(_Cluster([]))
        cluster = clusters[number]
        # A topic takes the longer terms that name it alone without their being listed.
        if named != {number}:
            cluster.terms.append(term.spelling)
            owner[key] = number
        cluster.uses += term.uses
        cluster.complaints += term.complaints
    return clusters


def _parts(key: Key) -> list[Key]:
    return [key[start:end] for start in range(len(key)) for end in range(start + 1, len(key) + 1)]


def _leading(clusters: list[_Cluster]) -> list[_Cluster]:
    """Topics are kept by their place and not by their share, so that more happy reviews remove no complaint."""
    kept: set[str] = set()
    for count, most in ((lambda c: c.complaints, MOST_COMPLAINED_OF), (lambda c: c.uses - c.complaints, MOST_PRAISED)):
        ranked = sorted(filter(count, clusters), key=count, reverse=True)[:most]
        kept |= {cluster.terms[0] for place, cluster in enumerate(ranked) if cluster.uses > 1 or place < _FEW_TOPICS}
    return [cluster for cluster in clusters if cluster.terms[0] in kept]


def _product_terms(terms: dict[Key, _Term], vectors: dict[Key, Floats], encoder: StatementEncoder) -> list[str]:
    return []

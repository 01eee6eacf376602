"""The topics of one export: the user's, and those that its opinions' terms form by meaning."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from plaudit.report.grouping.matching import Key, Matcher, key_of
from plaudit.report.grouping.topics_file import TopicEntry, TopicSet
from plaudit.report.grouping.usage import Term, Usage
from plaudit.report.reviews import Floats
from plaudit.runtime.encoder import StatementEncoder

MOST_COMPLAINED_OF, MOST_PRAISED = 60, 30
# A term of one review is a topic only while there are fewer topics than this.
_FEW_TOPICS = 10
_SAME_MEANING = 0.7
_HEAD_START = 3
# Whatever means the same as this word is no topic.
_PRODUCT = "product"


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
    terms = usage.commonest()
    vectors = dict(zip(terms, encoder.embed([term.spelling for term in terms.values()]), strict=True))
    claimed = {key_of(term) for topic in given.topics for term in topic.terms}
    wholes = [term for term in [_PRODUCT, *usage.product_terms()] if key_of(term) not in claimed]
    ignore = list(dict.fromkeys([*given.ignore, *wholes]))
    clusters = _merge(terms, vectors, encoder, given.topics, ignore)
    taken = {topic.name.casefold() for topic in given.topics}
    found = [c for c in clusters if not (c.entry or c.is_ignored or c.terms[0].casefold() in taken)]
    own = [cluster.entry.model_copy(update={"terms": cluster.terms}) for cluster in clusters if cluster.entry]
    return own + [TopicEntry(name=cluster.terms[0], terms=cluster.terms) for cluster in _leading(found)], ignore


def _merge(
    terms: dict[Key, Term],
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
    ignored, generality = set(map(key_of, ignore)), _generality(terms)
    # A word goes before the longer terms that hold it, unless it is seldom used without them.
    for key in sorted(terms, key=lambda key: -terms[key].uses * (_HEAD_START if len(key) == 1 else 1)):
        term = terms[key]
        if key in owner or key[-1:] in ignored or matcher.by_term(term.spelling) is not None:
            continue
        likeness = leaders[: len(clusters)] @ vectors[key]
        named = [part for part in _parts(key) if part in owner and not clusters[owner[part]].is_ignored]
        if named:
            number = owner[min(named, key=lambda part: (-len(part), generality.get(part, 0)))]
        elif likeness.max(initial=0) >= _SAME_MEANING:
            number = int(likeness.argmax())
        else:
            number, leaders[len(clusters)] = len(clusters), vectors[key]
            clusters.append(_Cluster([]))
        cluster = clusters[number]
        # A topic takes the longer terms that name it alone without their being listed.
        if {owner[part] for part in named} != {number}:
            cluster.terms.append(term.spelling)
            owner[key] = number
        cluster.uses += term.uses
        cluster.complaints += term.complaints
    return clusters


def _generality(terms: dict[Key, Term]) -> dict[Key, float]:
    """How often each term is part of a longer one, for each use alone: "screen quality" is about the screen."""
    inside = Counter[Key]()
    for key, term in terms.items():
        inside.update(dict.fromkeys(set(_parts(key)) - {key}, term.uses))
    return {key: inside[key] / term.uses for key, term in terms.items()}


def _parts(key: Key) -> list[Key]:
    return [key[start:end] for start in range(len(key)) for end in range(start + 1, len(key) + 1)]


def _leading(clusters: list[_Cluster]) -> list[_Cluster]:
    """Topics are kept by their place and not by their share, so that more happy reviews remove no complaint."""
    kept: set[str] = set()
    for count, most in ((lambda c: c.complaints, MOST_COMPLAINED_OF), (lambda c: c.uses - c.complaints, MOST_PRAISED)):
        ranked = sorted(filter(count, clusters), key=count, reverse=True)[:most]
        kept |= {cluster.terms[0] for place, cluster in enumerate(ranked) if cluster.uses > 1 or place < _FEW_TOPICS}
    return [cluster for cluster in clusters if cluster.terms[0] in kept]

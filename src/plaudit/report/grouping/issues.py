"""Statements grouped by meaning into issues."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b

import numpy as np

from plaudit.report.grouping import clusters
from plaudit.report.grouping.naming import name_for
from plaudit.results import STATEMENT_KINDS
from plaudit.runtime.encoder import StatementEncoder, unit
from plaudit.text.markup import plain

NO_ISSUE, DROPPED = -1, -2

_FEWEST_REVIEWS = 2
_EXAMPLES = 8
_CENTRAL_QUOTES = 200


@dataclass(frozen=True)
class GivenIssue:
    name: str
    description: str = ""
    examples: Sequence[str] = ()
    not_examples: Sequence[str] = ()
    kind: str | None = None


@dataclass(frozen=True)
class Group:
    """`given` is its place among the given issues. As a given issue's, `examples` find nearly this group again."""

    name: str
    kind: str
    examples: list[str]
    centre: np.ndarray
    given: int | None


@dataclass(frozen=True)
class Grouping:
    """For each statement, its group (or `NO_ISSUE` or `DROPPED`) and its cosine to that group's centre."""

    issue: np.ndarray
    closeness: np.ndarray
    groups: list[Group]


def _key(text: str) -> str:
    return plain(text).casefold()


def group_statements(
    texts: Sequence[str],
    kinds: Sequence[str],
    reviews: np.ndarray,
    encoder: StatementEncoder,
    *,
    given: Sequence[GivenIssue] = (),
    dropped: Sequence[GivenIssue] = (),
    discover: bool = True,
) -> Grouping:
    keys = list(map(_key, texts))
    wordings = sorted(set(keys), key=lambda key: blake2b(key.encode(errors="replace"), digest_size=8).digest())
    place = {key: number for number, key in enumerate(wordings)}
    wording = np.array([place[key] for key in keys], np.int64)
    weights = np.sqrt(np.bincount(wording, minlength=len(wordings)))
    vectors = encoder.embed(wordings)
    named = [*given, *dropped]
    centres = np.array(
        [encoder.embed(list(i.examples) or [i.name, i.description or i.name]).sum(axis=0) for i in named], np.float32
    ).reshape(len(named), vectors.shape[1])
    centres = unit(centres)
    found = clusters.discover_centres(vectors, weights)
    found = found[clusters.nearest(found, centres)[1] < clusters.TWINS]
    centres = np.vstack([centres, found])
    owner, closeness = clusters.nearest(vectors, centres)
    owner[closeness < clusters.JOINS] = NO_ISSUE
    for number, issue in enumerate(named):
        for at in (place[key] for key in map(_key, issue.not_examples) if key in place):
            owner[at] = NO_ISSUE if owner[at] == number else owner[at]
        owner[[place[key] for key in map(_key, issue.examples) if key in place]] = number
    result = np.full(len(texts), NO_ISSUE)
    groups: list[Group] = []
    taken = {issue.name for issue in named}
    for number in [
        *range(len(named)),
        *(n for n, _ in Counter(owner[wording].tolist()).most_common() if n >= len(named)),
    ]:
        members = np.flatnonzero(owner[wording] == number)
        if len(given) <= number < len(named):
            result[members] = DROPPED
            continue
        if number >= len(named) and (not discover or len(set(reviews[members].tolist())) < _FEWEST_REVIEWS):
            continue
        own = np.flatnonzero(owner == number)
        own = own[np.argsort(-closeness[own])][:_CENTRAL_QUOTES]
        quotes = [wordings[at] for at in own]
        counts = Counter(kinds[at] for at in members)
        kind = max(STATEMENT_KINDS, key=counts.__getitem__)
        is_given = number < len(given)
        name = given[number].name if is_given else name_for(centres[number], quotes, vectors[own], encoder, taken)
        taken.add(name)
        result[members] = len(groups)
        kind = (is_given and given[number].kind) or kind
        groups.append(Group(name, kind, quotes[:_EXAMPLES], centres[number], number if is_given else None))
    return Grouping(result, closeness[wording], groups)

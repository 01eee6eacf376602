"""Statements grouped by meaning into issues. The same statements give the same issues, in any order."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from plaudit.report.grouping.clusters import nearest, propose, sums, without_namesakes, without_twins
from plaudit.report.grouping.naming import Namer
from plaudit.report.grouping.wordings import Wordings
from plaudit.results import STATEMENT_KINDS
from plaudit.runtime.encoder import StatementEncoder, unit

NO_ISSUE, DROPPED = -1, -2

_ROUNDS = 3
_COVERED = 0.5  # a discovered centre this near to a given one is that issue
_ONE_MEANING = 0.45  # a given issue's examples that are less alike, as after a merge, keep centres of their own
_ENOUGH_EXAMPLES = 3
_RULED_OUT = 0.8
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
    given: int | None


@dataclass(frozen=True)
class Grouping:
    """For each statement, its group (or `NO_ISSUE` or `DROPPED`) and its cosine to that group's centre."""

    issue: np.ndarray
    closeness: np.ndarray
    groups: list[Group]


def group_statements(
    texts: Sequence[str],
    kinds: Sequence[str],
    reviews: np.ndarray,
    encoder: StatementEncoder,
    *,
    probabilities: np.ndarray | None = None,
    stars: np.ndarray | None = None,
    products: Sequence[str] = (),
    given: Sequence[GivenIssue] = (),
    dropped: Sequence[GivenIssue] = (),
    discover: bool = True,
) -> Grouping:
    """The first four arguments, `probabilities` and `stars` (NaN where unknown) have an entry for each statement.

    `products` are the export's words for the product itself.
    """
    ones = np.ones(len(texts))
    # Unhappy reviews weigh most, so that the finest distinctions are drawn where the stars are lost.
    severities = ones if stars is None else np.interp(np.nan_to_num(stars, nan=1), [2, 4], [1, 0.3])
    is_request = np.array([kind == "request" for kind in kinds], float)
    wordings = Wordings(
        texts, is_request, ones if probabilities is None else probabilities, severities, encoder, products
    )
    named = [*given, *dropped]
    owner, closeness = _place(wordings, named)
    of_statement = owner[wordings.of_statement]
    issue = np.where((of_statement >= len(given)) & (of_statement < len(named)), DROPPED, NO_ISSUE)

    sizes = Counter(number for number, _ in set(zip(of_statement.tolist(), reviews.tolist(), strict=True)))
    found = [
        number for number in sorted(sizes) if discover and number >= len(named) and sizes[number] >= _FEWEST_REVIEWS
    ]
    namer, taken = Namer(wordings, encoder), {known.name.casefold() for known in named}
    groups: list[Group] = []
    for number in [*range(len(given)), *sorted(found, key=lambda number: -sizes[number])]:
        own, members = np.flatnonzero(owner == number), np.flatnonzero(of_statement == number)
        central = own[np.argsort(-closeness[own], kind="stable")][:_CENTRAL_QUOTES].tolist()
        counts = Counter(kinds[member] for member in members.tolist())
        kind = max(STATEMENT_KINDS, key=counts.__getitem__)
        examples = [wordings.quotes[at] for at in _examples(wordings, own)]
        if number < len(given):
            groups.append(Group(given[number].name, given[number].kind or kind, examples, number))
        elif not wordings.are_vague(own) and (names := namer.names_for(_centre(wordings, own), central, taken)):
            groups.append(Group(names[0], kind, examples, None))
            taken.add(names[0].casefold())
        else:
            continue
        issue[members] = len(groups) - 1
    return Grouping(issue, closeness[wordings.of_statement], groups)


def _place(wordings: Wordings, named: Sequence[GivenIssue]) -> tuple[np.ndarray, np.ndarray]:
    """Each wording's issue and its cosine to it. The named issues come first, and discovered ones after them.

    Issues are discovered even where only the named are wanted, since they take the statements that fit them better.
    """
    anchors = [_anchors(wordings, issue) for issue in named]
    anchored = np.vstack([wordings.points[:0], *anchors])
    found = _discover(wordings)
    found = found[nearest(found, anchored)[1] < _COVERED]
    centres = np.vstack([anchored, found])
    owner, closeness = _join(wordings, centres)
    if named:
        # A description says what is meant, and the export shows how its own writers say that.
        moved = unit(sums(wordings.points, wordings.weights, owner, len(centres)))
        owner, closeness = _join(wordings, unit(centres + moved))
    issue_of = np.repeat(np.arange(len(named) + len(found)), [*map(len, anchors), *[1] * len(found)])
    owner = np.append(issue_of, NO_ISSUE)[owner]
    for number, issue in enumerate(named):
        own = np.flatnonzero(owner == number)
        likeness = nearest(wordings.points[own], wordings.points_of(issue.not_examples))[1]
        owner[own[likeness > np.clip(closeness[own], _RULED_OUT, 0.99)]] = NO_ISSUE
    for number, issue in enumerate(named):
        owner[wordings.places_of(issue.examples)] = number
    return owner, closeness


def _discover(wordings: Wordings) -> np.ndarray:
    """A sample proposes centres, and all the wordings then move them."""
    sample = wordings.sample()
    owner = np.full(len(wordings.keys), NO_ISSUE)
    owner[sample] = propose(wordings.points[sample])
    for _ in range(_ROUNDS):
        totals = sums(wordings.points, wordings.weights, owner, owner.max(initial=NO_ISSUE) + 1)
        centres = unit(without_twins(totals[totals.any(axis=1)]))
        owner, _ = _join(wordings, centres)
    totals = sums(wordings.points, wordings.weights, owner, len(centres))
    return unit(without_namesakes(totals[totals.any(axis=1)], wordings.name_points))


def _join(wordings: Wordings, centres: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    owner, closeness = nearest(wordings.points, centres)
    return np.where(closeness >= wordings.bars, owner, NO_ISSUE), closeness


def _anchors(wordings: Wordings, issue: GivenIssue) -> np.ndarray:
    """The centres that an issue's own words give. Beside enough examples, a name may be any label."""
    words = [issue.name] * (len(issue.examples) < _ENOUGH_EXAMPLES) + [issue.description] * bool(issue.description)
    described = wordings.points_of(words).sum(axis=0, keepdims=True)[: len(words)]
    return unit(without_twins(np.vstack([described, wordings.points_of(issue.examples)]), _ONE_MEANING))


def _centre(wordings: Wordings, own: np.ndarray) -> np.ndarray:
    return unit(wordings.weights[own].astype(np.float32) @ wordings.points[own])


def _examples(wordings: Wordings, own: np.ndarray) -> list[int]:
    """A few wordings whose mean is as near as may be to that of them all."""
    points, centre = wordings.points[own], _centre(wordings, own)
    chosen: list[int] = []
    for _ in range(min(_EXAMPLES, len(own))):
        fits = unit(points + points[chosen].sum(axis=0)) @ centre + 0.1 * points @ centre
        fits[chosen] = -np.inf
        chosen.append(int(fits.argmax()))
    examples: list[int] = own[chosen].tolist()
    return examples

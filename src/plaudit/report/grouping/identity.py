"""Issues that stay themselves: the user's, those of the previous findings, and the ids that follow them."""

from base64 import b32encode
from dataclasses import dataclass
from hashlib import blake2b
from itertools import count

from plaudit.report.grouping.issues import GivenIssue, group_statements
from plaudit.report.grouping.previous import Previous
from plaudit.report.grouping.topics_file import IssueEntry, TopicSet, traces_of
from plaudit.report.reviews import Floats, Indices, Statements
from plaudit.runtime.encoder import StatementEncoder


@dataclass(frozen=True)
class Issues:
    """`of_statement` and `closeness` have one entry per statement. `named` holds the ids of the user's issues.

    `retired` holds the ids of previous issues that the topics file has dropped, merged or left out.
    """

    entries: list[IssueEntry]
    of_statement: Indices
    closeness: Floats
    named: set[str]
    retired: set[str]


def find_issues(
    statements: Statements,
    stars: Floats,
    encoder: StatementEncoder,
    given: TopicSet,
    previous: Previous | None,
    products: list[str],
) -> Issues:
    before = [IssueEntry(**issue.model_dump(exclude={"rows"})) for issue in (previous and previous.issues) or ()]
    own, dropped = _with_previous_ids([issue for issue in given.issues if not issue.drop], before), given.dropped
    edited = {trace for issue in [*own, *dropped] for trace in traces_of(issue)}
    carried = [issue for issue in before if given.discovers_issues and edited.isdisjoint(traces_of(issue))]
    known = own + carried
    grouping = group_statements(
        statements.quotes,
        statements.kind.tolist(),
        statements.review,
        encoder,
        probabilities=statements.probability,
        stars=stars[statements.review],
        products=products,
        given=list(map(_as_given, known)),
        dropped=list(map(_as_given, dropped)),
        discover=given.discovers_issues,
    )
    entries = [
        IssueEntry.model_validate({"name": group.name, "kind": group.kind, "examples": group.examples})
        if group.given is None
        else known[group.given].model_copy(update={"kind": known[group.given].kind or group.kind})
        for group in grouping.groups
    ]
    entries = _with_ids(entries, reserved={issue.id for issue in [*before, *dropped]})
    named = {str(entry.id) for entry in entries[: len(own)]}
    retired = {str(issue.id) for issue in before} - {str(entry.id) for entry in entries}
    return Issues(entries, grouping.issue, grouping.closeness, named, retired)


def _as_given(issue: IssueEntry) -> GivenIssue:
    return GivenIssue(issue.name, issue.description, tuple(issue.examples), tuple(issue.not_examples), issue.kind)


def _with_previous_ids(own: list[IssueEntry], before: list[IssueEntry]) -> list[IssueEntry]:
    ids = {issue.name.casefold(): issue.id for issue in before}
    return [issue.model_copy(update={"id": issue.id or ids.get(issue.name.casefold())}) for issue in own]


def _with_ids(entries: list[IssueEntry], reserved: set[str | None]) -> list[IssueEntry]:
    """A new id comes from the name, so that the same input gives the same ids. Half of a split issue needs one too."""
    taken, seen = reserved | {entry.id for entry in entries}, set()
    identified = []
    for entry in entries:
        if entry.id is None or entry.id in seen:
            fresh = (_short_hash(f"{attempt} {entry.name}") for attempt in count())
            entry = entry.model_copy(update={"id": next(id_ for id_ in fresh if id_ not in taken)})
            taken.add(entry.id)
        seen.add(entry.id)
        identified.append(entry)
    return identified


def _short_hash(text: str) -> str:
    return b32encode(blake2b(text.encode(errors="replace"), digest_size=5).digest()).decode().lower()[:6]

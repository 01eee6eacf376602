"""Which issues differ: between two sides of a column, from one version to the next, and from the previous findings."""

from collections.abc import Sequence

import numpy as np

from plaudit.report.analysis.ranking import Membership
from plaudit.report.analysis.statistics import compare_counts, difference_interval
from plaudit.report.analysis.trends import FALSE_ALARM_RATE, FEWEST_REVIEWS, Test, compare_within_products
from plaudit.report.analysis.values import Changes, Comparison, Difference, Issue, IssueChange, Status, VersionJump
from plaudit.report.grouping.previous import Previous
from plaudit.report.reading.slices import Sides
from plaudit.report.reviews import UNKNOWN, Reviews, scope_of

# Fewer complaints than this can show no clear difference between even sides, so they need not dilute the correction.
FEWEST_TO_TEST = 5
# A version is set against those just before it, so that a change of years ago is not found again.
EARLIER_VERSIONS = 5


def rounded_p(p_value: float) -> float:
    return float(f"{p_value:.2g}")


def _corrected(counts: list[tuple[int, int]], totals: tuple[int, int]) -> list[float]:
    """Each pair's p-value, with Bonferroni's correction."""
    tests = sum(sum(pair) >= FEWEST_TO_TEST for pair in counts)
    return [min(1.0, tests * compare_counts(pair, totals)) if sum(pair) >= FEWEST_TO_TEST else 1.0 for pair in counts]


def _shares(counts: tuple[int, int], totals: tuple[int, int]) -> tuple[float, float]:
    return round(counts[0] / totals[0], 4), round(counts[1] / totals[1], 4)


def compare_sides(sides: Sides, table: Membership, names: Sequence[str]) -> Comparison:
    first, second = sides.reviews
    totals = len(first), len(second)
    counts = list(zip(table.counts(first).tolist(), table.counts(second).tolist(), strict=True))
    differences = []
    for name, pair, p_value in zip(names, counts, _corrected(counts, totals), strict=True):
        low, high = difference_interval(pair, totals)
        differences.append(
            Difference(
                issue=name,
                reviews=pair,
                shares=_shares(pair, totals),
                difference=round(pair[1] / totals[1] - pair[0] / totals[0], 4),
                difference_interval=(round(low, 4), round(high, 4)),
                p_value=rounded_p(p_value),
                clear=p_value <= FALSE_ALARM_RATE,
            )
        )
    differences.sort(key=lambda difference: (not difference.clear, -abs(difference.difference)))
    return Comparison(column=sides.column, sides=sides.names, reviews=totals, differences=differences)


def version_jumps(reviews: Reviews, table: Membership, names: Sequence[str]) -> list[VersionJump]:
    """The version in which each issue most clearly became commoner, where there is one. The clearest come first."""
    scope = scope_of(reviews, None)
    members = table.by_group(scope.reviews)
    sizes = np.bincount(reviews.version[reviews.version != UNKNOWN])
    large = np.flatnonzero(sizes >= FEWEST_REVIEWS).tolist()
    tests: list[tuple[int, Test]] = []
    for place, version in enumerate(large):
        oldest = large[place - EARLIER_VERSIONS] if place > EARLIER_VERSIONS else 0
        earlier = (reviews.version >= oldest) & (reviews.version < version)
        found = compare_within_products(members, scope.strata, earlier, reviews.version == version)
        tests += [(version, test) for test in found]
    jumps: dict[int, VersionJump] = {}
    for version, test in sorted(tests, key=lambda item: item[1].change.p_value):
        corrected = test.change.p_value * len(tests)
        if corrected <= FALSE_ALARM_RATE and test.is_rising and test.is_large and test.group not in jumps:
            jumps[test.group] = VersionJump(
                issue=names[test.group],
                version=reviews.version_names[version],
                complaints=test.complaints,
                reviews=test.reviews,
                p_value=rounded_p(corrected),
            )
    return list(jumps.values())


def changes_since(previous: Previous, issues: Sequence[Issue], analyzed: int, left_out: set[str]) -> Changes:
    """`left_out` holds the ids of previous issues that the topics file has dropped or merged, which are not gone."""
    totals = previous.reviews.analyzed, analyzed
    if previous.issues is None:
        return Changes(comparable=False, reviews=totals, issues=[])
    before = {issue.id: issue for issue in previous.issues if issue.id not in left_out}
    now = {issue.id: issue for issue in issues}
    names = {id_: (now.get(id_) or before[id_]).name for id_ in [*now, *before]}
    counts = [(before[id_].count if id_ in before else 0, now[id_].reviews if id_ in now else 0) for id_ in names]
    changes = [
        IssueChange(id=id_, issue=name, status=_status(pair, totals, p), reviews=pair, shares=_shares(pair, totals))
        for (id_, name), pair, p in zip(names.items(), counts, _corrected(counts, totals), strict=True)
    ]
    return Changes(comparable=True, reviews=totals, issues=changes)


def _status(counts: tuple[int, int], totals: tuple[int, int], p_value: float) -> Status:
    before, now = counts
    if bool(before) != bool(now):
        return "new" if now else "gone"
    if p_value > FALSE_ALARM_RATE:
        return "same"
    return "worse" if now * totals[0] > before * totals[1] else "better"

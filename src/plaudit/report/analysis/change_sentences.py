"""What is changing or differs, in plain sentences."""

from collections.abc import Sequence

from plaudit.report.analysis.trends import FEWEST_REVIEWS
from plaudit.report.analysis.values import Alert, Changes, Comparison, IssueAlert, TopicAlert, VersionJump, View
from plaudit.report.analysis.wording import listing, months, percent, quoted, short, some
from plaudit.support.wording import counted

_TOLD_ALERTS = 2
_TOLD_DIFFERENCES = 3
# An issue of fewer reviews comes and goes by chance.
FEWEST_TO_TELL = 3
OTHER_SLICE = "The previous report covered another slice of the reviews, so a change may come from that alone."


def what_is_changing(
    view: View, alerts: Sequence[IssueAlert | TopicAlert], *, is_dated: bool, name_products: bool
) -> list[str]:
    """A rising topic is told only where no issue rises, since an issue says more."""
    if not is_dated:
        return ["The export has no dates, so nothing can be said about trends."]
    if not view.trend.tested:
        return [
            "Not enough data to tell whether anything is getting worse. "
            f"A comparison needs {FEWEST_REVIEWS} reviews in the export's latest weeks or months, "
            f"{FEWEST_REVIEWS} in those before them, and several complaints of one kind."
        ]
    rising, falling = (_by_subject(alerts, direction) for direction in ("rising", "falling"))
    sentences = [_rise(subject, rising[subject], name_products) for subject in list(rising)[:_TOLD_ALERTS]]
    if others := list(rising)[_TOLD_ALERTS:]:
        sentences.append(f"Also rising: {some(others, 'other')}.")
    if not rising:
        sentences.append("Nothing is clearly getting worse: no complaint has risen by more than chance would explain.")
    everywhere = [name for name, found in falling.items() if not (name_products and all(a.product for a in found))]
    if names := [name for name in everywhere if name not in rising]:
        sentences.append(f"Complaints are falling about {some(names, 'other')}.")
    return sentences


def _by_subject(alerts: Sequence[IssueAlert | TopicAlert], direction: str) -> dict[str, list[Alert]]:
    alerts = [alert for alert in alerts if alert.direction == direction]
    subjects: dict[str, list[Alert]] = {}
    for alert in [alert for alert in alerts if isinstance(alert, IssueAlert)] or alerts:
        subjects.setdefault(quoted(alert.issue) if isinstance(alert, IssueAlert) else alert.topic, []).append(alert)
    return subjects


def _rise(subject: str, alerts: list[Alert], name_products: bool) -> str:
    """One subject's strongest rise, and where else it shows."""
    before, after, product = alerts[0].before, alerts[0].after, alerts[0].product
    where = f" for {short(product)}" if name_products and product else ""
    sentence = (
        f"Complaints about {subject} are rising{where}: {percent(after.share)} of reviews in {months(after)} "
        f"({after.complaints:,} of {after.reviews:,}), up from {percent(before.share)} in {months(before)}."
    )
    if others := [other.product for other in alerts[1:] if other.product]:
        elsewhere = short(others[0]) if len(others) == 1 else counted(len(others), "other " * bool(where) + "product")
        sentence += f" The rise {'also ' * bool(where)}shows in {elsewhere}."
    return sentence


def what_jumped(jumps: Sequence[VersionJump]) -> list[str]:
    sentences = [
        f"{quoted(jump.issue)} jumped in version {short(jump.version)}: "
        f"{percent(jump.complaints[1] / jump.reviews[1])} of its reviews ({jump.complaints[1]:,} of "
        f"{jump.reviews[1]:,}), up from {percent(jump.complaints[0] / jump.reviews[0])} in the versions before it."
        for jump in jumps[:_TOLD_ALERTS]
    ]
    others = [f"{quoted(jump.issue)} in {short(jump.version)}" for jump in jumps[_TOLD_ALERTS:]]
    return sentences + [f"Also jumped: {some(others, 'other')}."] * bool(others)


def what_differs(comparison: Comparison | None) -> list[str]:
    if comparison is None:
        return []
    cut = [short(side) for side in comparison.sides]
    sides = comparison.sides if cut[0] == cut[1] else cut
    both = listing([f"{side} ({counted(n, 'review')})" for side, n in zip(sides, comparison.reviews, strict=True)])
    clear = [difference for difference in comparison.differences if difference.clear]
    if not clear:
        return [f"No issue differs clearly between {both}."]
    sentences = [f"{counted(len(clear), 'issue')} differ{'s' * (len(clear) == 1)} clearly between {both}."]
    for difference in clear[:_TOLD_DIFFERENCES]:
        more = int(difference.difference > 0)
        sentences.append(
            f"{quoted(difference.issue)} is commoner in {sides[more]}: "
            f"{percent(difference.reviews[more] / comparison.reviews[more])} against "
            f"{percent(difference.reviews[1 - more] / comparison.reviews[1 - more])}."
        )
    return sentences


def what_has_changed(changes: Changes | None) -> list[str]:
    if changes is None:
        return []
    if not changes.comparable:
        return ["The previous findings hold topics and no issues, so issues can be compared from the next report on."]
    sentences = []
    for status in ("new", "worse", "better", "gone"):
        told = [c for c in changes.issues if c.status == status and max(c.reviews) >= FEWEST_TO_TELL]
        names = [
            f"{quoted(change.issue)} ({counted(max(change.reviews), 'review')})"
            if status in ("new", "gone")
            else f"{quoted(change.issue)} ({percent(change.shares[0])} to {percent(change.shares[1])})"
            for change in told
        ]
        sentences += [f"{status.capitalize()} since the previous report: {some(names, 'other')}."] * bool(names)
    return sentences or [
        f"Since the previous report, no issue is clearly worse or better, and none with {FEWEST_TO_TELL} reviews "
        "is new or gone."
    ]

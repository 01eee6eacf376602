"""The findings in plain sentences."""

from collections.abc import Sequence
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from plaudit.report.analysis.trends import FEWEST_REVIEWS
from plaudit.support.wording import counted

View = dict[str, Any]

REASONS = {
    "empty": "with no text",
    "unreadable": "that the model cannot read (another language, or too few known words)",
    "too_long": "too long to read",
    "malformed": "that could not be parsed",
}
ASSOCIATION = (
    "A star gap is an association, not the gain from a fix: people who make one complaint often have others too."
)
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_FEWEST_TO_RANK = 5
_TOLD_ALERTS = 2
_LONGEST_NAME = 60


def percent(share: float) -> str:
    if 0 < share < 0.001:
        return "under 0.1%"
    # A tie goes up, as it does in the page's script.
    step = Decimal("0.1" if 0 < share < 0.0995 else "1")
    return f"{Decimal(100 * share).quantize(step, ROUND_HALF_UP)}%"


def listing(items: list[str]) -> str:
    """Names such as "size and fit" have their own "and", so a comma keeps them apart."""
    if len(items) < 2:
        return "".join(items)
    comma = "," * any(" and " in item for item in items)
    return f"{', '.join(items[:-1])}{comma} and {items[-1]}"


def months(span: dict[str, Any]) -> str:
    """ "Oct–Dec 2025", or "1 Oct–12 Dec 2025" where the export ends part of the way through a month."""
    first, last = date.fromisoformat(span["from"]), date.fromisoformat(span["to"])
    start, end = _MONTHS[first.month - 1], _MONTHS[last.month - 1]
    is_one_month = (first.year, first.month) == (last.year, last.month)
    if first.day > 1 or (last < date.max and (last + timedelta(days=1)).day > 1):
        start, end = f"{first.day}" + f" {start}" * (not is_one_month), f"{last.day} {end}"
    if first == last or (is_one_month and start == end):
        return f"{end} {last.year}"
    return f"{start}–{end} {last.year}" if first.year == last.year else f"{start} {first.year} to {end} {last.year}"


def what_to_fix(view: View, *, stars: str | None, across_products: bool) -> list[str]:
    topics = [topic for topic in view["topics"] if topic["complaints"]]
    if not topics:
        return ["No complaint about any topic was found."]
    first, count = topics[0], topics[0]["complaints"]
    how_many = f"{count:,} of {counted(view['analyzed'], 'review')}"
    if count < _FEWEST_TO_RANK:
        return [f"There are too few complaints to say what comes first. In the lead is {first['name']}, in {how_many}."]
    sentence = f"Start with {first['name']}: {how_many} ({percent(count / view['analyzed'])}) complain about it"
    if first["star_gap"] is not None and first["star_gap_interval"][0] > 0 and first["star_gap"] >= 0.1:
        others = "other reviews of the same product" if across_products else "the other reviews"
        sentence += (
            f", and they {'read as' if stars == 'predicted' else 'give'} {first['star_gap']:.1f} "
            f"{'predicted stars' if stars == 'predicted' else 'stars'} fewer than {others}"
        )
    sentences = [sentence + "."]
    if phrases := first.get("complaint_phrases"):
        sentences[0] += f" They say {listing([f'“{phrase}”' for phrase in phrases[:2]])}."
    if following := [topic for topic in topics[1:3] if topic["complaints"] >= _FEWEST_TO_RANK]:
        names = [f"{topic['name']} ({percent(topic['complaints'] / view['analyzed'])})" for topic in following]
        sentences.append(f"Next {'come' if len(names) > 1 else 'comes'} {listing(names)}.")
    return sentences


def what_limits_the_findings(counts: View) -> list[str]:
    if counts["skipped"].get("unreadable", 0) <= counts["analyzed"] + counts["duplicates"]:
        return []
    return [
        f"The model cannot read most of this export, so the findings rest on {counted(counts['analyzed'], 'review')}. "
        "For another language, pass a model with --model, or name a translated column with --text-column."
    ]


def what_is_praised(view: View) -> list[str]:
    topics = sorted((topic for topic in view["topics"] if topic["praise"]), key=lambda topic: -topic["praise"])
    names = [f"{topic['name']} ({percent(topic['praise'] / view['analyzed'])})" for topic in topics[:3]]
    return [f"Most praised: {listing(names)}." if names else "No praise of any topic was found."]


def what_is_changing(view: View, alerts: list[View], dates: View | None, *, name_products: bool) -> list[str]:
    if dates is None:
        return ["The export has no dates, so nothing can be said about trends."]
    if not view["trend"]["tested"]:
        return [
            "Not enough data to tell whether anything is getting worse. "
            f"A comparison needs {FEWEST_REVIEWS} reviews in the export's latest months, "
            f"{FEWEST_REVIEWS} in the months before them, and several complaints about one topic."
        ]
    rising: dict[str, list[View]] = {}
    for alert in alerts:
        if alert["direction"] == "rising":
            rising.setdefault(alert["topic"], []).append(alert)
    sentences = [_rise(same_topic, name_products) for same_topic in list(rising.values())[:_TOLD_ALERTS]]
    if others := list(rising)[_TOLD_ALERTS:]:
        sentences.append(f"Also rising: {_some(others)}.")
    if not rising:
        sentences.append("Nothing is clearly getting worse: no complaint has risen by more than chance would explain.")
    falling = [alert for alert in alerts if alert["direction"] == "falling" and alert["topic"] not in rising]
    if names := [alert["topic"] for alert in falling if alert["product"] is None or not name_products]:
        sentences.append(f"Complaints are falling about {_some(names)}.")
    return sentences


def _some(names: list[str]) -> str:
    return listing(names if len(names) <= 4 else [*names[:3], counted(len(names) - 3, "other topic")])


def _rise(alerts: list[View], name_products: bool) -> str:
    """One topic's strongest rise, and where else it shows."""
    alert = alerts[0]
    before, after = alert["before"], alert["after"]
    where = f" for {_short(alert['product'])}" if name_products and alert["product"] else ""
    sentence = (
        f"Complaints about {alert['topic']} are rising{where}: {percent(after['complaints'] / after['reviews'])} of "
        f"reviews in {months(after)} ({after['complaints']:,} of {after['reviews']:,}), "
        f"up from {percent(before['complaints'] / before['reviews'])} in {months(before)}."
    )
    if others := [other["product"] for other in alerts[1:] if other["product"]]:
        elsewhere = (
            _short(others[0]) if len(others) == 1 else counted(len(others), "other product" if where else "product")
        )
        sentence += f" The rise {'also ' * bool(where)}shows in {elsewhere}."
    return sentence


def _short(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[:_LONGEST_NAME].rsplit(" ", 1)[0].rstrip(" ,-") + "…"


def what_was_read(counts: View, *, stars: str | None, rivals: Sequence[str] = ()) -> list[str]:
    """`rivals` are other columns that look like review text."""
    left_out = [f"{count:,} {REASONS.get(reason, reason)}" for reason, count in counts["skipped"].items()]
    if duplicates := counts["duplicates"]:
        left_out.insert(0, f"{duplicates:,} that repeat{'s' * (duplicates == 1)} a review already counted")
    if left_out:
        missing = counts["total"] - counts["analyzed"]
        sentences = [
            f"{counts['analyzed']:,} of {counted(counts['total'], 'row')} were analyzed.",
            f"{f'{missing:,} were left' if len(left_out) > 1 else 'Left'} out: {listing(left_out)}.",
        ]
    else:
        sentences = [f"Every row was analyzed, {counts['total']:,} in all. None was left out."]
    if rivals and "empty" in counts["skipped"]:
        sentences.append(f"The missing text may be in the column “{_short(rivals[0])}”, which was not read.")
    if stars == "predicted":
        sentences.append("The export has no stars, so all stars here are predicted from the text.")
    elif stars is None and counts["analyzed"]:
        sentences.append("There are no stars, so topics are ranked by their complaints alone.")
    return sentences

"""What to fix, what is asked for and what is praised, in plain sentences; and what was read to find it."""

from collections.abc import Sequence

from plaudit.report.analysis.values import IssueStanding, Quote, Stars, View, WithoutIssue
from plaudit.report.analysis.wording import day, does, listing, one_decimal, percent, quoted, short, some
from plaudit.report.reading.origins import Counts, Languages
from plaudit.report.reading.slices import Slice
from plaudit.support.wording import counted
from plaudit.text.language_names import many_in_other_languages

REASONS = {
    "empty": "with no text",
    "unreadable": "that the model cannot read (another language, or too few known words)",
    "too_long": "too long to read",
    "malformed": "that could not be parsed",
}
ASSOCIATION = (
    "A star gap is an association, not the gain from a fix: people who make one complaint often have others too."
)
FEWEST_TO_RANK = 5
_TOLD = 3


def _of_kind(view: View, *kinds: str) -> list[IssueStanding]:
    return [issue for issue in view.issues if issue.kind in kinds and issue.reviews]


def _with_counts(issues: list[IssueStanding]) -> str:
    return listing([f"{quoted(issue.name)} ({issue.reviews:,})" for issue in issues[:_TOLD]])


def _instances(quotes: Sequence[Quote]) -> str:
    """The end of a sentence, with the marked words of the first few quotes."""
    words = list(dict.fromkeys(quoted(quote.text[mark.start : mark.end]) for quote in quotes for mark in quote.spans))
    return f", such as {listing(words[:2])}." if words else "."


def what_is_unsafe(view: View, quotes: Sequence[Quote] = ()) -> list[str]:
    if not (count := view.kind_counts["safety"]):
        return []
    sentence = f"Safety first: {does(count, 'report')} harm or a risk of it"
    if issues := sorted(_of_kind(view, "safety"), key=lambda issue: -issue.reviews):
        return [f"{sentence}, led by {_with_counts(issues)}."]
    return [sentence + _instances(quotes)]


def what_to_fix(view: View, *, stars: Stars, across_products: bool, quotes: Sequence[Quote] = ()) -> list[str]:
    """`quotes` are of problems, for a report in which none is common enough to be an issue."""
    issues, reporting = _of_kind(view, "problem", "safety"), view.kind_counts["problem"]
    if not issues:
        if reporting:
            return [f"No issue stands out. {does(reporting, 'report')} a problem{_instances(quotes)}"]
        if view.kind_counts["safety"]:
            return ["No other problem is reported."]
        if view.complaining or any(view.star_counts[:2]):
            return ["Some reviews complain, but no specific problem was found in them."]
        return ["No complaint was found."]
    first = issues[0]
    how_many = f"{first.reviews:,} of {counted(view.analyzed, 'review')}"
    if first.reviews < FEWEST_TO_RANK:
        return [f"There are too few complaints to say what comes first. In the lead: {_with_counts(issues)}."]
    sentence = f"Start with {quoted(first.name)}: {how_many} ({percent(first.reviews / view.analyzed)}) report it"
    if first.star_gap and first.star_gap_interval and first.star_gap_interval[0] > 0 and first.star_gap >= 0.1:
        others = "other reviews of the same product" if across_products else "the other reviews"
        verb, unit = ("read as", "predicted stars") if stars == "predicted" else ("give", "stars")
        sentence += f", and they {verb} {one_decimal(first.star_gap)} {unit} fewer than {others}"
    following = [issue for issue in issues[1:_TOLD] if issue.reviews >= FEWEST_TO_RANK]
    names = [f"{quoted(issue.name)} ({percent(issue.reviews / view.analyzed)})" for issue in following]
    return [sentence + ".", *([f"Next {'come' if len(names) > 1 else 'comes'} {listing(names)}."] if names else [])]


def what_is_complained_of(view: View) -> list[str]:
    names = [f"{short(topic.name)} ({topic.complaints:,})" for topic in view.topics if topic.complaints]
    return [f"By topic, the complaints that matter most are about {listing(names[:_TOLD])}."] if names else []


def what_is_in_no_issue(without: WithoutIssue) -> list[str]:
    stated, silent = without.reviews - without.unexplained, without.unexplained
    causes = [f"{stated:,} with a statement that fits none"] * bool(stated)
    causes += [f"{silent:,} with one or two stars and no statement"] * bool(silent)
    verb = "is" if without.reviews == 1 else "are"
    return (
        [f"{counted(without.reviews, 'complaining review')} {verb} in no issue: {listing(causes)}."] if causes else []
    )


def what_was_dropped(names: list[str]) -> list[str]:
    return [f"Dropped by the topics file: {some(list(map(quoted, names)), 'other')}."] if names else []


def what_is_asked_for(view: View, quotes: Sequence[Quote] = ()) -> list[str]:
    if issues := _of_kind(view, "request"):
        return [f"Most asked for: {_with_counts(sorted(issues, key=lambda issue: -issue.reviews))}."]
    count = view.kind_counts["request"]
    return [f"{does(count, 'ask')} for something{_instances(quotes)}"] if count else []


def what_is_praised(view: View) -> list[str]:
    topics = sorted((topic for topic in view.topics if topic.praise), key=lambda topic: -topic.praise)
    names = [f"{short(topic.name)} ({percent(topic.praise / view.analyzed)})" for topic in topics[:_TOLD]]
    return [f"Most praised: {listing(names)}." if names else "No praise of any topic was found."]


def is_mostly_unread(counts: Counts) -> bool:
    return counts.skipped.get("unreadable", 0) > counts.analyzed + counts.duplicates


def what_limits_the_findings(counts: Counts, untagged: int) -> list[str]:
    """`untagged` counts the reviews that were read for their opinions but not for their statements."""
    if is_mostly_unread(counts):
        return [
            f"The model cannot read most of this export, so the findings rest on {counted(counts.analyzed, 'review')}."
        ]
    if 2 * untagged > counts.analyzed:
        return [f"The statements model cannot read {counted(untagged, 'review')}, so they count for topics alone."]
    return []


def what_languages_were_left_out(counts: Counts, languages: Languages) -> list[str]:
    rows = counts.analyzed + counts.skipped.get("unreadable", 0)
    return many_in_other_languages(languages.unreadable, rows)


def what_was_asked(asked: Slice | None) -> list[str]:
    if asked is None:
        return []
    terms = [f"{name} is {listing(list(map(quoted, values)), 'or')}" for name, values in asked.where.items()]
    ends = [f"{word} {day(when)}" for word, when in (("from", asked.since), ("up to", asked.until)) if when]
    terms += [f"the date is {' '.join(ends)}"] * bool(ends)
    return [f"This report covers only the rows where {listing(terms)}."]


def what_was_read(counts: Counts, *, stars: Stars, rivals: Sequence[str] = ()) -> list[str]:
    """`rivals` are other columns that look like review text."""
    left_out = [f"{count:,} {REASONS.get(reason, reason)}" for reason, count in counts.skipped.items()]
    if duplicates := counts.duplicates:
        left_out.insert(0, f"{duplicates:,} that repeat{'s' * (duplicates == 1)} a review already counted")
    if counts.filtered:
        left_out.insert(0, f"{counts.filtered:,} outside the chosen rows")
    if left_out:
        missing = counts.total - counts.analyzed
        sentences = [
            f"{counts.analyzed:,} of {counted(counts.total, 'row')} were analyzed.",
            f"{f'{missing:,} were left' if len(left_out) > 1 else 'Left'} out: {listing(left_out)}.",
        ]
    else:
        sentences = [f"Every row was analyzed, {counts.total:,} in all. None was left out."]
    if rivals and "empty" in counts.skipped:
        sentences.append(f"The missing text may be in the column “{short(rivals[0])}”, which was not read.")
    if stars == "predicted":
        sentences.append("The export has no stars, so all stars here are predicted from the text.")
    elif stars is None and counts.analyzed:
        sentences.append("There are no stars, so issues and topics are ranked by their complaints alone.")
    return sentences

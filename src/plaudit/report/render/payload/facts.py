"""What the page cannot count for itself: names, what was read, the previous findings, and the rules of the tests."""

from typing import Any

from plaudit.report.analysis import change_sentences, comparisons, periods, ranking, sentences, trends
from plaudit.report.analysis.findings import Findings
from plaudit.report.analysis.values import Source
from plaudit.report.render.payload.columns import day_number
from plaudit.support.wording import counted

_RULES = {
    "falseAlarmRate": trends.FALSE_ALARM_RATE,
    "fewestReviews": trends.FEWEST_REVIEWS,
    "fewestComplaints": trends.FEWEST_COMPLAINTS,
    "leastOddsRatio": trends.LEAST_ODDS_RATIO,
    "leastPlainOddsRatio": trends.LEAST_PLAIN_ODDS_RATIO,
    "busyWeek": trends.BUSY_WEEK,
    "monthly": [window._asdict() for window in trends.MONTHLY],
    "weekly": [window._asdict() for window in trends.WEEKLY],
    "shortExportDays": periods.SHORT_EXPORT_DAYS,
    "fewestInPeriod": periods.FEWEST_IN_PERIOD,
    "priorReviews": ranking.PRIOR_REVIEWS,
    "leastGap": ranking.LEAST_GAP,
    "fewestToTest": comparisons.FEWEST_TO_TEST,
    "earlierVersions": comparisons.EARLIER_VERSIONS,
    "fewestToRank": sentences.FEWEST_TO_RANK,
    "fewestToTell": change_sentences.FEWEST_TO_TELL,
}


def source_name(findings: Findings) -> str:
    first, *others = findings.file_names.values()
    return f"{first} and {counted(len(others), 'other file')}" if others else first


def describe(findings: Findings) -> dict[str, Any]:
    report = findings.report
    dates, comparison, changes = report.dates, report.comparison, report.changes
    return {
        "rules": _RULES,
        "source": source_name(findings),
        "stars": report.stars,
        "dates": dates and {"first": day_number(dates.from_), "last": day_number(dates.to)},
        "issues": [{"id": i.id, "name": i.name, "kind": i.kind, "description": i.description} for i in report.issues],
        "topics": [{"name": topic.name, "terms": topic.terms} for topic in report.topics],
        "starWords": [{"stars": s.stars, "words": [word.word for word in s.words]} for s in report.star_words],
        "comparison": comparison and {"column": comparison.column, "sides": comparison.sides},
        "changes": changes and vars(changes) | {"issues": list(map(vars, changes.issues))},
        "topicsFile": findings.topics_document,
        "notices": [*findings.limits, *sentences.what_was_asked(report.slice)],
        "about": {
            "sources": [_source(source, findings.file_names[source.file]) for source in report.sources],
            "read": sentences.what_was_read(report.reviews, stars=report.stars),
            "leftOut": report.reviews.total - report.reviews.analyzed,
            "association": sentences.ASSOCIATION,
        },
    }


def _source(source: Source, name: str) -> str:
    columns = ", ".join(f"{role.replace('_', ' ')} from “{column}”" for role, column in source.columns.items())
    scale = f" Its ratings, out of {source.scale}, are shown out of 5." * (source.scale != 5)
    return f"{name}: {columns}.{scale}" if columns else name + scale

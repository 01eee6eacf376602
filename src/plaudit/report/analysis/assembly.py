"""From analyzed reviews to findings."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from plaudit.report.analysis import change_sentences, comparisons, descriptions, sentences
from plaudit.report.analysis.findings import Findings
from plaudit.report.analysis.periods import Calendar, calendar_of
from plaudit.report.analysis.placement import PlacedIssues, PlacedTopics, place_opinions, place_statements, read_usage
from plaudit.report.analysis.quotes import StatementQuotes, topic_quotes
from plaudit.report.analysis.ranking import Membership
from plaudit.report.analysis.review_list import ReviewList
from plaudit.report.analysis.stars import disagreements, doubts_about_stars, star_words
from plaudit.report.analysis.trends import find_trends
from plaudit.report.analysis.values import (
    Dates,
    IssueAlert,
    Product,
    Report,
    Source,
    Stars,
    Summary,
    TopicAlert,
    View,
)
from plaudit.report.analysis.views import Views
from plaudit.report.grouping.previous import Previous
from plaudit.report.grouping.topics_file import TopicSet
from plaudit.report.privacy import safe_name
from plaudit.report.reading.collect import Collected, Progress
from plaudit.report.reading.slices import Slice
from plaudit.report.reading.vectors import SteppedEncoder
from plaudit.results import STATEMENT_KINDS
from plaudit.runtime.encoder import StatementEncoder
from plaudit.tables.reader import Tables
from plaudit.text.language_names import are_many

MOST_PRODUCTS = 120
_MOST_ALERTED_PRODUCTS = 30
_INSTANCES = 2


def find(
    collected: Collected,
    tables: Tables,
    encoder: StatementEncoder,
    *,
    asked: Slice | None,
    given: TopicSet,
    previous: Previous | None,
    progress: Progress,
) -> Findings:
    collected, stars = _with_stars(collected)
    reviews, count = collected.reviews, len(collected.reviews)
    saved = [export.path.resolve() for export in tables.exports] if tables.saved else []
    stepped: Any = SteppedEncoder(encoder, partial(progress, "Grouping"), saved)
    usage = read_usage(collected, progress)
    issues = place_statements(collected, stepped, given, previous, usage.subjects())
    topics = place_opinions(collected, usage, encoder, given, progress)
    views = _views(collected, issues, topics)
    review_list = ReviewList(collected, issues, topics.mentions)
    quotes = StatementQuotes(review_list, collected.statements, issues, reviews.stars)
    names, overall = [entry.name for entry in issues.entries], views.view(None)
    described = descriptions.describe_issues(overall.issues, collected, issues, topics, quotes)
    issue_alerts = [
        IssueAlert(issue=names[shift.test.group], **views.alert(shift, issues.table))
        for shift in views.issue_trends.alerts
    ]
    topic_alerts = [
        TopicAlert(topic=topics.entries[shift.test.group].name, **views.alert(shift, topics.complaints))
        for shift in views.topic_trends.alerts
    ]
    whole = replace(overall, issues=described, topics=descriptions.describe_topics(overall.topics, collected, topics))
    report = Report(
        **vars(whole),
        summary=_summary(overall, [*issue_alerts, *topic_alerts], views, stars, quotes),
        reviews=collected.counts,
        languages=collected.languages,
        slice=asked,
        left_out_rows=collected.left_out,
        sources=_sources(tables),
        stars=stars,
        dates=_dates(views.calendar, reviews.day),
        kinds=dict(zip(STATEMENT_KINDS, map(collected.rows, views.kinds.by_group(np.arange(count))), strict=True)),
        safety_reports=quotes.of_kind("safety"),
        without_issue=descriptions.without_issue(collected, issues, has_stars=stars == "given"),
        issue_alerts=issue_alerts,
        issue_tests=views.issue_trends.tests,
        comparison=comparisons.compare_sides(collected.sides, issues.table, names) if collected.sides else None,
        version_jumps=comparisons.version_jumps(reviews, issues.table, names),
        changes=comparisons.changes_since(previous, described, count, issues.retired) if previous else None,
        unplaced=topics.unplaced,
        alerts=topic_alerts,
        tests=views.topic_trends.tests,
        product_count=len(reviews.listed),
        products=_products(views, [*issue_alerts, *topic_alerts], stars),
        star_words=star_words(collected, review_list, topics.opinion_words),
        disagreements=disagreements(collected, review_list) if stars == "given" else None,
        quotes=topic_quotes(review_list, reviews.stars, topics),
    )
    report = replace(
        report,
        summary=_whole_summary(report, collected, tables, given, previous),
    )
    progress("Finding topics", count, count)
    written = TopicSet(
        discover=given.discover, ignore=topics.ignore, issue=[*issues.entries, *given.dropped], topic=topics.entries
    )
    notes = [*tables.notes(), *collected.notes, *_advice(collected), *doubts_about_stars(collected, stars)]
    limits = _limits(collected)
    return Findings(report, review_list, notes, written, collected.sides.reviews if collected.sides else None, limits)


def _with_stars(collected: Collected) -> tuple[Collected, Stars]:
    reviews = collected.reviews
    if not np.isnan(reviews.stars).all():
        return collected, "given"
    if np.isnan(reviews.predicted).all():
        return collected, None
    return replace(collected, reviews=replace(reviews, stars=reviews.predicted.round(3))), "predicted"


def _views(collected: Collected, issues: PlacedIssues, topics: PlacedTopics) -> Views:
    reviews, statements, calendar = collected.reviews, collected.statements, calendar_of(collected.reviews.day)
    place, kind = np.nonzero(statements.kind[:, None] == np.array(STATEMENT_KINDS))
    return Views(
        reviews=reviews,
        calendar=calendar,
        kinds=Membership(statements.review[place], kind, len(reviews), len(STATEMENT_KINDS)),
        issues=issues,
        issue_trends=find_trends(reviews, issues.table, calendar),
        topics=topics,
        topic_trends=find_trends(reviews, topics.complaints, calendar),
    )


def _products(views: Views, alerts: Sequence[IssueAlert | TopicAlert], stars: Stars) -> list[Product]:
    """The largest products, and those with the strongest alerts."""
    names = views.reviews.product_names
    alerted = dict.fromkeys(shift.product for shift in views.issue_trends.alerts + views.topic_trends.alerts)
    smaller = [product for product in alerted if product is not None and product >= MOST_PRODUCTS]
    products = []
    for product in [*range(min(len(names), MOST_PRODUCTS)), *sorted(smaller[:_MOST_ALERTED_PRODUCTS])]:
        view = views.view(product)
        own = [alert for alert in alerts if alert.product == names[product] or len(names) == 1]
        products.append(Product(**vars(view), name=names[product], summary=_summary(view, own, views, stars, None)))
    return products


def _summary(
    view: View, alerts: Sequence[IssueAlert | TopicAlert], views: Views, stars: Stars, quotes: StatementQuotes | None
) -> Summary:
    """`quotes` are given for the whole export alone."""
    across = quotes is not None and len(views.reviews.listed) > 1
    instances = {kind: quotes.of_kind(kind, _INSTANCES) if quotes else [] for kind in STATEMENT_KINDS}
    return Summary(
        safety=sentences.what_is_unsafe(view, instances["safety"]),
        fix=sentences.what_to_fix(view, stars=stars, across_products=across, quotes=instances["problem"]),
        trend=change_sentences.what_is_changing(view, alerts, is_dated=bool(views.calendar), name_products=across),
        requests=sentences.what_is_asked_for(view, instances["request"]),
        praise=sentences.what_is_praised(view),
    )


def _whole_summary(
    report: Report, collected: Collected, tables: Tables, given: TopicSet, previous: Previous | None
) -> Summary:
    """Adds what only the whole export has."""
    has_own_topics = bool(given.topics and not given.issues)
    has_other_slice = previous is not None and not previous.has_slice(report.slice.where if report.slice else {})
    has_leader = any(issue.reviews >= sentences.FEWEST_TO_RANK for issue in report.issues)
    rivals = [safe_name(name) for table in tables.tables for name in table.guess.rivals.get("text", [])]
    return replace(
        report.summary,
        fix=[
            *_limits(collected),
            *report.summary.fix,
            *(sentences.what_is_complained_of(report) if has_own_topics or not has_leader else []),
        ],
        trend=report.summary.trend + change_sentences.what_jumped(report.version_jumps),
        comparison=change_sentences.what_differs(report.comparison),
        changes=[change_sentences.OTHER_SLICE] * has_other_slice + change_sentences.what_has_changed(report.changes),
        rows=[
            *sentences.what_was_asked(report.slice),
            *(sentences.what_is_in_no_issue(report.without_issue) if report.issues else []),
            *sentences.what_was_dropped([issue.name for issue in given.dropped]),
            *sentences.what_was_read(report.reviews, stars=report.stars, rivals=rivals),
        ],
    )


def _limits(collected: Collected) -> list[str]:
    return [
        *sentences.what_limits_the_findings(collected.counts, collected.untagged),
        *(
            []
            if collected.multilingual
            else sentences.what_languages_were_left_out(collected.counts, collected.languages)
        ),
    ]


def _advice(collected: Collected) -> list[str]:
    if sentences.what_limits_the_findings(collected.counts, collected.untagged):
        flag = "" if collected.multilingual else "add --multilingual, "
        return [
            f"For another language, {flag}pass a model with --model, or name a translated column with --text-column."
        ]
    if not collected.multilingual and are_many(collected.languages.analyzed, collected.counts.analyzed):
        return ["Some reviews are not in English. Add --multilingual to group them with the English ones."]
    return []


def _sources(tables: Tables) -> list[Source]:
    return [
        Source(
            file=safe_name(table.name),
            columns={role: safe_name(column) for role, column in table.guess.columns.items() if role != "writer"},
            scale=table.scale,
        )
        for table in tables.tables
    ]


def _dates(calendar: Calendar | None, days: np.ndarray) -> Dates | None:
    if calendar is None:
        return None
    return Dates(
        from_=calendar.first_day, to=calendar.last_day, undated=int(np.isnat(days).sum()), strays=calendar.strays
    )

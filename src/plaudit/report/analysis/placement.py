"""Statements in issues and opinions in topics, both numbered by what to fix first."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from plaudit.report.analysis.ranking import Membership, issue_order, topic_order, weigh
from plaudit.report.analysis.statistics import StarsWithinProducts
from plaudit.report.grouping.identity import Issues, find_issues
from plaudit.report.grouping.matching import Matcher
from plaudit.report.grouping.previous import Previous
from plaudit.report.grouping.tagging import Tagged, tag_reviews
from plaudit.report.grouping.topics import Usage, choose_topics
from plaudit.report.grouping.topics_file import TopicEntry, TopicSet
from plaudit.report.reading.collect import STEP, Collected, Progress
from plaudit.report.reviews import UNKNOWN, Content, Indices, scope_of
from plaudit.runtime.encoder import StatementEncoder


@dataclass(frozen=True)
class PlacedIssues(Issues):
    table: Membership


@dataclass(frozen=True)
class PlacedTopics(Tagged):
    """`matcher` gives places in `entries`. `opinion_words` are the words that are a term or a phrase by themselves."""

    entries: list[TopicEntry]
    ignore: list[str]
    matcher: Matcher
    opinion_words: set[str]
    complaints: Membership
    praise: Membership


def read_usage(collected: Collected, progress: Progress) -> Usage:
    reviews, usage = collected.reviews, Usage()
    for review, content in enumerate(
        _read_all(collected, lambda done: progress("Analyzing", len(reviews), len(reviews)))
    ):
        product = reviews.product[review]
        usage.add(content.text, content.opinions, None if product == UNKNOWN else reviews.product_names[product])
    return usage


def place_statements(
    collected: Collected, encoder: StatementEncoder, given: TopicSet, previous: Previous | None, products: list[str]
) -> PlacedIssues:
    """An issue that no review reports is kept only if the user named it."""
    found = find_issues(collected.statements, collected.reviews.stars, encoder, given, previous, products)

    def table_of(issue: Indices, count: int) -> Membership:
        return Membership(collected.statements.review[issue >= 0], issue[issue >= 0], len(collected.reviews), count)

    every, stars = _whole(collected)
    weights = weigh(table_of(found.of_statement, len(found.entries)).by_group(every), stars)
    order = issue_order(weights, [entry.name for entry in found.entries])
    order = [issue for issue in order if weights[issue].count or found.entries[issue].id in found.named]
    issue = _renumbered(found.of_statement, order, len(found.entries))
    entries = [found.entries[number] for number in order]
    return PlacedIssues(entries, issue, found.closeness, found.named, found.retired, table_of(issue, len(order)))


def place_opinions(
    collected: Collected, usage: Usage, encoder: StatementEncoder, given: TopicSet, progress: Progress
) -> PlacedTopics:
    reviews = collected.reviews
    entries, ignore = choose_topics(usage, encoder, given)
    contents = _read_all(collected, lambda done: progress("Finding topics", done, len(reviews)))
    tagged = tag_reviews(contents, reviews.stars, Matcher(entries, ignore, len(given.topics)), len(entries))
    mentions = tagged.mentions

    def tables_of(topic: Indices, count: int) -> list[Membership]:
        sides = ~mentions.is_praise, mentions.is_praise
        return [Membership(mentions.review[side], topic[side], len(reviews), count) for side in sides]

    every, stars = _whole(collected)
    complaints, praise = tables_of(mentions.topic, len(entries))
    weights, praised = weigh(complaints.by_group(every), stars), praise.counts(every)
    order = topic_order(weights, praised, [entry.name for entry in entries])
    order = [topic for topic in order if weights[topic].count or praised[topic] or topic < len(given.topics)]
    topic = _renumbered(mentions.topic, order, len(entries))
    entries = [entries[number] for number in order]
    return PlacedTopics(
        replace(mentions, topic=topic),
        [tagged.wordings[number] for number in order],
        tagged.unplaced,
        entries,
        ignore,
        Matcher(entries, ignore, 0),
        usage.opinion_words,
        *tables_of(topic, len(order)),
    )


def _whole(collected: Collected) -> tuple[Indices, StarsWithinProducts]:
    scope = scope_of(collected.reviews, None)
    return scope.reviews, StarsWithinProducts(collected.reviews.stars, scope.strata)


def _renumbered(numbers: Indices, order: list[int], count: int) -> Indices:
    place = np.zeros(count + 1, np.int32)
    place[order] = np.arange(len(order))
    return np.where(numbers >= 0, place[numbers.clip(min=0)], numbers)


def _read_all(collected: Collected, report: Callable[[int], None]) -> Iterator[Content]:
    for review in range(len(collected.reviews)):
        if review % STEP == 0:
            report(review)
        yield collected.read(review)

"""What the whole export's issues and topics have beyond their numbers: words, quotes and rows."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from plaudit.report.analysis.placement import PlacedIssues, PlacedTopics
from plaudit.report.analysis.quotes import StatementQuotes
from plaudit.report.analysis.values import Issue, IssueStanding, Topic, TopicStanding, WithoutIssue
from plaudit.report.grouping.issues import NO_ISSUE
from plaudit.report.grouping.matching import key_of
from plaudit.report.privacy import has_hidden
from plaudit.report.reading.collect import Collected

_QUOTES_FOR_A_TOPIC = 200
_LEAST_TOPIC_SHARE = 0.25
_UNHAPPY_STARS = 2


def describe_issues(
    standings: Sequence[IssueStanding],
    collected: Collected,
    issues: PlacedIssues,
    topics: PlacedTopics,
    quotes: StatementQuotes,
) -> list[Issue]:
    members = issues.table.by_group(np.arange(len(collected.reviews)))
    described = []
    for number, (standing, entry) in enumerate(zip(standings, issues.entries, strict=True)):
        closest = quotes.closest(number)
        described.append(
            Issue(
                **vars(standing),
                topic=_topic_of([collected.statements.quotes[place] for place in closest], entry.name, topics),
                description=entry.description,
                examples=entry.examples,
                not_examples=entry.not_examples,
                quotes=list(map(quotes.quote, closest[: quotes.PER_ISSUE])),
                rows=collected.rows(members[number]),
            )
        )
    return described


def _topic_of(quotes: list[str], name: str, topics: PlacedTopics) -> str | None:
    """The topic whose words the issue's quotes use most, if enough of them do."""
    texts, matcher = [name, *quotes[:_QUOTES_FOR_A_TOPIC]], topics.matcher
    hits = ({hit.topic for hit in [*matcher.terms_in(text), *matcher.complaints.find(text)]} for text in texts)
    votes = Counter(topic for found in hits for topic in found)
    best = min(votes, key=lambda topic: (-votes[topic], topic), default=None)
    return topics.entries[best].name if best is not None and votes[best] >= _LEAST_TOPIC_SHARE * len(texts) else None


def without_issue(collected: Collected, issues: PlacedIssues, *, has_stars: bool) -> WithoutIssue:
    """A review in a dropped issue is accounted for, and a wish is no complaint."""
    statements = collected.statements
    silent = np.flatnonzero(has_stars & (collected.reviews.stars <= _UNHAPPY_STARS))
    silent = np.setdiff1d(silent, statements.review)
    stated = np.setdiff1d(
        statements.review[statements.kind != "request"], statements.review[issues.of_statement != NO_ISSUE]
    )
    rows = collected.rows(np.union1d(stated, silent))
    return WithoutIssue(reviews=len(rows), unexplained=len(silent), rows=rows)


def describe_topics(standings: Sequence[TopicStanding], collected: Collected, topics: PlacedTopics) -> list[Topic]:
    members = topics.complaints.by_group(np.arange(len(collected.reviews)))
    everywhere = Counter[str]()
    for wordings in topics.wordings:
        everywhere.update(wordings.complaints + wordings.praise)
    return [
        Topic(
            **vars(standing),
            terms=_commonest(wordings.terms)[:30],
            complaint_phrases=_typical(wordings.complaints, everywhere),
            praise_phrases=_typical(wordings.praise, everywhere),
            complaint_rows=collected.rows(complaining),
        )
        for standing, wordings, complaining in zip(standings, topics.wordings, members, strict=True)
    ]


def _commonest(scores: Counter[str] | dict[str, float]) -> list[str]:
    return sorted((words for words in scores if not has_hidden(words)), key=lambda words: (-scores[words], words))


def _typical(phrases: Counter[str], everywhere: Counter[str]) -> list[str]:
    """Wordings that are common here and rare in other topics, each once: "very slow" adds nothing to "slow"."""
    typical: list[str] = []
    for phrase in _commonest({phrase: n * n / everywhere[phrase] for phrase, n in phrases.items() if n > 1}):
        words = set(key_of(phrase))
        if len(typical) < 5 and not any(words >= set(key_of(told)) or words <= set(key_of(told)) for told in typical):
            typical.append(phrase)
    return typical

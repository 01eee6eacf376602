"""Everything that a report says, as plain data. The page, the JSON and the workbook are all drawn from it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from plaudit.report.analysis import sentences
from plaudit.report.analysis.periods import calendar_of
from plaudit.report.analysis.quotes import Demand, draw_quotes
from plaudit.report.analysis.ranking import TopicTable
from plaudit.report.analysis.stars import disagreeing_reviews, star_words
from plaudit.report.analysis.trends import Trends, find_trends
from plaudit.report.analysis.views import Views
from plaudit.report.collect import CHUNK, Collected, Progress
from plaudit.report.excerpts import shown
from plaudit.report.grouping.discovery import choose_topics
from plaudit.report.grouping.matching import Matcher
from plaudit.report.grouping.tagging import says_why, tag_reviews
from plaudit.report.grouping.topics import TopicSet
from plaudit.report.grouping.wording import Key, phrase_key
from plaudit.report.privacy import has_hidden, safe_name
from plaudit.report.reviews import Indices, Opinion
from plaudit.support.wording import counted
from plaudit.tables.reader import Tables
from plaudit.tables.schema.layout import Layout
from plaudit.text.markup import plain

FINDINGS_FORMAT = 1
MOST_PRODUCTS = 120
_MOST_ALERTED_PRODUCTS = 30


@dataclass(frozen=True)
class Findings:
    """`document` is the findings without each topic's `complaint_rows`, which grow with the export.

    `notes` are the reader's remarks on the files. They may quote any cell, so they are written to no output.
    """

    document: dict[str, Any]
    notes: list[str]
    topics: TopicSet
    _files: list[str]
    _complaints: dict[str, tuple[Indices, Indices]]

    @property
    def summary(self) -> list[str]:
        """The sentences of the page's first screen."""
        return [sentence for part in self.document["summary"].values() for sentence in part]

    def complaint_rows(self, topic: str) -> Iterator[dict[str, Any]]:
        for file, row in zip(*self._complaints[topic], strict=True):
            yield {"file": self._files[file], "row": int(row)}

    def to_dict(self) -> dict[str, Any]:
        topics = [
            {**topic, "complaint_rows": list(self.complaint_rows(topic["name"]))} for topic in self.document["topics"]
        ]
        return {**self.document, "topics": topics}


def find(collected: Collected, given: TopicSet | None, tables: Tables, progress: Progress) -> Findings:
    stars = None
    if not np.isnan(collected.reviews.stars).all():
        stars = "given"
    elif not np.isnan(collected.reviews.predicted).all():
        stars = "predicted"
        collected = replace(collected, reviews=replace(collected.reviews, stars=collected.reviews.predicted))
    reviews = collected.reviews

    topics = choose_topics(collected.usage, reviews.product_names, given)
    names = [topic.name for topic in topics.topics]
    preferred = len(given.topics) if given else 0
    tagged = tag_reviews(_read_all(collected, progress), Matcher(topics, preferred), len(names))
    table = TopicTable(tagged.mentions, len(reviews), len(names))
    calendar = calendar_of(reviews.day)
    trends = find_trends(reviews, table, calendar) if calendar else Trends([], 0, set())
    demand = Demand(tagged.mentions, reviews.stars)
    views = Views(reviews, tagged.mentions, table, names, calendar, trends, demand)

    overall = views.view(None)
    wordings = dict(zip(names, tagged.wordings, strict=True))
    for topic in overall["topics"]:
        found = wordings[topic["name"]]
        topic["terms"] = _commonest(found.terms, 30)
        topic["complaint_phrases"] = _typical(found.complaints, found.terms)
        topic["praise_phrases"] = _typical(found.praise, found.terms)
    dates = calendar and {
        "from": calendar.first_day.isoformat(),
        "to": calendar.last_day.isoformat(),
        "undated": int(np.isnat(reviews.day).sum()),
        "strays": calendar.strays,
    }
    alerts = [views.alert(alert) for alert in trends.alerts]
    counts = {
        "total": collected.total,
        "analyzed": overall.pop("analyzed"),
        "duplicates": collected.duplicates,
        "skipped": collected.skipped,
    }
    summary = _summary({**overall, **counts}, alerts, dates, stars, across_products=len(reviews.listed) > 1)
    summary["fix"][:0] = sentences.what_limits_the_findings(counts)
    products = []
    for product in _detailed_products(len(reviews.listed), trends):
        name, view = reviews.product_names[product], views.view(product)
        own = [alert for alert in alerts if alert["product"] == name or len(reviews.listed) == 1]
        products.append({"name": name, **view, "summary": _summary(view, own, dates, stars, across_products=False)})
    can_disagree = stars == "given" and not np.isnan(reviews.predicted).all()
    document = {
        "format": FINDINGS_FORMAT,
        "summary": {**summary, "rows": sentences.what_was_read(counts, stars=stars, rivals=_text_rivals(tables))},
        "reviews": counts,
        "left_out_rows": collected.left_out,
        "sources": [_source(table) for table in tables.tables],
        "stars": stars,
        "dates": dates,
        "unplaced": tagged.unplaced,
        **overall,
        "alerts": alerts,
        "tests": trends.tests,
        "product_count": len(reviews.listed),
        "products": products,
        "star_words": star_words(collected),
        "disagreements": disagreeing_reviews(collected) if can_disagree else None,
        "quotes": draw_quotes(collected, tagged.mentions, demand, names),
    }
    progress("Finding topics", len(reviews), len(reviews))

    rank = {topic["name"]: place for place, topic in enumerate(overall["topics"])}
    kept = [topic for place, topic in enumerate(topics.topics) if place < preferred or topic.name in rank]
    kept.sort(key=lambda topic: rank.get(topic.name, len(rank)))
    complaints = {
        name: (collected.file[chosen], collected.row[chosen])
        for name, chosen in zip(names, table.by_topic(np.arange(len(reviews))), strict=True)
    }
    notes = tables.notes()
    if collected.redone:
        notes.append(
            f"The models ran again on {counted(collected.redone, 'row')} saved without aspects. "
            "To spare that, analyze with --tasks rating,aspects."
        )
    return Findings(document, notes, topics.model_copy(update={"topics": kept}), collected.files, complaints)


def _source(table: Layout) -> dict[str, Any]:
    columns = {role: safe_name(column) for role, column in table.guess.columns.items()}
    return {"file": safe_name(table.name), "columns": columns, "scale": table.scale}


def _text_rivals(tables: Tables) -> list[str]:
    return list(
        dict.fromkeys(safe_name(name) for table in tables.tables for name in table.guess.rivals.get("text", []))
    )


def _read_all(collected: Collected, progress: Progress) -> Iterator[tuple[str, list[Opinion]]]:
    for review in range(len(collected.reviews)):
        if review % CHUNK == 0:
            progress("Finding topics", review, len(collected.reviews))
        yield collected.read(review)


def _detailed_products(count: int, trends: Trends) -> list[int]:
    """The largest products, and those with the strongest alerts."""
    alerted = dict.fromkeys(alert.product for alert in trends.alerts)
    smaller = [product for product in alerted if product is not None and product >= MOST_PRODUCTS]
    return [*range(min(count, MOST_PRODUCTS)), *sorted(smaller[:_MOST_ALERTED_PRODUCTS])]


def _summary(
    view: dict[str, Any], alerts: list[dict[str, Any]], dates: Any, stars: str | None, *, across_products: bool
) -> dict[str, list[str]]:
    return {
        "fix": sentences.what_to_fix(view, stars=stars, across_products=across_products),
        "trend": sentences.what_is_changing(view, alerts, dates, name_products=across_products),
        "praise": sentences.what_is_praised(view),
    }


def _commonest(wordings: Counter[str], most: int) -> list[str]:
    cleaned = (shown(plain(wording)).strip() for wording, _ in wordings.most_common(most) if not has_hidden(wording))
    return list(dict.fromkeys(cleaned))


def _typical(phrases: Counter[str], terms: Counter[str]) -> list[str]:
    """The commonest wordings that say something, each once: "very slow" adds nothing to "slow"."""
    names = {phrase_key(term) for term, _ in terms.most_common(30)}
    spellings: defaultdict[Key, Counter[str]] = defaultdict(Counter)
    for phrase, count in phrases.most_common(300):
        if says_why(phrase) and phrase_key(phrase) not in names and not phrase.endswith((" the", " a", " to", " of")):
            spellings[phrase_key(phrase)][phrase] = count
    telling = Counter[str]()
    told: list[set[str]] = []
    for key, counts in sorted(spellings.items(), key=lambda item: -item[1].total()):
        if counts.total() > 1 and not any(earlier <= set(key) for earlier in told):
            told.append(set(key))
            # The model often leaves off a wording's first word, so the longest of the usual spellings reads best.
            usual = [phrase for phrase, count in counts.items() if 2 * count > max(counts.values())]
            telling[max(usual, key=len)] = counts.total()
    return _commonest(telling, 5)

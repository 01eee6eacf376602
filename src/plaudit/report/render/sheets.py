"""What each sheet of the workbook holds."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import PureWindowsPath
from typing import Any

from plaudit.report.analysis.findings import Findings
from plaudit.report.analysis.review_list import Review
from plaudit.report.analysis.sentences import ASSOCIATION
from plaudit.report.analysis.values import Alert, Days, Issue, Quote, Standing, Tally, TopicStanding, View

ALL_PRODUCTS = "All products"

# A column is its heading, its width and its kind of number.
Column = tuple[str, int, str]
Cells = Iterable[Sequence[Any]]
Sheet = tuple[str, list[Column], Cells]

_HEADINGS = {
    "safety": "Safety",
    "fix": "Fix first",
    "trend": "Getting worse",
    "comparison": "Comparison",
    "changes": "Since last time",
    "requests": "Requests",
    "praise": "Praise",
    "rows": "Rows",
}
_NOTES = [
    ASSOCIATION,
    "Intervals are 95%. Spreadsheet row is the number that the export's row has in a spreadsheet; "
    "Row counts from 0, below the header, as the JSON does.",
]
_PRODUCT, _ISSUE, _TOPIC = ("Product", 40, ""), ("Issue", 44, ""), ("Topic", 24, "")
_FILE, _SHEET_ROW = ("File", 24, ""), ("Spreadsheet row", 18, "")
_RANK, _KIND, _REVIEWS, _P = ("Rank", 7, "#"), ("Kind", 10, ""), ("Reviews", 11, "#"), ("Corrected p", 13, "")
_MEASURES = [
    *((heading, 12, "%") for heading in ("Share", "Share low", "Share high")),
    *((heading, 12, "gap") for heading in ("Star gap", "Gap low", "Gap high")),
]
_TOPIC_STANDING = [_RANK, _TOPIC, ("Complaints", 13, "#"), *_MEASURES, ("Praise", 10, "#")]
_TALLY = [("From", 12, "day"), ("To", 12, "day"), ("Complaints", 13, "#"), _REVIEWS, ("Share", 9, "%")]
_ALERT = [
    _PRODUCT,
    ("Direction", 11, ""),
    *((f"{side}: {title.lower()}", 19, kind) for side in ("Before", "After") for title, _, kind in _TALLY),
    _P,
]
_ORIGIN = [_FILE, _SHEET_ROW, ("Stars", 8, ""), ("Date", 12, "day"), _PRODUCT]
_QUOTE = [*_ORIGIN, ("Quote", 110, "")]
_WHOLE = [*_ORIGIN, ("Title", 40, ""), ("Review", 160, "")]


class Sheets:
    """Sheets about issues come first, and those about topics after them."""

    def __init__(self, findings: Findings) -> None:
        self._report, self._reviews, self._file_names = findings.report, findings.reviews, findings.file_names

    def __iter__(self) -> Iterator[Sheet]:
        report = self._report
        summary = [[_HEADINGS[part], text] for part, texts in vars(report.summary).items() for text in texts]
        yield "Summary", [("Subject", 16, ""), ("Finding", 160, "")], summary + [["Note", note] for note in _NOTES]
        yield "Safety", [("Report", 60, ""), _ISSUE, *_WHOLE], self._safety()
        yield self._issues("Issues", [issue for issue in report.issues if issue.kind != "request"])
        yield self._issues("Requests", [issue for issue in report.issues if issue.kind == "request"])
        yield "Issue alerts", [_ISSUE, *_ALERT], ([alert.issue, *_alert(alert)] for alert in report.issue_alerts)
        yield from self._differences()
        yield "Issue trends", [_PRODUCT, _ISSUE, *_TALLY, ("Part period", 13, "")], self._series("issues")
        yield (
            "Issues by product",
            [_PRODUCT, _RANK, _ISSUE, _KIND, _REVIEWS, *_MEASURES],
            (
                [product.name, rank, issue.name, issue.kind, issue.reviews, *_measures(issue)]
                for product in report.products
                for rank, issue in enumerate(product.issues, 1)
            ),
        )
        yield self._statements()
        yield "In no issue", _WHOLE, (self._whole(self._reviews[n]) for n in report.without_issue.rows.reviews)
        yield from self._topics()
        yield from self._quotes()

    def _safety(self) -> Cells:
        for review in map(self._reviews.__getitem__, self._report.kinds["safety"].reviews):
            unsafe = [statement for statement in review.statements if statement.kind == "safety"]
            issues = dict.fromkeys(self._report.issues[s.issue].name for s in unsafe if s.issue is not None)
            yield [" … ".join(statement.quote for statement in unsafe), "; ".join(issues), *self._whole(review)]

    def _issues(self, name: str, issues: list[Issue]) -> Sheet:
        trends = {alert.issue: alert.direction for alert in self._report.issue_alerts if alert.product is None}
        quotes = [(f"Quote {number}", 70, "") for number in (1, 2, 3)]
        rows = (
            [
                *(rank, issue.name, issue.reviews, issue.kind, issue.topic, trends.get(issue.name)),
                *(*_measures(issue), issue.id, *(quote.text for quote in issue.quotes)),
            ]
            for rank, issue in enumerate(issues, 1)
        )
        return (
            name,
            [_RANK, _ISSUE, _REVIEWS, _KIND, _TOPIC, ("Trend", 10, ""), *_MEASURES, ("Id", 9, ""), *quotes],
            rows,
        )

    def _differences(self) -> Iterator[Sheet]:
        if comparison := self._report.comparison:
            points = [(heading, 16, "%") for heading in ("Difference", "Difference low", "Difference high")]
            yield (
                "Comparison",
                [_ISSUE, ("Clear", 8, ""), *_two_sides(*comparison.sides), *points, _P],
                (
                    [d.issue, d.clear, *d.reviews, *d.shares, d.difference, *d.difference_interval, d.p_value]
                    for d in comparison.differences
                ),
            )
        if jumps := self._report.version_jumps:
            yield (
                "Version jumps",
                [_ISSUE, ("Version", 16, ""), *_two_sides("Before", "Version"), _P],
                (
                    [j.issue, j.version, *j.complaints, *(j.complaints[n] / j.reviews[n] for n in (0, 1)), j.p_value]
                    for j in jumps
                ),
            )
        if changes := self._report.changes:
            yield (
                "Changes",
                [_ISSUE, ("Status", 10, ""), *_two_sides("Previous", "Now"), ("Id", 9, "")],
                ([c.issue, c.status, *c.reviews, *c.shares, c.id] for c in changes.issues),
            )

    def _statements(self) -> Sheet:
        def rows(review: Review) -> Cells:
            file, sheet_row, stars, day, products = self._origin(review, review.day)
            for said in review.statements:
                issue = None if said.issue is None else self._report.issues[said.issue]
                yield [
                    *(review.review_id, sheet_row, day, stars, products, review.version, said.kind),
                    *(
                        issue and issue.name,
                        issue and issue.topic,
                        said.quote,
                        issue and issue.id,
                        review.country,
                        file,
                    ),
                ]

        columns = [("Review id", 20, ""), _SHEET_ROW, ("Date", 12, "day"), ("Stars", 8, ""), _PRODUCT]
        columns += [("Version", 14, ""), _KIND, _ISSUE, _TOPIC, ("Quote", 80, ""), ("Issue id", 10, "")]
        every = (row for review in self._reviews for row in rows(review))
        return "Statements", [*columns, ("Country", 10, ""), _FILE], every

    def _topics(self) -> Iterator[Sheet]:
        report = self._report
        yield (
            "Topics",
            [*_TOPIC_STANDING, ("Typical complaints", 60, ""), ("Terms", 60, "")],
            (
                [*_topic(rank, topic), ", ".join(topic.complaint_phrases), ", ".join(topic.terms)]
                for rank, topic in enumerate(report.topics, 1)
            ),
        )
        yield "Alerts", [_TOPIC, *_ALERT], ([alert.topic, *_alert(alert)] for alert in report.alerts)
        yield "Trends", [_PRODUCT, _TOPIC, *_TALLY, ("Part period", 13, "")], self._series("topics")
        yield (
            "Products",
            [_PRODUCT, _REVIEWS, ("Mean stars", 13, "."), ("With a complaint", 18, "#")],
            ([product.name, product.analyzed, product.mean_stars, product.complaining] for product in report.products),
        )
        yield (
            "Topics by product",
            [_PRODUCT, *_TOPIC_STANDING],
            ([p.name, *_topic(rank, topic)] for p in report.products for rank, topic in enumerate(p.topics, 1)),
        )

    def _quotes(self) -> Iterator[Sheet]:
        report = self._report
        yield (
            "Star words",
            [("Stars", 8, ""), _REVIEWS, ("Words", 120, "")],
            ([star.stars, star.reviews, ", ".join(word.word for word in star.words)] for star in report.star_words),
        )
        quotes = sorted(report.quotes, key=lambda quote: quote.side)
        yield "Quotes", [_TOPIC, ("Side", 11, ""), *_QUOTE], ([q.topic, q.side, *self._quote(q)] for q in quotes)
        yield (
            "Complaint rows",
            [_TOPIC, _FILE, ("Row", 9, ""), _SHEET_ROW],
            (
                [topic.name, self._file(review), review.row, review.sheet_row]
                for topic in report.topics
                for review in map(self._reviews.__getitem__, topic.complaint_rows.reviews)
            ),
        )

    def _series(self, subject: str) -> Cells:
        views: list[tuple[str, View]] = [(ALL_PRODUCTS, self._report), *((p.name, p) for p in self._report.products)]
        for product, view in views:
            for standing in getattr(view, subject):
                for period, count in zip(view.trend.periods, standing.series or (), strict=False):
                    yield [product, standing.name, *_tally(period, count, period.reviews), period.part]

    def _file(self, review: Review | Quote) -> str:
        name = self._file_names.get(review.file) or PureWindowsPath(review.file).name
        return f"{name} ({review.sheet})" if review.sheet else name

    def _origin(self, review: Review | Quote, day: Any) -> list[Any]:
        return [self._file(review), review.sheet_row, review.stars, day, "; ".join(review.products)]

    def _quote(self, quote: Quote) -> list[Any]:
        return [*self._origin(quote, quote.date), quote.text]

    def _whole(self, review: Review) -> list[Any]:
        return [*self._origin(review, review.day), review.title, review.text]


def _two_sides(*sides: str) -> list[Column]:
    return [(f"{side}: {title}", 20, kind) for title, kind in (("reviews", "#"), ("share", "%")) for side in sides]


def _measures(standing: Standing) -> list[Any]:
    return [standing.share, *standing.share_interval, standing.star_gap, *(standing.star_gap_interval or (None, None))]


def _topic(rank: int, topic: TopicStanding) -> list[Any]:
    return [rank, topic.name, topic.complaints, *_measures(topic), topic.praise]


def _tally(days: Days, complaints: int, reviews: int) -> list[Any]:
    return [days.from_, days.to, complaints, reviews, complaints / reviews if reviews else None]


def _alert(alert: Alert) -> list[Any]:
    sides: list[Tally] = [alert.before, alert.after]
    tallies = (cell for side in sides for cell in _tally(side, side.complaints, side.reviews))
    return [alert.product or ALL_PRODUCTS, alert.direction, *tallies, alert.p_value]

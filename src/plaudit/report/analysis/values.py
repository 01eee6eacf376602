"""What a report says, as typed values. Their fields are the keys of the findings' JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from plaudit.report.reviews import Indices

FINDINGS_FORMAT = 1

Interval = tuple[float, float]
Direction = Literal["rising", "falling"]
Status = Literal["new", "worse", "better", "gone", "same"]
Stars = Literal["given", "predicted"] | None

value = dataclass(frozen=True, kw_only=True)


@value
class Origin:
    """`row` counts from 0, below the header."""

    file: str
    row: int


@dataclass(frozen=True, eq=False)
class Rows:
    """Some reviews' origins, which are spelled out only when they are read. `reviews` index `Findings.reviews`."""

    reviews: Indices
    _files: Sequence[str]
    _file: Indices
    _row: Indices

    def __len__(self) -> int:
        return len(self.reviews)

    def __iter__(self) -> Iterator[Origin]:
        for file, row in zip(self._file[self.reviews].tolist(), self._row[self.reviews].tolist(), strict=True):
            yield Origin(file=self._files[file], row=row)


@value
class Mark:
    """`kind` is term, phrase, or a statement's kind."""

    kind: str
    start: int
    end: int


@value
class Quote(Origin):
    """An excerpt, in which `spans` count. `sheet_row` is the number that a spreadsheet shows."""

    sheet_row: int
    text: str
    spans: list[Mark]
    stars: float | None
    date: date | None
    products: list[str]


@value
class TopicQuote(Quote):
    topic: str
    side: Literal["complaint", "praise"]


@value
class DisagreeingQuote(Quote):
    predicted_stars: float


@value
class Disagreements:
    count: int
    quotes: list[DisagreeingQuote]


@value
class StarWord:
    word: str
    quotes: list[Quote]


@value
class StarWords:
    stars: int
    reviews: int
    words: list[StarWord]


@value
class Days:
    """Both ends are inclusive."""

    from_: date
    to: date


@value
class Dates(Days):
    undated: int
    strays: int


@value
class Tally(Days):
    complaints: int
    reviews: int

    @property
    def share(self) -> float:
        return self.complaints / self.reviews if self.reviews else 0.0


@value
class ChartPeriod(Days):
    reviews: int
    part: bool
    enough: bool


@value
class Trend:
    """`unit` is day, week, month, quarter or year. A standing's `series` has a count for each period."""

    tested: bool
    unit: str | None
    periods: list[ChartPeriod]


@value
class Alert:
    """`series` splits `before` and `after` by `unit`, so that a chart of it adds up to the counts that they name."""

    product: str | None
    direction: Direction
    before: Tally
    after: Tally
    part_period: bool
    p_value: float
    unit: str
    series: list[Tally]


@value
class TopicAlert(Alert):
    topic: str


@value
class IssueAlert(Alert):
    issue: str


@value
class Standing:
    """`star_gap` is how many stars fewer these reviews give than the same product's others."""

    name: str
    share: float
    share_interval: Interval
    star_gap: float | None
    star_gap_interval: Interval | None
    series: list[int] | None = field(default=None, metadata={"optional": True})


@value
class TopicStanding(Standing):
    complaints: int
    praise: int
    praise_share: float
    praise_interval: Interval


@value
class Topic(TopicStanding):
    terms: list[str]
    complaint_phrases: list[str]
    praise_phrases: list[str]
    complaint_rows: Rows


@value
class IssueStanding(Standing):
    id: str
    kind: str
    reviews: int


@value
class Issue(IssueStanding):
    """`examples`, given back in a topics file, make the same issue again. `quotes` are distinct, the clearest first."""

    topic: str | None
    description: str
    examples: list[str]
    not_examples: list[str]
    quotes: list[Quote]
    rows: Rows


@value
class WithoutIssue:
    """Complaining reviews in no issue. The `unexplained` ones have one or two stars and no statement."""

    reviews: int
    unexplained: int
    rows: Rows


@value
class Difference:
    """One number for each side. `difference` is the second share less the first."""

    issue: str
    reviews: tuple[int, int]
    shares: tuple[float, float]
    difference: float
    difference_interval: Interval
    p_value: float
    clear: bool


@value
class Comparison:
    """Clear differences come first, and then the largest."""

    column: str
    sides: tuple[str, str]
    reviews: tuple[int, int]
    differences: list[Difference]


@value
class VersionJump:
    """Each pair is for the earlier versions together, and then for `version`."""

    issue: str
    version: str
    complaints: tuple[int, int]
    reviews: tuple[int, int]
    p_value: float


@value
class IssueChange:
    """Each pair is for the previous findings, and then for these."""

    id: str
    issue: str
    status: Status
    reviews: tuple[int, int]
    shares: tuple[float, float]


@value
class Changes:
    """`comparable` is False where the previous findings hold no issues."""

    comparable: bool
    reviews: tuple[int, int]
    issues: list[IssueChange]


@value
class Slice:
    """The rows that were asked for. A column's values are alternatives."""

    where: dict[str, list[str]]
    since: date | None
    until: date | None


@value
class Summary:
    """Sentences, in the order in which to read them. Any part may be empty."""

    safety: list[str]
    fix: list[str]
    trend: list[str]
    comparison: list[str] = field(default_factory=list)
    changes: list[str] = field(default_factory=list)
    requests: list[str]
    praise: list[str]
    rows: list[str] = field(default_factory=list)


@value
class Counts:
    """`total` is the sum of the others."""

    total: int
    analyzed: int
    duplicates: int
    filtered: int
    skipped: dict[str, int]


@value
class Source:
    file: str
    columns: dict[str, str]
    scale: int


@value
class View:
    """The findings for all products together, or for one. `kind_counts` counts reviews by their statements' kinds."""

    analyzed: int
    complaining: int
    kind_counts: dict[str, int]
    mean_stars: float | None
    star_counts: list[int]
    issues: Sequence[IssueStanding]
    topics: Sequence[TopicStanding]
    trend: Trend


@value
class Product(View):
    name: str
    summary: Summary


@value
class Report(View):
    format: int = FINDINGS_FORMAT
    summary: Summary
    reviews: Counts
    slice: Slice | None
    left_out_rows: dict[str, list[Origin]]
    sources: list[Source]
    stars: Stars
    dates: Dates | None
    issues: Sequence[Issue]
    kinds: dict[str, Rows]
    safety_reports: list[Quote]
    without_issue: WithoutIssue
    issue_alerts: list[IssueAlert]
    issue_tests: int
    comparison: Comparison | None
    version_jumps: list[VersionJump]
    changes: Changes | None
    topics: Sequence[Topic]
    unplaced: int
    alerts: list[TopicAlert]
    tests: int
    product_count: int
    products: list[Product]
    star_words: list[StarWords]
    disagreements: Disagreements | None
    quotes: list[TopicQuote]

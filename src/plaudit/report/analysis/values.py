"""What a report says, as typed values. Their fields are the keys of the findings' JSON."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from plaudit.report.grouping.previous import FINDINGS_FORMAT
from plaudit.report.reading.origins import Counts, Languages, Origin, Rows
from plaudit.report.reading.slices import Slice

Interval = tuple[float, float]
Direction = Literal["rising", "falling"]
Status = Literal["new", "worse", "better", "gone", "same"]
Stars = Literal["given", "predicted"] | None


@dataclass(frozen=True, kw_only=True)
class Mark:
    """`kind` is term, phrase, or a statement's kind."""

    kind: str
    start: int
    end: int


@dataclass(frozen=True, kw_only=True)
class Quote(Origin):
    """An excerpt, in which `spans` count. `sheet_row` is the number that a spreadsheet shows."""

    sheet: str | None
    sheet_row: int
    text: str
    spans: list[Mark]
    stars: float | None
    date: date | None
    products: list[str]


@dataclass(frozen=True, kw_only=True)
class TopicQuote(Quote):
    topic: str
    side: Literal["complaint", "praise"]


@dataclass(frozen=True, kw_only=True)
class DisagreeingQuote(Quote):
    predicted_stars: float


@dataclass(frozen=True, kw_only=True)
class Disagreements:
    count: int
    quotes: list[DisagreeingQuote]


@dataclass(frozen=True, kw_only=True)
class StarWord:
    word: str
    quotes: list[Quote]


@dataclass(frozen=True, kw_only=True)
class StarWords:
    stars: int
    reviews: int
    words: list[StarWord]


@dataclass(frozen=True, kw_only=True)
class Days:
    """Both ends are inclusive."""

    from_: date
    to: date


@dataclass(frozen=True, kw_only=True)
class Dates(Days):
    undated: int
    strays: int


@dataclass(frozen=True, kw_only=True)
class Tally(Days):
    complaints: int
    reviews: int

    @property
    def share(self) -> float:
        return self.complaints / self.reviews if self.reviews else 0.0


@dataclass(frozen=True, kw_only=True)
class ChartPeriod(Days):
    reviews: int
    part: bool
    enough: bool


@dataclass(frozen=True, kw_only=True)
class Trend:
    """`unit` is day, week, month, quarter or year. A standing's `series` has a count for each period."""

    tested: bool
    unit: str | None
    periods: list[ChartPeriod]


@dataclass(frozen=True, kw_only=True)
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


@dataclass(frozen=True, kw_only=True)
class TopicAlert(Alert):
    topic: str


@dataclass(frozen=True, kw_only=True)
class IssueAlert(Alert):
    issue: str


@dataclass(frozen=True, kw_only=True)
class Standing:
    """`star_gap` is how many stars fewer these reviews give than the same product's others."""

    name: str
    share: float
    share_interval: Interval
    star_gap: float | None
    star_gap_interval: Interval | None
    series: list[int] | None = None


@dataclass(frozen=True, kw_only=True)
class TopicStanding(Standing):
    complaints: int
    praise: int
    praise_share: float
    praise_interval: Interval


@dataclass(frozen=True, kw_only=True)
class Topic(TopicStanding):
    terms: list[str]
    complaint_phrases: list[str]
    praise_phrases: list[str]
    complaint_rows: Rows


@dataclass(frozen=True, kw_only=True)
class IssueStanding(Standing):
    id: str
    kind: str
    reviews: int


@dataclass(frozen=True, kw_only=True)
class Issue(IssueStanding):
    """`examples`, given back in a topics file, make the same issue again. `quotes` are distinct, the clearest first."""

    topic: str | None
    description: str
    examples: list[str]
    not_examples: list[str]
    quotes: list[Quote]
    rows: Rows


@dataclass(frozen=True, kw_only=True)
class WithoutIssue:
    """Complaining reviews in no issue. The `unexplained` ones have one or two stars and no statement."""

    reviews: int
    unexplained: int
    rows: Rows


@dataclass(frozen=True, kw_only=True)
class Difference:
    """One number for each side. `difference` is the second share less the first."""

    issue: str
    reviews: tuple[int, int]
    shares: tuple[float, float]
    difference: float
    difference_interval: Interval
    p_value: float
    clear: bool


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """Clear differences come first, and then the largest."""

    column: str
    sides: tuple[str, str]
    reviews: tuple[int, int]
    differences: list[Difference]


@dataclass(frozen=True, kw_only=True)
class VersionJump:
    """Each pair is for the earlier versions together, and then for `version`."""

    issue: str
    version: str
    complaints: tuple[int, int]
    reviews: tuple[int, int]
    p_value: float


@dataclass(frozen=True, kw_only=True)
class IssueChange:
    """Each pair is for the previous findings, and then for these."""

    id: str
    issue: str
    status: Status
    reviews: tuple[int, int]
    shares: tuple[float, float]


@dataclass(frozen=True, kw_only=True)
class Changes:
    """`comparable` is False where the previous findings hold no issues."""

    comparable: bool
    reviews: tuple[int, int]
    issues: list[IssueChange]


@dataclass(frozen=True, kw_only=True)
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


@dataclass(frozen=True, kw_only=True)
class Source:
    file: str
    columns: dict[str, str]
    scale: int


@dataclass(frozen=True, kw_only=True)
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


@dataclass(frozen=True, kw_only=True)
class Product(View):
    name: str
    summary: Summary


@dataclass(frozen=True, kw_only=True)
class Report(View):
    format: int = FINDINGS_FORMAT
    summary: Summary
    reviews: Counts
    languages: Languages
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

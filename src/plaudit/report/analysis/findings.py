"""A report's findings, and their form as JSON."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, is_dataclass
from datetime import date
from functools import cached_property
from pathlib import PureWindowsPath
from typing import Any

from plaudit.report.analysis.review_list import Review
from plaudit.report.analysis.values import Report
from plaudit.report.grouping.topics_file import TopicSet
from plaudit.report.reading.origins import Rows
from plaudit.report.reviews import Indices


@dataclass(frozen=True)
class Findings:
    """The page, the JSON, the workbook and the digest are all drawn from `report` and `reviews`.

    `notes` are remarks on the files and flags. They may quote any cell, so they are written to no output.
    `topics` is what `write_topics` writes. `sides` holds the places in `reviews` of each side of a comparison.
    `limits` are the summary's warnings that much of the export could not be read.
    """

    report: Report
    reviews: Sequence[Review]
    notes: list[str]
    topics: TopicSet
    sides: tuple[Indices, Indices] | None
    limits: list[str]

    @property
    def summary(self) -> list[str]:
        """The sentences of the page's first screen."""
        return [sentence for part in vars(self.report.summary).values() for sentence in part]

    @cached_property
    def document(self) -> dict[str, Any]:
        """What `to_dict` gives, without the lists of rows, which grow with the export."""
        return _plain(self.report, with_rows=False)

    @property
    def topics_document(self) -> dict[str, Any]:
        return self.topics.to_dict()

    @cached_property
    def file_names(self) -> dict[str, str]:
        """Each file's name with no more of its folders than tells it from the others: a report gets forwarded."""
        paths = {source.file: PureWindowsPath(source.file).parts for source in self.report.sources}
        names = {"-": "standard input"}
        for depth in range(1, max(map(len, paths.values()), default=0) + 1):
            ends = Counter(parts[-depth:] for parts in paths.values())
            names = {
                file: "/".join(parts[-depth:]) for file, parts in paths.items() if ends[parts[-depth:]] == 1
            } | names
        return {file: names.get(file, PureWindowsPath(file).name) for file in paths}

    def complaint_rows(self, topic: str) -> Iterator[dict[str, Any]]:
        return map(vars, {found.name: found.complaint_rows for found in self.report.topics}[topic])

    def to_dict(self) -> dict[str, Any]:
        """What `json` writes."""
        return _plain(self.report, with_rows=True)


def json_fields(value: Any) -> Any:
    """One step from a typed value toward JSON, as `json.dumps` wants it."""
    if isinstance(value, Rows):
        return list(map(vars, value))
    if isinstance(value, date):
        return value.isoformat()
    # The first keys say what the file is. `from_` is "from", and a standing that is not charted has no series.
    parts = {"format": value.format, "summary": value.summary} if isinstance(value, Report) else {}
    parts |= {name.removesuffix("_"): part for name, part in vars(value).items()}
    return {name: part for name, part in parts.items() if name != "series" or part is not None}


def _plain(value: Any, *, with_rows: bool) -> Any:
    if is_dataclass(value) or isinstance(value, date):
        value = json_fields(value)
    if isinstance(value, dict):
        kept = ((key, part) for key, part in value.items() if with_rows or not isinstance(part, Rows))
        return {key: _plain(part, with_rows=with_rows) for key, part in kept}
    return [_plain(part, with_rows=with_rows) for part in value] if isinstance(value, list | tuple) else value

"""What a report keeps of the findings that came before it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from plaudit.errors import DataError

FINDINGS_FORMAT = 1


class _Row(BaseModel):
    row: int


class PreviousIssue(BaseModel):
    id: str = Field(min_length=1)
    name: str = Field(min_length=1)
    kind: Literal["problem", "safety", "request"]
    description: str = ""
    examples: list[str] = []
    not_examples: list[str] = []
    rows: list[_Row]

    @property
    def count(self) -> int:
        return len(self.rows)


class _Counts(BaseModel):
    analyzed: int = Field(gt=0)


class _Slice(BaseModel):
    where: dict[str, list[str]] = {}


class Previous(BaseModel):
    """`issues` is None in findings from a Plaudit that knew only topics."""

    format: int
    reviews: _Counts
    issues: list[PreviousIssue] | None = None
    slice: _Slice | None = None

    def has_slice(self, where: Mapping[str, Sequence[str]]) -> bool:
        """Whether its rows were chosen by the same values. Its dates are expected to differ."""
        return _conditions(self.slice.where if self.slice else {}) == _conditions(where)


def _conditions(where: Mapping[str, Sequence[str]]) -> set[tuple[str, str]]:
    return {(column.casefold(), value.casefold()) for column, values in where.items() for value in values}


def read_previous(path: Path) -> Previous:
    remedy = "Give --previous a file that plaudit report --json wrote."
    try:
        previous = Previous.model_validate_json(path.read_bytes().decode("utf-8-sig", "replace"))
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror}. {remedy}") from error
    except ValidationError as error:
        fault = error.errors()[0]
        place = "".join(f"{step}: " for step in fault["loc"])
        raise DataError(f"{path} is not a report's findings ({place}{fault['msg']}). {remedy}") from error
    if previous.format > FINDINGS_FORMAT:
        raise DataError(f"{path} has format {previous.format}; this Plaudit reads {FINDINGS_FORMAT}. Upgrade Plaudit.")
    return previous

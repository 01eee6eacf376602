"""Labelled reviews, as training and evaluation take them."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from plaudit.results import Aspect, Label, Statement


@dataclass(frozen=True, slots=True)
class RatedReview:
    """`probabilities`, in label order, are a teacher model's view of the text, to be learned beside the label."""

    text: str
    label: Label
    title: str | None = None
    probabilities: tuple[float, ...] | None = None


@dataclass(frozen=True, slots=True)
class AspectReview:
    """A text with its opinions.

    `marks_terms` and `marks_phrases` say whether every term or phrase in the text is marked, so that an
    unmarked word may be learned as being neither. Rows with one `group` are variants of one another.
    """

    text: str
    aspects: tuple[Aspect, ...]
    marks_terms: bool = True
    marks_phrases: bool = True
    group: str | None = None


@dataclass(frozen=True, slots=True)
class StatementReview:
    """A text with all its statements."""

    text: str
    statements: tuple[Statement, ...]


Example = TypeVar("Example", RatedReview, AspectReview, StatementReview)


@dataclass(slots=True)
class Corpus(Generic[Example]):
    """The usable rows of some files, with a count of what was left out, by reason."""

    examples: list[Example] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)

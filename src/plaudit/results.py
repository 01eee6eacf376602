"""What an analysis returns. Offsets count code points in the untouched text, end exclusive."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

Label = int | float | str

RESULT_FORMAT = 1
TASKS = ("rating", "title", "highlights", "aspects", "statements")
SENTIMENTS = ("negative", "neutral", "positive")
STATEMENT_KINDS = ("problem", "safety", "request")


@dataclass(frozen=True, slots=True)
class Span:
    text: str
    start: int
    end: int

    def to_dict(self) -> dict[str, Any]:
        return {"text": self.text, "start": self.start, "end": self.end}


@dataclass(frozen=True, slots=True)
class Highlight:
    """A word that moved the rating: up where `weight` is positive, down where it is negative.

    Where the labels are names that were given no order, a positive weight speaks for the chosen label.
    """

    text: str
    start: int
    end: int
    weight: float

    def to_dict(self) -> dict[str, Any]:
        return {"text": self.text, "start": self.start, "end": self.end, "weight": self.weight}


class _ByLabel(dict[Any, float]):
    """Its keys are text, as in JSON. A number finds the key that spells it, so 4, 4.0 and "4" are one label."""

    __slots__ = ()

    def _key(self, label: object) -> object:
        if not isinstance(label, Real):
            return label
        spellings = [str(label), str(float(label)), str(float(label)).removesuffix(".0")]
        return next(filter(super().__contains__, spellings), label)

    def __getitem__(self, label: object) -> float:
        return super().__getitem__(self._key(label))

    def __contains__(self, label: object) -> bool:
        return super().__contains__(self._key(label))

    def get(self, label: object, default: Any = None, /) -> Any:
        return super().get(self._key(label), default)


@dataclass(frozen=True, slots=True)
class Rating:
    """`label` is the most probable label; `expected` is the mean label, or None where labels are names.

    `probabilities` has each label as text for its keys, and also takes the label itself: `probabilities[label]`.
    """

    label: Label
    expected: float | None
    probabilities: dict[Any, float]

    def __post_init__(self) -> None:
        object.__setattr__(self, "probabilities", _ByLabel(self.probabilities))

    def to_dict(self) -> dict[str, Any]:
        return {"label": self.label, "expected": self.expected, "probabilities": dict(self.probabilities)}


@dataclass(frozen=True, slots=True)
class Aspect:
    """One opinion. `term` is None where it names no target; `phrase` where no wording was found."""

    term: Span | None
    phrase: Span | None
    sentiment: str
    probabilities: dict[str, float] = field(default_factory=dict)

    def to_dict(self) -> dict[str, Any]:
        return {
            "term": self.term.to_dict() if self.term else None,
            "phrase": self.phrase.to_dict() if self.phrase else None,
            "sentiment": self.sentiment,
            "probabilities": dict(self.probabilities),
        }

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> Aspect:
        term, phrase = (
            Span(span["text"], span["start"], span["end"]) if span else None
            for span in (saved.get("term"), saved.get("phrase"))
        )
        return cls(term, phrase, saved["sentiment"], dict(saved.get("probabilities") or {}))


@dataclass(frozen=True, slots=True)
class Statement:
    """A stretch of a review that reports a problem, a safety risk or a request, as `kind` says."""

    kind: str
    text: str
    start: int
    end: int
    probability: float = 1.0

    def to_dict(self) -> dict[str, Any]:
        place = {"text": self.text, "start": self.start, "end": self.end}
        return {"kind": self.kind, **place, "probability": self.probability}

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> Statement:
        """A statement that a person has added has no probability, and is taken as certain."""
        probability = 1.0 if saved.get("probability") is None else saved["probability"]
        return cls(saved["kind"], saved["text"], saved["start"], saved["end"], probability)


@dataclass(slots=True)
class Result:
    """One review's analysis. A task that did not run is None; an empty list means that it found nothing.

    `status` is ok, empty, unreadable, too_long or malformed. Where only some of the asked tasks could run,
    `skipped` gives each other task's reason. `language` is an ISO 639-1 code, or None where the text is too short
    to tell.
    """

    text: str | None
    status: str = "ok"
    skipped: dict[str, str] = field(default_factory=dict)
    rating: Rating | None = None
    title: str | None = None
    highlights: list[Highlight] | None = None
    aspects: list[Aspect] | None = None
    statements: list[Statement] | None = None
    language: str | None = field(default=None, compare=False)  # it follows from the text

    def to_dict(self) -> dict[str, Any]:
        return {
            "status": self.status,
            "skipped": dict(self.skipped),
            "text": self.text,
            "language": self.language,
            "rating": self.rating.to_dict() if self.rating else None,
            "title": self.title,
            "highlights": None if self.highlights is None else [word.to_dict() for word in self.highlights],
            "aspects": None if self.aspects is None else [aspect.to_dict() for aspect in self.aspects],
            "statements": None if self.statements is None else [said.to_dict() for said in self.statements],
        }

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> Result:
        rating, highlights, aspects = saved.get("rating"), saved.get("highlights"), saved.get("aspects")
        statements = saved.get("statements")
        return cls(
            text=saved.get("text"),
            status=saved["status"],
            skipped=dict(saved.get("skipped") or {}),
            rating=Rating(rating["label"], rating["expected"], dict(rating["probabilities"])) if rating else None,
            title=saved.get("title"),
            highlights=None if highlights is None else [Highlight(**word) for word in highlights],
            aspects=None if aspects is None else [Aspect.from_dict(aspect) for aspect in aspects],
            statements=None if statements is None else [Statement.from_dict(said) for said in statements],
            language=saved.get("language"),
        )

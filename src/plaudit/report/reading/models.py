"""The models behind a report. Each is loaded when it is first needed, and asked only what is not yet known."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from math import nan
from typing import Any, Protocol

from plaudit.results import Aspect, Rating, Result
from plaudit.runtime.encoder import StatementEncoder

LEAST_CONFIDENCE = 0.6
TASKS = ("rating", "aspects", "statements")
LANGUAGE = "language"

# What each task that has run found, in plain values; or a string, which says why the task could not read the text.
# Once any has run, it has the text's `LANGUAGE` too.
Reading = dict[str, Any]


class Analyzes(Protocol):
    def analyze(self, texts: Any, tasks: Any = None) -> list[Result]: ...


class Models:
    """A caller's `analyzer` may know only ratings and aspects. What `load` gives then does the rest."""

    def __init__(self, analyzer: Analyzes | None, load: Callable[[], Any], *, multilingual: bool = False) -> None:
        self._given, self._load = analyzer, load
        self.multilingual = multilingual or bool(getattr(analyzer, "multilingual", False))

    @cached_property
    def _with_statements(self) -> Any:
        return self._given if getattr(self._given, "encoder", None) else self._load()

    @property
    def encoder(self) -> StatementEncoder:
        return self._with_statements.encoder

    def complete(self, texts: Sequence[str], readings: Sequence[Reading], tasks: Sequence[str]) -> None:
        """Add to each reading whichever of `tasks` it lacks."""
        if self._given and self._given is not self._with_statements:
            _complete(self._given, texts, readings, [task for task in tasks if task != "statements"])
        _complete(self._with_statements, texts, readings, tasks)


def _complete(analyzer: Analyzes, texts: Sequence[str], readings: Sequence[Reading], tasks: Sequence[str]) -> None:
    alike = defaultdict(list)
    for place, reading in enumerate(readings):
        if missing := tuple(task for task in tasks if task not in reading):
            alike[missing].append(place)
    for missing, places in alike.items():
        results = analyzer.analyze([texts[place] for place in places], tasks=list(missing))
        for place, result in zip(places, results, strict=True):
            readings[place].update(dict.fromkeys(missing, "unreadable") | reading_of(result) | readings[place])


def reading_of(result: Result) -> Reading:
    if result.status != "ok":
        return {**dict.fromkeys(TASKS, result.status), LANGUAGE: result.language}
    reading: Reading = {**result.skipped, LANGUAGE: result.language}
    if result.rating:
        reading["rating"] = _predicted_stars(result.rating)
    if result.aspects is not None:
        reading["aspects"] = [opinion for aspect in result.aspects if (opinion := _opinion(aspect))]
    if result.statements is not None:
        reading["statements"] = [(s.start, s.end, s.kind, float(s.probability)) for s in result.statements]
    return reading


def status_of(reading: Reading) -> str:
    """A review counts if either its opinions or its statements could be read, or may yet be."""
    reasons = [reading.get(task) for task in ("aspects", "statements")]
    return str(reasons[0]) if all(isinstance(reason, str) for reason in reasons) else "ok"


def found_by(reading: Reading, task: str, otherwise: Any) -> Any:
    found = reading.get(task, "")
    return otherwise if isinstance(found, str) else found


def _opinion(aspect: Aspect) -> tuple[Any, ...] | None:
    confidence = float(aspect.probabilities.get(aspect.sentiment, 1.0))
    if aspect.sentiment not in ("negative", "positive") or confidence < LEAST_CONFIDENCE:
        return None
    term, phrase = ((span.start, span.end) if span else (0, 0) for span in (aspect.term, aspect.phrase))
    return *term, *phrase, aspect.sentiment == "positive", confidence


def _predicted_stars(rating: Rating) -> float:
    if rating.expected is None or not rating.probabilities:
        return nan
    labels = [float(label) for label in rating.probabilities]
    lowest, highest = min(labels), max(labels)
    if lowest >= 1 and highest == 5:
        return float(rating.expected)
    return float(1 + 4 * (rating.expected - lowest) / (highest - lowest)) if highest > lowest else nan

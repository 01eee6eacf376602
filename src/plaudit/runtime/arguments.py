"""Checks on what callers pass to `Analyzer.analyze`, made before any work starts."""

from collections.abc import Iterable, Sequence
from operator import index
from typing import Any

from plaudit.errors import DataError
from plaudit.results import TASKS, Result

Term = str | tuple[int, int]


def result_for(value: Any, most_characters: int) -> Result:
    """An unfilled result, with the status that the value alone decides."""
    if hasattr(value, "as_py"):  # an Arrow scalar
        value = value.as_py()
    if isinstance(value, str):
        return Result(str(value), "too_long" if len(value) > most_characters else "ok")
    # These are how Python, NumPy and pandas print their missing values.
    return Result(None, "empty" if str(value) in ("None", "nan", "<NA>", "NaT") else "malformed")


def checked_tasks(tasks: Iterable[str] | None) -> list[str]:
    asked = list(TASKS) if tasks is None else [tasks] if isinstance(tasks, str) else list(tasks)
    if unknown := [task for task in asked if task not in TASKS]:
        raise DataError(f"There is no task {unknown[0]!r}. Choose from: {', '.join(TASKS)}.")
    if not asked:
        raise DataError(f"No task was asked for. Choose from: {', '.join(TASKS)}.")
    return [task for task in TASKS if task in asked]


def checked_terms(terms: Iterable[Iterable[Term] | None], results: Sequence[Result]) -> list[list[Term]]:
    rows = list(terms)
    if len(rows) != len(results) or any(not isinstance(row, Iterable | None) or isinstance(row, str) for row in rows):
        raise DataError(f'terms must hold one list for each of the {len(results)} texts, such as [["lid", (15, 20)]].')
    return [
        [_checked_term(term, number, result.text) for term in (() if row is None else row)]
        for number, (row, result) in enumerate(zip(rows, results, strict=True))
    ]


def _checked_term(term: Any, number: int, text: str | None) -> Term:
    if isinstance(term, str):
        return term
    try:
        start, end = map(index, term)
    except (TypeError, ValueError):
        raise DataError(f"Text {number}: the term {term!r} is neither a string nor a (start, end) pair.") from None
    if text is not None and not 0 <= start < end <= len(text):
        raise DataError(
            f"Text {number}: the span ({start}, {end}) is not within its {len(text)} characters. "
            "Offsets count from 0, and the end is exclusive."
        )
    return start, end

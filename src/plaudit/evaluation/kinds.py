"""How each kind of model is scored."""

from collections.abc import Callable, Sequence
from typing import Any

from plaudit.evaluation.aspects import score_aspects
from plaudit.evaluation.ratings import score_ratings
from plaudit.evaluation.scores import Evaluation
from plaudit.evaluation.statements import score_statements
from plaudit.runtime.analyzer import Analyzer

SCORERS: dict[str, Callable[[Analyzer, Sequence[Any]], Evaluation]] = {
    "rating": score_ratings,
    "aspects": score_aspects,
    "statements": score_statements,
}

"""The made-up training text that the recipes read."""

import tomllib
from pathlib import Path

from plaudit.text.tokens import is_word, tokenize
from recipes.short_texts import written
from recipes.written_aspects import written_reviews


def wording(text):
    return tuple(filter(is_word, tokenize(text).words))


def texts_in(case):
    if isinstance(case, dict):
        return [case["text"]]
    return [case] if isinstance(case, str) else [part for part in case if isinstance(part, str)]


def test_no_quality_case_is_a_training_row():
    kinds = tomllib.loads((Path(__file__).parent.parent / "benchmarks" / "quality_cases.toml").read_text("utf-8"))
    cases = {wording(text) for cases in kinds.values() for case in cases for text in texts_in(case)}
    assert not cases & {wording(review.text) for review in [*written(), *written_reviews()]}


def test_every_mark_is_read():
    for review in written_reviews():
        assert review.aspects
        assert not set("[]{}") & set(review.text)
    for review in written():
        assert 1 <= review.label <= 5
        assert "|" not in review.text

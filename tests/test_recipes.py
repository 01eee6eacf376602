"""The made-up training text that the recipes read, and the cutting of a network."""

import random
import tomllib
from pathlib import Path

import pytest
import torch

from plaudit.runtime.folder import BUNDLED
from plaudit.text.tokens import is_word, tokenize
from plaudit.training.saving import write_model
from recipes.narrowing import narrowed
from recipes.sense_table import said
from recipes.short_texts import written
from recipes.written_aspects import _review, written_reviews

KINDS = tomllib.loads((Path(__file__).parent.parent / "benchmarks" / "quality_cases.toml").read_text("utf-8"))
MARKED = [*written_reviews(), *written_reviews("mentions_*")]
SAID = [review for seed in range(3) for review in said(random.Random(seed))]


def wording(text):
    return tuple(filter(is_word, tokenize(text).words))


def texts_in(case):
    if isinstance(case, dict):
        return [case["text"]]
    return [case] if isinstance(case, str) else [part for part in case if isinstance(part, str)]


def test_no_quality_case_is_a_training_row():
    cases = {wording(text) for cases in KINDS.values() for case in cases for text in texts_in(case)}
    assert not cases & {wording(review.text) for review in [*written(), *MARKED, *SAID]}
    unlisted = {term for case in KINDS["sense_of_unlisted_term"] for term in case["terms"]}
    assert not unlisted & {review.aspects[0].term.text for review in SAID}


def test_the_table_of_senses_marks_its_own_words_and_a_denial_turns_them():
    found = set()
    for review in SAID:
        (aspect,) = review.aspects
        assert all(review.text[span.start : span.end] == span.text for span in (aspect.term, aspect.phrase))
        found.add((aspect.term.text, aspect.phrase.text, aspect.sentiment))
    assert {sentiment for term, phrase, sentiment in found if (term, phrase) == ("wait", "short")} == {"positive"}
    denied = {sentiment for term, phrase, sentiment in found if phrase in ("not good", "never good", "not very good")}
    assert denied == {"negative"}


def test_terms_that_share_a_digit_share_its_phrase():
    aspects = _review("[1 soup] and [1 bread] were {1+ superb}").aspects
    assert [(aspect.term.text, aspect.phrase.text) for aspect in aspects] == [("soup", "superb"), ("bread", "superb")]


@pytest.mark.parametrize("kind", ["rating", "aspects"])
def test_narrowing_keeps_the_units_that_are_read_with_their_own_weights(kind, tmp_path):
    wide = narrowed(BUNDLED / kind, 24)
    is_idle = torch.isin(torch.arange(24), torch.tensor([0, 5, 7, 13, 14, 23]))
    for name, weight in wide.network.state_dict().items():
        if "weight_hh" in name and "reader" in name:
            weight[:, is_idle.view(2, -1)[int("backwards" in name)]] = 0
        elif weight.ndim == 2 and (states := {24: 1, 48: 2, 48 + 128: 2}.get(weight.shape[1])):
            weight[:, : 24 * states][:, is_idle.repeat(states)] = 0
    write_model(wide, tmp_path / "wide", compact=False)
    text = {"ids": torch.arange(100, 118).view(2, 9), "is_token": torch.ones(2, 9, dtype=torch.bool)}
    before, after = (fitted.network.eval().reader(**text) for fitted in (wide, narrowed(tmp_path / "wide", 18)))
    torch.testing.assert_close(after, before[..., ~is_idle])


def test_every_mark_is_read():
    for review in MARKED:
        assert review.aspects
        assert not set("[]{}") & set(review.text)
    for review in written():
        assert 1 <= review.label <= 5
        assert "|" not in review.text

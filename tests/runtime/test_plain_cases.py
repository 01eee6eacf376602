"""What the bundled models must get right of careless writing."""

import csv
from pathlib import Path

import pytest

INPUTS = Path(__file__).with_name("inputs")


def pairs(name):
    with (INPUTS / name).open(encoding="utf-8") as file:
        return [(row["plain"], row["text"]) for row in csv.DictReader(file)]


@pytest.mark.parametrize("texts", [*pairs("hashtags.csv"), *pairs("stretched-words.csv")])
def test_hashtags_and_slips_are_read_like_the_plain_words(bundled, texts):
    plain, written = bundled.analyze(texts)
    assert abs(plain.rating.label - written.rating.label) <= 1
    for ours, plainer in zip(written.aspects, plain.aspects, strict=True):
        # A bare fact, such as "arrived today", is a toss-up either way.
        is_doubtful = max(*ours.probabilities.values(), *plainer.probabilities.values()) < 0.7
        assert ours.sentiment == plainer.sentiment or is_doubtful


@pytest.mark.parametrize("word", ["discourteous", "insincere", "joyless", "unclean"])
def test_a_rare_word_is_not_cut_into_its_opposite(bundled, word):
    (result,) = bundled.analyze([text := f"The staff were {word}"])
    assert {highlight.text for highlight in result.highlights} <= set(text.split())
    assert result.rating.label < 4


def test_results_quote_a_respelled_review_as_it_was_written(bundled):
    (result,) = bundled.analyze([text := "The screen is terible. #WasteOfMoney"])
    spans = [*result.highlights, *(span for aspect in result.aspects for span in (aspect.term, aspect.phrase) if span)]
    assert [text[span.start : span.end] for span in spans] == [span.text for span in spans]
    assert {"terible", "Waste"} <= {highlight.text for highlight in result.highlights}

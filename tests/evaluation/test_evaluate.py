import json
import sys

import pytest

import plaudit
from plaudit.corpora.examples import AspectReview
from plaudit.evaluation.aspects import score_aspects
from plaudit.results import Aspect, Span
from plaudit.runtime.analyzer import analyzer_for
from plaudit.runtime.folder import open_folder

# The tiny model answers 1, 1, 5, 5 and nothing, and writes "Awful lid" for the first.
RATED = """text,title,stars
The lid is awful.,Awful hinge,1
The zip is useless.,One Star,1
The lid is great.,,1
The screen is wonderful.,,5
Produkt kaputt,,5
The lid is okay.,,
The lid is okay.,,see text
"""
# It finds both opinions of the first, and takes the second's for positive.
MARKED = """text,term,phrase,sentiment
"The lid is awful, and the zip is great.",lid,awful,negative
"The lid is awful, and the zip is great.",zip,great,positive
"The hinge is okay, and the screen is great.",screen,great,negative
"""


@pytest.fixture(autouse=True)
def files(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rated.csv").write_text(RATED)
    (tmp_path / "marked.csv").write_text(MARKED)


def test_ratings_are_scored_with_an_unanswered_row_as_wrong(cli, tiny_models):
    scored = json.loads(cli("evaluate", "rated.csv", "--model", tiny_models["rating"], "--json").out)
    assert (scored["format"], scored["kind"], scored["rows"], scored["unanswered"]) == (1, "rating", 5, 1)
    assert scored["dropped"] == {"no rating": 1, "rating is not a number": 1}
    assert scored["confusion"] == [[2, 0, 1, 0], [0, 0, 0, 0], [0, 0, 1, 1]]
    assert scored["counts"] == {"real_titles": 1}
    by_hand = {
        "accuracy": (3 / 5, 3 / 5),
        "balanced_accuracy": ((2 / 3 + 1 / 2) / 2, 1 / 2),
        "macro_f1": ((4 / 5 + 2 / 4) / 2, (6 / 8 + 0) / 2),
        "mae": (4 / 4, 8 / 5),
        "rouge1": (2 * 1 / (2 + 2), 2 * 1 / (2 + 4)),
    }
    for name, expected in by_hand.items():
        score = scored["scores"][name]
        assert (score["value"], score["baseline"]) == pytest.approx(expected), name
        assert score["low"] <= score["value"] <= score["high"]


def test_the_table_shows_percentages(cli, tiny_models):
    finished = cli("evaluate", "rated.csv", "--model", tiny_models["rating"])
    rows = {line.split()[0]: line.split()[1:] for line in finished.out.splitlines() if line}
    assert (rows["accuracy"][0], rows["mae"][0], rows["5"]) == ("60.0", "1.000", ["0", "0", "1", "1"])
    assert "Dropped: 1 (no rating)." in finished.err


def test_without_the_rouge_package_the_rest_is_still_scored(monkeypatch, tiny_models):
    monkeypatch.setitem(sys.modules, "rouge_score.rouge_scorer", None)
    evaluation = plaudit.evaluate("rated.csv", tiny_models["rating"])
    assert "macro_f1" in evaluation.scores
    assert "pip install '.[train]'" in evaluation.notes[0]


def test_aspects_are_scored_with_terms_given_and_end_to_end(tiny_models):
    scores = plaudit.evaluate("marked.csv", tiny_models["aspects"]).scores
    assert scores["polarity_accuracy"].value == 2 / 3
    assert scores["term_f1"].value == scores["phrase_f1"].value == 2 * 3 / (4 + 3)
    assert scores["term_sentiment_f1"].value == scores["triplet_f1"].value == 2 * 2 / (4 + 3)


def test_a_group_of_variants_is_robust_only_if_all_are_right(tiny_models):
    def variant(word, sentiment, group):
        aspect = Aspect(Span("lid", 4, 7), None, sentiment)
        return AspectReview(f"The lid is {word}, and the zip is okay.", (aspect,), False, False, group)

    reviews = [
        variant("awful", "negative", "a"),
        variant("great", "positive", "a"),
        variant("useless", "negative", "b"),
        variant("wonderful", "negative", "b"),
    ]
    scores = score_aspects(analyzer_for([open_folder(tiny_models["aspects"])]), reviews).scores
    assert (scores["polarity_accuracy"].value, scores["robustness"].value) == (3 / 4, 1 / 2)
    assert "term_f1" not in scores


@pytest.mark.parametrize(("file", "kind"), [("rated.csv", "rating"), ("marked.csv", "aspects")])
def test_the_data_picks_the_bundled_model(file, kind):
    assert plaudit.evaluate(file).kind == kind


@pytest.mark.parametrize(
    ("arguments", "table", "message"),
    [
        (["-"], "text,stars\nThe lid is okay.,4\n", "has the label 4, but the model answers with [1, 3, 5]"),
        (["-"], "text,stars\n,5\nThe lid is okay.,\n", "No row can be scored (1 no text, 1 no rating)"),
        (["marked.csv", "--kind", "aspects"], "", "Leave out --kind"),
        (["rated.csv", "--rating-column", "mark"], "", "'text', 'title', 'stars'"),
        (["absent.csv"], "", "absent.csv does not exist"),
    ],
)
def test_mistakes_give_one_message(cli, tiny_models, arguments, table, message):
    finished = cli("evaluate", *arguments, "--model", tiny_models["rating"], stdin=table.encode())
    assert (finished.status, finished.out) == (2, "")
    assert message in finished.err.splitlines()[-1]

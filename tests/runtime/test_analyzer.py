import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import plaudit
from plaudit import DataError, Result
from plaudit.results import TASKS
from plaudit.runtime import analyzer as analyzer_module
from plaudit.runtime.folder import open_folder

WORDS = st.sampled_from(["The", "lid", "is", "awful", "great", "battery", "very", "okay", "it", "screen", "don’t", "3"])
GAPS = st.sampled_from(
    [" "] * 6 + [". ", ", ", "\r\n", "<br />", "&nbsp;", " &amp; ", " 😍", " e\u0301 ", " İ ", "\u200b"]
)
REVIEWS = st.lists(st.tuples(WORDS, GAPS).map("".join), min_size=1, max_size=25).map("".join)
LOST_ROWS = ["Love it", "", None, float("nan"), "  ", "Love it"]


def spans_of(result):
    opinions = (span for aspect in result.aspects or [] for span in (aspect.term, aspect.phrase) if span)
    return [*(result.highlights or []), *opinions]


@pytest.mark.parametrize(
    ("text", "terms", "spans"),
    [
        ("The left speaker sounds wonderful, but the right speaker rattles badly.", ["speaker"], [(9, 16), (49, 56)]),
        ("The price was outrageous, but the rice was delicious.", ["rice"], [(34, 38)]),
        ("Ambiance/decor was lovely.", ["decor"], [(9, 14)]),
        ("The USB-C charging port is loose.", ["USB-C charging port"], [(4, 23)]),
        ("Nice lid.", ["handle"], []),
        ("\U0001f60d\U0001f60d Cafe\u0301 İstanbul: the terrace is lovely", ["terrace"], [(23, 30)]),
        ("Good rice, bad price.", [(15, 20), "RICE"], [(15, 20), (5, 9)]),
        ("The lid’s hinge is great.", ["lid", "", (7, 8)], [(4, 7), (7, 8)]),
        ("Great lid.<br />Bad&nbsp;handle &amp; spout.", ["br", "nbsp", "amp", "handle"], [(25, 31)]),
    ],
)
def test_given_terms_are_found_as_whole_words_in_the_order_asked(bundled, text, terms, spans):
    (result,) = bundled.analyze([text], terms=[terms])
    found = [(aspect.term.text, aspect.term.start, aspect.term.end, aspect.phrase) for aspect in result.aspects]
    assert found == [(text[start:end], start, end, None) for start, end in spans]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"terms": [[(4, 99)]]}, r"span \(4, 99\) is not within its 9 characters"),
        ({"terms": [[(5, 5)]]}, r"span \(5, 5\)"),
        ({"terms": [[3.5]]}, "neither a string nor"),
        ({"terms": ["lid"]}, "one list for each"),
        ({"terms": []}, "one list for each"),
        ({"tasks": ["stars"]}, "no task 'stars'"),
        ({"tasks": []}, "No task"),
        ({"texts": "Nice lid."}, r"pass \[text\]"),
        ({"texts": pd.DataFrame({"text": ["Nice lid."]})}, "a single column"),
    ],
)
def test_mistakes_are_named(tiny, arguments, message):
    with pytest.raises(DataError, match=message):
        tiny.analyze(**{"texts": ["Nice lid."]} | arguments)


def test_no_row_is_lost(bundled):
    results = bundled.analyze(LOST_ROWS)
    assert [result.status for result in results] == ["ok", "empty", "empty", "empty", "empty", "ok"]
    assert [getattr(results[1], task) for task in TASKS] == [None] * 5


@pytest.mark.parametrize(
    "column", [iter, pd.Series, lambda texts: pd.Series(texts, dtype="string"), pl.Series, pa.array, np.array]
)
def test_any_kind_of_column_is_read(tiny, column):
    texts = ["The lid is great.", None, ""]
    assert tiny.analyze(column(texts)) == tiny.analyze(texts)


def test_a_bad_row_does_not_fail_its_neighbours(tiny):
    results = tiny.analyze(["The lid is great.", "lid " * 1_250_000, b"lid", "The lid is awful."])
    assert [result.status for result in results] == ["ok", "too_long", "malformed", "ok"]


def test_the_end_of_a_long_review_is_read(bundled):
    opening = "I opened the box on Monday. " * 300
    (result,) = bundled.analyze([opening + "The hinge snapped in half."])
    assert any(span.start >= len(opening) for span in spans_of(result))
    (judged,) = bundled.analyze([result.text], ["aspects"], [["hinge"]])
    assert [(aspect.term.start, aspect.sentiment) for aspect in judged.aspects] == [(len(opening) + 4, "negative")]


def test_a_long_neighbour_changes_nothing(analyzer, assert_alike, monkeypatch):
    monkeypatch.setattr(analyzer, "_batch_tokens", 100_000)  # or the two would not share a batch
    (alone,) = analyzer.analyze(["It is okay."])
    assert_alike(analyzer.analyze(["The lid is awful, we use it. " * 100, "It is okay."])[1], alone)


def test_each_subset_of_tasks_gives_the_same_fields(bundled):
    (whole,) = bundled.analyze(["The lid leaks."])
    assert whole.status == "ok"
    for tasks in (subset for size in (1, 2, 3) for subset in combinations(TASKS, size)):
        expected = Result(whole.text, **{task: getattr(whole, task) for task in tasks})
        assert bundled.analyze([whole.text], tasks) == [expected]


@pytest.mark.parametrize(
    "spellings",
    [["I don’t like it", "I don't like it", "I do n't like it"], ["Love it \u2764", "Love it \u2764\ufe0f"]],
)
def test_typography_does_not_move_the_scores(bundled, spellings):
    first, *others = (bundled.analyze([text], ["rating"])[0].rating for text in spellings)
    assert first is not None
    assert all(rating == first for rating in others)


def test_what_cannot_be_read_gets_no_stars(bundled):
    results = bundled.analyze(["Produkt nach zwei Tagen kaputt, nie wieder", "zxqv blorp", "Meh", "Great!"])
    assert [result.status for result in results] == ["unreadable", "unreadable", "ok", "ok"]
    assert results[0] == Result(results[0].text, "unreadable")


def test_a_text_that_one_model_alone_can_read_says_what_was_skipped(tiny_models):
    (result,) = plaudit.load(tiny_models["aspects"]).analyze(["Lovely sound, excellent value."])
    assert (result.status, result.skipped, result.aspects) == ("ok", {"aspects": "unreadable"}, None)
    assert result.rating.label >= 4


def test_threads_may_share_an_analyzer(tiny_models, tiny):
    texts = [f"{'We use it a lot. ' * number}The lid is awful." for number in range(32)]
    unopened = plaudit.load(*tiny_models.values())
    with ThreadPoolExecutor(8) as pool:
        shared = list(pool.map(lambda text: unopened.analyze([text]), texts))
    assert shared == [tiny.analyze([text]) for text in texts]


def test_neither_threads_nor_chunks_change_a_call(tiny_models, tiny, monkeypatch, assert_alike):
    texts = [f"{'We use it a lot. ' * (number % 40)}The lid is great." for number in range(80)]
    expected = tiny.analyze(texts)
    monkeypatch.setattr(analyzer_module, "_CHARACTERS_AT_ONCE", 15_000)
    for result, serial in zip(plaudit.load(*tiny_models.values(), threads=3).analyze(texts), expected, strict=True):
        assert_alike(result, serial)


@given(REVIEWS)
def test_offsets_fit_the_untouched_text(analyzer, text):
    (result,) = analyzer.analyze([text])
    for span in spans_of(result):
        assert span.text == text[span.start : span.end] != ""
        assert span.text not in ("br", "nbsp", "amp")
    strengths = [abs(word.weight) for word in result.highlights or []]
    starts = [(aspect.term or aspect.phrase).start for aspect in result.aspects or []]
    assert (strengths, starts) == (sorted(strengths, reverse=True), sorted(starts))
    assert Result.from_dict(json.loads(json.dumps(result.to_dict(), allow_nan=False))) == result


def test_close_calls_between_highlights_do_not_depend_on_the_batch(bundled):
    texts = ["Good price, nice lid, fine handle. " * count for count in range(20, 60, 4)]
    together = bundled.analyze(texts, ["highlights"])
    alone = [bundled.analyze([text], ["highlights"])[0] for text in texts]
    assert [[word.start for word in r.highlights] for r in together] == [[w.start for w in r.highlights] for r in alone]


def test_articles_and_the_like_are_not_deciding_words(bundled):
    (result,) = bundled.analyze(["The pump in my pond died in a week, and it was the second."], ["highlights"])
    words = {word.text.lower() for word in result.highlights}
    assert "died" in words
    assert words.isdisjoint({"the", "in", "my", "a", "and", "it", "was"})


@given(st.lists(st.none() | st.text(st.characters(), max_size=12) | REVIEWS, max_size=8))
def test_there_is_one_result_for_each_row_in_order(tiny, texts):
    results = tiny.analyze(texts)
    assert [result.text for result in results] == texts
    for result in results:
        assert (result.rating is not None) == (result.status == "ok" and "rating" not in result.skipped)
        if result.rating:
            probabilities = result.rating.probabilities
            assert probabilities[str(result.rating.label)] == max(probabilities.values())
            assert result.rating.expected == pytest.approx(sum(int(k) * p for k, p in probabilities.items()), abs=1e-4)


@given(REVIEWS, st.lists(REVIEWS, max_size=2), st.lists(REVIEWS, min_size=1, max_size=2))
def test_a_result_does_not_depend_on_its_batch(analyzer, assert_alike, text, before, after):
    assert_alike(analyzer.analyze([*before, text, *after])[len(before)], analyzer.analyze([text])[0])


def relabelled(folder, destination, **changes):
    manifest = Path(shutil.copytree(folder, destination), "manifest.json")
    manifest.write_text(json.dumps(json.loads(manifest.read_bytes()) | changes))
    return analyzer_module.analyzer_for([open_folder(destination)])


@pytest.mark.parametrize("labels", [[1, 3, 5], [0.5, 1, 1.5], [-1.0, 0.0, 1.0], ["low", "mid", "high"]])
def test_a_results_own_label_finds_its_probability(tiny_models, tmp_path, labels):
    results = relabelled(tiny_models["rating"], tmp_path / "model", labels=labels).analyze(["The lid is okay."])
    saved = results[0].to_dict()
    assert list(saved["rating"]["probabilities"]) == list(map(str, labels))
    (tabled,) = plaudit.to_arrow(results).to_pylist()
    for result in (results[0], Result.from_dict(saved), Result.from_dict(tabled), deepcopy(results[0])):
        label, probabilities = result.rating.label, result.rating.probabilities
        assert probabilities[label] == probabilities.get(label) == max(probabilities.values())
        assert [probabilities[label] for label in labels] == list(probabilities.values())
        assert (label in probabilities, 7 in probabilities, probabilities.get(7)) == (True, False, None)
        with pytest.raises(KeyError):
            probabilities[7]


def test_highlights_follow_the_order_of_names_and_without_one_the_chosen_label(tiny_models, tmp_path):
    def weights(name, **changes):
        results = relabelled(tiny_models["rating"], tmp_path / name, **changes).analyze(["awful", "great"])
        return [result.highlights[0].weight for result in results]

    names = ["low", "mid", "high"]
    down, up = weights("ordered", labels=names, ordered_names=True)
    assert down < 0 < up
    assert [down, up] == weights("ranks", labels=[0, 1, 2])
    assert min(weights("unordered", labels=names)) > 0

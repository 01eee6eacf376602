"""Telling the language, and the words of scripts without spaces."""

import json

import pytest

import plaudit
from plaudit.report.analysis.excerpts import around
from plaudit.text.language_names import many_in_other_languages
from plaudit.text.tokens import tokenize
from plaudit.text.unspaced import whole_words, word_ranges

OTHERS = {
    "La batería es muy mala.": "es",
    "Le son est excellent.": "fr",
    "Service client nul, application impossible à installer": "fr",
    "Die Lieferung war sehr schnell": "de",
    "O produto é muito bom.": "pt",
    "Pakken kom alt for sent, og jeg fik ingen besked": "da",
    "Батарея быстро садится": "ru",
    "البطارية سيئة جدا ولا أنصح بها": "ar",
    "电池很快就没电了": "zh",
    "バッテリーがすぐ切れます": "ja",
    "배터리가 너무 빨리 닳아요": "ko",
    "แบตเตอรี่หมดเร็วมาก": "th",
}


@pytest.fixture(scope="module")
def analyze():
    analyzer = plaudit.load(threads=1)
    return lambda texts: [(result.status, result.language) for result in analyzer.analyze(texts, ["rating"])]


def test_another_language_is_named_and_not_guessed_at(analyze):
    assert analyze(OTHERS) == [("unreadable", code) for code in OTHERS.values()]


def test_words_that_english_shares_do_not_make_a_review_english(analyze):
    texts = ["Application terrible, super pratique.", "La batterie est fragile.", "Muy bueno", "Alles gut"]
    assert {status for status, _ in analyze(texts)} == {"unreadable"}


def test_rare_english_is_read(analyze):
    assert set(analyze(["Predatory rubbish", "The lid is loose.", "Useless gasket"])) == {("ok", "en")}


def test_too_little_text_has_no_language(analyze):
    assert set(analyze(["Super", "Meh", "Adorable!", "👍", "10/10"])) == {("ok", None)}
    assert set(analyze(["12345", "100", "zxqv"])) == {("unreadable", None)}
    assert set(analyze(["", None])) == {("empty", None)}


def test_a_users_model_is_asked_whatever_the_language(tiny_models):
    (result,) = plaudit.load(tiny_models["rating"]).analyze(["The lid is awful, das ist so."], ["rating"])
    assert result.rating


@pytest.mark.parametrize("output", ["out.jsonl", "job/"])
def test_analyze_says_which_languages_it_left_out(cli, tmp_path, output):
    texts = ["The lid is loose.", "La batería es muy mala.", "No me gusta la pantalla.", "Le son est excellent."]
    (tmp_path / "in.csv").write_text("\n".join(["text", *texts]), "utf-8")
    done = cli("analyze", tmp_path / "in.csv", "--tasks", "rating", "-o", f"{tmp_path}/{output}")
    assert "Left out for their language: 2 in Spanish and 1 in French." in done.err


def test_a_few_stray_rows_get_no_sentence_and_many_languages_a_short_one():
    assert many_in_other_languages({"fr": 1, "en": 50}, 1000) == []
    (sentence,) = many_in_other_languages({"da": 1296, "sv": 9, "de": 3, "no": 2, "fi": 1}, 2000)
    assert "1,296 in Danish, 9 in Swedish, 3 in German and 3 in others." in sentence


@pytest.mark.parametrize(
    ("text", "word"),
    [("电池很差，客服态度也不好。", "电池"), ("バッテリーがすぐ切れます", "バッテリーが"), ("ราคาต่ำ บริการแย่", "บริการ")],
)
def test_characters_join_into_words_and_none_is_lost(text, word):
    tokens = tokenize(text)
    assert word in whole_words(tokens)
    assert [place for first, end in word_ranges(tokens) for place in range(first, end)] == [*range(len(tokens.words))]


def test_describe_lists_words_and_not_characters(cli, tmp_path):
    rows = ["1,电池很差", "1,电池不好", "5,质量不错", "5,不错，满意"] * 5
    (tmp_path / "in.csv").write_text("\n".join(["stars,text", *rows]), "utf-8")
    described = json.loads(cli("describe", tmp_path / "in.csv", "--json").out)
    assert (described["1"][0], described["5"][0]) == ("电池", "不错")


def test_a_sentence_ends_without_a_space_after_it():
    text = "音质很好。电池很快就没电了，客服也一直不回复我的消息，真的让人非常失望，不会再买了。物流还行。" + "好" * 80
    assert len(tokenize(text).sentence_starts) == 4
    assert "".join(part for _, part in around(text, [(5, 7, "term")])) == text[5 : text.index("物流")]


def test_a_hashtag_is_judged_by_the_words_in_it(analyze):
    assert analyze(["#DoNotBuy", "#wasteofmoney"]) == [("ok", "en")] * 2
    assert {status for status, _ in analyze(["#niewieder", "#plusjamais", "#muybueno"])} == {"unreadable"}

import random

import pytest

from plaudit.text.indexing import Indexer
from plaudit.text.tokens import tokenize
from plaudit.text.vocabulary import Vocabulary

WORDS = ["the", "is", "of", "it", "love", "never", "again", "waste", "money", "terrible", "broken", "useless", "left"]
INDEXER = Indexer(Vocabulary(WORDS), respells=True)


def read(text):
    tokens = INDEXER.read(tokenize(text))
    return [(word, text[start:end]) for word, (start, end) in zip(tokens.words, tokens.spans, strict=True)]


@pytest.mark.parametrize(
    ("written", "meant"),
    [("terible", "terrible"), ("Borken", "broken"), ("uselss", "useless"), ("wasste", "waste"), ("momey", "money")],
)
def test_a_slip_is_read_as_the_word_meant_and_shown_as_written(written, meant):
    assert read(f"it is {written}")[2] == (meant, written)


def test_joined_words_get_their_own_offsets():
    assert read("#WasteOfMoney, #neveragain") == [
        *[("#", "#"), ("waste", "Waste"), ("of", "Of"), ("money", "Money"), (",", ",")],
        *[("#", "#"), ("never", "never"), ("again", "again")],
    ]


@pytest.mark.parametrize("word", ["zorvex", "qantas", "lft", "loveit", "terríble", "x" * 50_000, "love" * 20])
def test_what_no_known_words_account_for_stays(word):
    assert read(word) == [(word, word)]


def test_a_word_with_markup_inside_is_not_cut_at_wrong_places():
    assert read("#never&#97;gain terible")[1:] == [("neveragain", "never&#97;gain"), ("terrible", "terible")]


def test_the_written_words_are_untouched_and_decide_what_is_readable():
    review = tokenize("terible #neveragain")
    assert INDEXER.read(review).words == ["terrible", "#", "never", "again"]
    assert (review.words, len(review.spans)) == (["terible", "#", "neveragain"], 3)
    assert INDEXER.known_share(review.words) == 0


def test_a_model_without_the_setting_reads_words_as_written():
    assert Indexer(INDEXER.vocabulary).read(tokenize("terible neveragain")).words == ["terible", "neveragain"]


def test_offsets_stay_in_order_and_cover_the_same_characters():
    generator = random.Random(0)
    parts = [*WORDS, "Terible", "LOVE", " ", " ", ".", "\n", "#", "<br>", "&amp;", "ﬁ", "é", "😀", "'s", "\u200d"]
    for _ in range(500):
        review = tokenize("".join(generator.choices(parts, k=8)))
        respelled = INDEXER.read(review)
        before, after = ([at for span in tokens.spans for at in range(*span)] for tokens in (review, respelled))
        assert after == before
        assert len(respelled.words) == len(respelled.spans)

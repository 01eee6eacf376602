import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plaudit.text import tokens
from plaudit.text.indexing import Indexer, batches_by_length
from plaudit.text.markup import mask_markup, plain
from plaudit.text.titles import copy_slots, title_words
from plaudit.text.tokens import tokenize
from plaudit.text.vocabulary import NUMBER, UNKNOWN, Vocabulary

ASCII_PARTS = st.sampled_from(["do", "n't", "N`T", "'", "s", "ve", " ", "3", ".", ",", "5", "..", "-", "\n", "_"])
OTHER_PARTS = st.sampled_from(["<br />", "&amp;", "&#39;", "&nbsp;", "é", "e\u0301", "İ", "❤\ufe0f", "👍🏽", "’", "好"])
ASCII_TEXTS = st.lists(ASCII_PARTS | st.characters(max_codepoint=127), max_size=20).map("".join)
TEXTS = st.lists(ASCII_PARTS | OTHER_PARTS | st.characters(), max_size=20).map("".join)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Great lid.<br />Bad&nbsp;handle &amp; spout.", "great lid . bad handle & spout ."),
        ("It&#39;s &amp;quot;fine&amp;quot;", 'it\'s " fine "'),
        ("[[VIDEOID:0a1b]] Works <a href='x'>well</a>", "works well"),
        ("3 < 5 and 7 > 2", "3 < 5 and 7 > 2"),
        ("$1,299.99 for 2.5GB..... USB-C", "$ 1,299.99 for 2.5gb ... usb - c"),
        ("Cafe\u0301 İstanbul ＧＯＯＤ", "café istanbul good"),
        ("👍🏽👍 很好", "👍 👍 很 好"),
    ],
)
def test_words(text, words):
    assert tokenize(text).words == words.split()


@settings(max_examples=400)
@given(ASCII_TEXTS)
def test_the_ascii_path_equals_the_unicode_path(text):
    fast, general = ([match.span() for match in way.finditer(text)] for way in (tokens._ASCII_TOKEN, tokens._TOKEN))
    assert fast == general


@settings(max_examples=200)
@given(TEXTS)
def test_every_word_has_its_own_span_in_order(text):
    found = tokenize(text)
    edges = [0, *(edge for span in found.spans for edge in span), len(text)]
    assert len(mask_markup(text)) == len(text)
    assert len(found.spans) == len(found.words)
    assert edges == sorted(edges)
    assert all(found.words)
    assert all(0 <= start < len(found.words) for start in found.sentence_starts)


def test_sentences_end_at_marks_and_line_breaks():
    assert tokenize("Good!! Bad lid<br>Why? 2.5 stars.").sentence_starts == [0, 3, 5, 7]


def test_plain_text_has_no_markup():
    assert plain("A&amp;B<br />\n<b>lid</b>") == "A&B lid"


def test_an_unlisted_word_borrows_the_row_of_its_plain_form():
    vocabulary = Vocabulary(["good", "so", "lid"])
    assert vocabulary.ids(["goooood", "sooo", "lid's", "k9", "zorvex"]) == [5, 6, 7, NUMBER, UNKNOWN]


@pytest.mark.parametrize(
    ("text", "readable"),
    [("good zorvexiums", True), ("good zorvexiums blorp", False), ("zorvexiums", False), ("die batterie", False)],
)
def test_one_strange_word_is_excused_beside_a_common_one(text, readable):
    indexer = Indexer(Vocabulary(["good", *map(str, range(1_000)), "die"]))
    assert indexer.can_read(text.split(), 0.6) == readable


def test_the_known_share_counts_letters():
    indexer = Indexer(Vocabulary(["die", "❤"]))
    assert indexer.known_share(["die", "batterie", "3", "."]) == pytest.approx(3 / 11)
    assert indexer.known_share(["❤", "!"]) == 1
    assert indexer.known_share(["!"]) == 0


@given(st.lists(st.integers(1, 150), max_size=40))
def test_batches_hold_every_row_once_within_their_limits(lengths):
    batches = list(batches_by_length(lengths, most_tokens=100, most_rows=5))
    assert sorted(row for batch in batches for row in batch) == list(range(len(lengths)))
    for batch in batches:
        assert len(batch) == 1 or (len(batch) <= 5 and len(batch) * np.array(lengths)[batch].max() <= 100)


@pytest.mark.parametrize(
    ("title", "words"),
    [
        ("Five Stars", ""),
        ("One Star", ""),
        ("4.0 out of 5 stars", ""),
        ("The lid leaks and the ...", ""),
        ("... leaks and the handle…", ""),
        ("!!!", ""),
        (None, ""),
        ("Five stars for the lid!", "five stars for the lid"),
        ("Not again...", "not again"),
        ('"Leaky" (lid)', "leaky lid"),
    ],
)
def test_only_titles_that_a_person_wrote_are_learned(title, words):
    assert title_words(title, tokenize("The lid leaks, and the handle is loose.").words) == words.split()


def test_a_word_that_the_decoder_cannot_write_takes_the_slot_of_its_first_place():
    words = ["the", "zorvex", "hinge", "zorvex"]
    assert copy_slots(words, [5, UNKNOWN, 9, UNKNOWN], title_vocabulary=7) == [5, 7 + 1, 7 + 2, 7 + 1]


def test_a_once_garbled_apostrophe_hides_no_negation():
    text = "I donâ€™t like â€œitâ€\x9d"
    tokens = tokenize(text)
    assert tokens.words == tokenize("I don’t like “it”").words
    assert text[slice(*tokens.spans[1])] == "donâ€™t"

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plaudit.report.analysis.excerpts import around
from plaudit.report.privacy import hide_contacts, name_hidden
from plaudit.report.reading.showing import Shown


@pytest.mark.parametrize(
    "number",
    ["555-0142", "(202) 555-0142", "202.555.0142", "+1 202 555 0142", "2025550142", "030/1234567", "01 99 00 12 34"],
)
def test_phone_numbers_are_hidden(number):
    assert name_hidden(hide_contacts(f"Ring {number} now")) == "Ring [phone] now"


@pytest.mark.parametrize(
    "address", ["a.b+c@mail.example.co.uk", "é@example.fr", "jo&#64;example.com", "jo [at] example [dot] com"]
)
def test_email_addresses_are_hidden(address):
    assert name_hidden(hide_contacts(f"Write to {address}.")) == "Write to [e-mail]."


@pytest.mark.parametrize(
    "text", ["on 2025-10-01", "on 1.10.2025", "2012-2014", "800-1000 watts", "GSM 850/900/1800", "$1,299.99", "@ 5 pm"]
)
def test_other_numbers_stay(text):
    assert hide_contacts(text) == text


@given(st.text("0123456789 -+().@ab\ue000😍"))
def test_hiding_moves_no_offset(text):
    assert len(hide_contacts(text)) == len(text)


def test_a_quote_is_its_sentence_without_markup():
    text = "Nice box.<br />The lid&nbsp;&amp; spout are loose, sadly, and drip on the table. I kept it anyway."
    shown = Shown(text)
    spans = [
        (*shown.span(text.index(word), text.index(word) + len(word)), kind)
        for word, kind in [("spout", "term"), ("loose", "phrase")]
    ]
    assert around(shown.text, spans) == [
        ("", "The lid & "),
        ("term", "spout"),
        ("", " are "),
        ("phrase", "loose"),
        ("", ", sadly, and drip on the table."),
    ]


@given(st.text("ab .<>&;\n😍", min_size=1, max_size=40), st.integers(1, 60), st.data())
def test_any_spans_give_a_short_quote_with_no_stray_mark(piece, times, data):
    text = piece * times
    offsets = st.lists(st.integers(0, len(text)), min_size=2, max_size=2).map(sorted)
    parts = around(text, [(*data.draw(offsets), kind) for kind in ("term", "phrase")])
    quote = "".join(part for _, part in parts)
    assert set(quote) <= {*text, " ", "…"}
    assert len(quote) < 1100


@pytest.mark.parametrize(
    ("text", "excerpt"),
    [
        ('"It is dim, whatever the setting may be. Bye."', "It is dim, whatever the setting may be."),
        ('"It is dim."', '"It is dim."'),
        ('It is dim at 7"', 'It is dim at 7"'),
    ],
)
def test_half_a_pair_of_quotation_marks_is_dropped(text, excerpt):
    start = text.index("dim")
    assert "".join(part for _, part in around(text, [(start, start + 3, "phrase")])) == excerpt


@given(
    st.lists(st.sampled_from(["ab", " ", "\n", "<br />", "&amp;", "\x1b", "\u202e", "😍", " jo@example.com "])),
    st.data(),
)
def test_a_word_keeps_its_span_whatever_is_removed_around_it(pieces, data):
    before = "".join(pieces[: data.draw(st.integers(0, len(pieces)))])
    shown = Shown(f"{before}WORD{''.join(pieces)}")
    start, end = shown.span(len(before), len(before) + 4)
    assert shown.text[start:end] == "WORD"
    assert shown.text == shown.text.strip()
    assert not [sign for sign in ("<br", "amp", "\x1b", "\u202e", "jo@", "  ") if sign in shown.text]

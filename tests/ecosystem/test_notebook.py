from xml.etree.ElementTree import fromstring

from plaudit.results import Aspect, Highlight, Rating, Result, Span
from plaudit.runtime.notebook import SHOWN_CHARACTERS, result_html


def titled(result):
    return [
        (span.text, span.get("title")) for span in fromstring(result_html(result)).iter("span") if span.get("title")
    ]


def test_a_highlight_inside_a_term_carries_both_marks():
    result = Result(
        "😍 battery life died",
        rating=Rating(2, 2.34, {"1": 0.25, "2": 0.5, "5": 0.25}),
        highlights=[Highlight("died", 15, 19, -0.5), Highlight("life", 10, 14, 0.1)],
        aspects=[Aspect(Span("battery life", 2, 14), Span("died", 15, 19), "negative"), Aspect(None, None, "neutral")],
    )
    assert titled(result) == [
        ("★★☆☆☆", "1: 25%, 2: 50%, 5: 25%"),
        ("2.3", "Expected rating"),
        ("battery ", "negative"),
        ("life", "+0.10, negative"),
        ("died", "-0.50"),
        ("− battery life: died", "negative"),
        ("~ overall", "neutral"),
    ]


def test_users_text_stays_text():
    text = '"><script>alert(1)</script> & \ud83d'
    label = '"><b>'
    result = Result(text, rating=Rating(label, None, {label: 1}), title="<i>", highlights=[Highlight("s", 3, 9, 1)])
    view = fromstring(result_html(result).encode())
    assert {element.tag for element in view.iter()} == {"div", "span"}
    assert "".join(view.itertext()) == f"{label} <i>{text[:-1]}?"


def test_a_word_that_speaks_for_a_named_label_is_not_coloured_as_praise():
    def colour(label):
        result = Result("awful", rating=Rating(label, None, {str(label): 1}), highlights=[Highlight("awful", 0, 5, 1)])
        (word,) = (span for span in fromstring(result_html(result)).iter("span") if span.text == "awful")
        return word.get("style").removeprefix("background-color:")

    assert (colour("bad"), colour(2)) == ("rgba(128,128,128,0.45)", "rgba(26,150,90,0.45)")


def test_a_scale_out_of_ten_is_not_drawn_as_five_stars():
    assert titled(Result("a", rating=Rating(5, None, {"5": 0.6, "10": 0.4})))[0][0] == "5"


def test_a_result_with_nothing_to_mark_says_why():
    assert ">empty<" in result_html(Result(None, "empty"))
    view = result_html(Result("a" * (SHOWN_CHARACTERS + 1200), "too_long"))
    assert "too long" in view and "1,200 more characters" in view

import pytest

from plaudit.report.grouping.screening import clear_opinions, literal_phrase
from plaudit.results import Aspect, Span


def screened(text, term, phrase, sentiment="negative", confidence=0.99):
    spans = (words and Span(words, text.index(words), text.index(words) + len(words)) for words in (term, phrase))
    return clear_opinions(text, [Aspect(*spans, sentiment, {sentiment: confidence})])


@pytest.mark.parametrize(
    ("text", "phrase", "sentiment", "is_kept"),
    [
        ("The lid is not that bad.", "not that bad", "negative", False),
        ("Luckily none of the cups were cracked.", "cracked", "negative", False),
        ("I never had any problems.", "problems", "negative", False),
        ("It is not cheap, and it leaks.", "leaks", "negative", True),
        ("Not only slow but ugly.", "slow", "negative", True),
        ("I was not impressed.", "impressed", "negative", True),
        ("It is very slow.", "very slow", "positive", False),
        ("It never crashes.", "crashes", "positive", True),
        ("It is scratch resistant.", "scratch", "positive", True),
    ],
)
def test_an_opinion_that_its_wording_contradicts_is_left_out(text, phrase, sentiment, is_kept):
    assert len(screened(text, None, phrase, sentiment)) == is_kept


def test_neutral_and_unsure_opinions_are_left_out():
    assert screened("Loose.", None, "Loose", "neutral") == screened("Loose.", None, "Loose", confidence=0.5) == []


@pytest.mark.parametrize(
    ("text", "term"), [("The lid is pretty but loose.", "lid"), ("The lid is pretty, but the cord is loose.", "")]
)
def test_wording_past_a_new_subject_loses_its_target(text, term):
    (opinion,) = screened(text, "lid", "loose")
    assert (opinion.term(text), opinion.phrase(text)) == (term, "loose")


@pytest.mark.parametrize(("text", "left"), [("A big mistake.", ""), ("A big noise.", ""), ("Too big for me.", "big")])
def test_a_figure_of_speech_names_no_topic(text, left):
    (opinion,) = screened(text, None, "big")
    assert literal_phrase(text, opinion).strip() == left


@pytest.mark.parametrize(
    ("text", "is_complaint"),
    [
        ("So pretty! It stopped working in May.", True),
        ("It has never stopped working.", False),
        ("My old kettle stopped working.", False),
        ("If it stopped working I would buy another.", False),
    ],
)
def test_a_plain_failure_is_a_complaint_whatever_the_model_says(text, is_complaint):
    (opinion,) = screened(text, None, "stopped working", "positive")
    assert opinion.is_praise != is_complaint

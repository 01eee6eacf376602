import re

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from plaudit.runtime.titles import TitleWriter
from plaudit.settings import RatingSettings
from plaudit.text.tokens import is_word, tokenize
from plaudit.text.vocabulary import Vocabulary

VOCABULARY = Vocabulary(["good", "bad", "lid", "five", "3", "usb", "i", "months"])
PARTS = ["The lid is awful", "It came after 30 days", "The Zorvex K9 is great", "We use it a lot", "very very okay"]


class Scripted:
    """Stands in for the decoder, with the next words' probabilities looked up by the word before."""

    def __init__(self, following, sway):
        self.sway = sway
        self.table = np.zeros((len(VOCABULARY), len(VOCABULARY) + 1))
        for before, choices in following.items():
            for word, probability in choices.items():
                slot = len(VOCABULARY) if word == "<first token>" else VOCABULARY.words.index(word)
                self.table[VOCABULARY.words.index(before), slot] = probability

    def run(self, name, states=None, **step):
        if name == "encode":
            return [step["ids"]]
        if name == "rate":  # only "bad" moves the rating
            return [(states == VOCABULARY.words.index("bad")).any(axis=1, keepdims=True) * np.array([self.sway, 0.0])]
        if name == "start_title":
            return [states, states[:, 0]]
        probs = self.table[step["previous"]] * np.append(step["writable"], 1)
        np.put_along_axis(probs, step["banned"], 0, axis=2)
        choices = np.argsort(-probs, axis=2)[..., :3]
        return [np.take_along_axis(probs, choices, axis=2), choices, step["state"]]


def title_of(text, following, sway=0.5, logits=(0, 0), **settings):
    review = tokenize(text)
    ids = np.array([VOCABULARY.ids(review.words)])
    writer = TitleWriter(Scripted(following, sway), VOCABULARY, RatingSettings(**{"length_bonus": 0} | settings))
    return writer.write([review], ids, ids > 0, np.zeros((*ids.shape, 1)), np.array([logits]))[0]


def test_a_beam_finds_the_likelier_title_that_a_greedy_search_misses():
    following = {"<start>": {"good": 0.6, "bad": 0.4}, "good": {"<end>": 0.5}, "bad": {"lid": 1}, "lid": {"<end>": 0.9}}
    assert title_of("lid", following, beam=1) == "Good"  # 0.6 x 0.5
    assert title_of("lid", following, beam=2) == "Bad lid"  # 0.4 x 1 x 0.9


def test_numbers_units_markers_and_repeats_are_passed_over():
    tempting = {"five": 0.3, "3": 0.2, "months": 0.2, "<unknown>": 0.2, "good": 0.1}
    assert title_of("lid", {"<start>": tempting, "good": tempting | {"<end>": 0.01}}) == "Good"


def test_words_of_the_review_keep_their_case():
    following = {"<start>": {"<first token>": 1}, "<unknown>": {"usb": 1}, "usb": {"lid": 1}, "lid": {"<end>": 1}}
    assert title_of("iZorvex has USB. Lid too.", following) == "iZorvex USB lid"


def test_a_title_that_never_ends_is_cut_at_the_limit():
    following = {"<start>": {"good": 1}, "good": {"bad": 1}, "bad": {"lid": 1}, "lid": {"i": 1}}
    assert title_of("lid", following, title_tokens=2) == "Good bad"


@given(st.lists(st.sampled_from(PARTS), min_size=2, max_size=4, unique=True).map(". ".join))
@example("The Zorvex K9 died after 3 days.")
def test_a_title_invents_and_repeats_nothing(bundled, text):
    title = bundled.analyze([text], ["title"])[0].title
    words = list(filter(is_word, tokenize(title).words))
    assert words
    assert "<" not in title
    assert len(set(words)) == len(words)
    assert set(re.findall(r"\d+", title)) <= set(re.findall(r"\d+", text))
    assert set(re.findall("(?i)zorvex|k9", title)) <= {"Zorvex", "K9"}


def test_a_grounded_title_adds_opinion_words_but_no_thing():
    following = {"<start>": {"bad": 1}, "bad": {"usb": 0.9, "lid": 0.1}, "usb": {"<end>": 1}, "lid": {"<end>": 1}}
    assert title_of("lid", following) == "Bad usb"
    assert title_of("lid", following, grounded_titles=True) == "Bad lid"


def test_a_grounded_title_prefers_the_reviews_own_word():
    following = {"<start>": {"bad": 0.55, "lid": 0.45}, "bad": {"<end>": 1}, "lid": {"<end>": 1}}
    assert [title_of("lid", following, grounded_titles=on) for on in (False, True)] == ["Bad", "Lid"]


def test_a_grounded_title_prefers_to_leave_a_plain_first_word_with_its_own_neighbour():
    following = {"<start>": {"usb": 1}, "usb": {"lid": 0.55, "i": 0.45}, "lid": {"<end>": 1}, "i": {"<end>": 1}}
    assert [title_of("usb i lid", following, grounded_titles=on) for on in (False, True)] == ["Usb lid", "Usb i"]


def test_a_grounded_title_does_not_join_two_places_at_a_word_that_they_share():
    following = {
        "<start>": {"lid": 1},
        "lid": {"i": 1},
        "i": {"bad": 0.9, "good": 0.1},
        "bad": {"<end>": 1},
        "good": {"<end>": 1},
    }
    titles = [title_of("lid i good usb i bad", following, grounded_titles=on) for on in (False, True)]
    assert titles == ["Lid i bad", "Lid i good"]


def test_a_grounded_title_does_not_leave_a_long_quote_for_another_place():
    following = {"<start>": {"lid": 1}, "lid": {"i": 1}, "i": {"usb": 1}, "usb": {"bad": 1}}
    following |= {"bad": {"good": 0.9, "<end>": 0.1}, "good": {"<end>": 1}}
    titles = [title_of("good lid i usb bad", following, grounded_titles=on) for on in (False, True)]
    assert titles == ["Lid i usb bad good", "Lid i usb bad"]


def test_of_two_close_titles_the_one_that_agrees_with_the_rating_wins():
    following = {"<start>": {"good": 0.52, "bad": 0.48}, "good": {"<end>": 1}, "bad": {"<end>": 1}}
    titles = [title_of("good bad", following, 9, logits, grounded_titles=True) for logits in [(9, 0), (0, 9)]]
    assert titles == ["Bad", "Good"]


@pytest.mark.parametrize(
    "text",
    [
        "Crisp picture, tinny speakers, a slow menu and a great remote.",
        "Takes sharp photos and the zoom is smooth. Very happy.",
        "Everything was tasty and the waiter was kind.",
        "Could not put it down, the ending surprised me.",
    ],
)
def test_the_bundled_model_names_only_what_the_review_names_whatever_its_neighbours_name(bundled, text):
    neighbour = "Great camera, phone, book, food, service and product for the price."
    alone, beside = (bundled.analyze(texts, ["title"])[0].title for texts in ([text], [text, neighbour]))
    assert alone == beside
    assert set(filter(is_word, tokenize(alone).words)) - set(tokenize(text).words) <= {"great", "good", "love", "best"}

import re

import numpy as np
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

    def __init__(self, following):
        self.table = np.zeros((len(VOCABULARY), len(VOCABULARY) + 1))
        for before, choices in following.items():
            for word, probability in choices.items():
                slot = len(VOCABULARY) if word == "<first token>" else VOCABULARY.words.index(word)
                self.table[VOCABULARY.words.index(before), slot] = probability

    def run(self, name, states, **step):
        if name == "start_title":
            return [states, states[:, 0]]
        probs = self.table[step["previous"]] * np.append(step["writable"], 1)
        np.put_along_axis(probs, step["banned"], 0, axis=2)
        choices = np.argsort(-probs, axis=2)[..., :3]
        return [np.take_along_axis(probs, choices, axis=2), choices, step["state"]]


def title_of(text, following, **settings):
    review = tokenize(text)
    ids = np.array([VOCABULARY.ids(review.words)])
    writer = TitleWriter(Scripted(following), VOCABULARY, RatingSettings(**{"length_bonus": 0} | settings))
    return writer.write([review], ids, ids > 0, np.zeros((*ids.shape, 1)), np.zeros((1, 2)))[0]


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

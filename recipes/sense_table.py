"""Plain sentences made from the table of adjectives and terms in `written/senses.txt`."""

import random
import tomllib
from collections.abc import Iterator
from pathlib import Path

from plaudit.corpora.examples import AspectReview
from plaudit.results import Aspect
from recipes.senses import span_in

_CASES = Path(__file__).parents[1] / "benchmarks" / "quality_cases.toml"
_FRAMES = (
    *["{opening}{term} {verb} {phrase}"] * 5,
    "{opening}{term} {place} {verb} {phrase}",
    "{aside} the {term} {verb} {phrase}",
    "I found the {term} {phrase}",
    *["{phrase} {term}"] * 2,
)
_OPENINGS = ("The ", "The ", "The ", "the ", "", "", "Their ", "Its ", "Our ", "My ")
_PLACES = ("here", "on this", "on mine", "on this model", "at this place", "we got", "with them", "so far")
_ASIDES = ("I think", "Also", "Honestly", "Overall", "I have to say", "We noticed that", "After a month")
_SINGULAR_VERBS, _PLURAL_VERBS = ("is", "is", "is", "was", "was", "seems"), ("are", "are", "were", "were", "seem")
_DEGREES = ("", "", "", "", "", "very ", "really ", "so ", "quite ", "pretty ")
_DENIALS = ("not ", "not very ", "never ")
_DENIED_SHARE = 0.12


def said(generator: random.Random) -> Iterator[AspectReview]:
    """Each term twice with each side of its scale, so that neither the term nor the adjective decides alone."""
    off_limits = {case["text"].lower() for case in tomllib.loads(_CASES.read_text("utf-8"))["sense_by_target"]}
    for line in (Path(__file__).with_name("written") / "senses.txt").read_text("utf-8").splitlines():
        praise, complaints, terms = (field.split(", ") for field in line.split(" | "))
        for term in terms:
            for is_praise, words in ((True, praise), (False, complaints)):
                for word in (words[0], generator.choice(words)):
                    sentence = _sentence(term, word, is_praise, generator)
                    if sentence.text.lower().rstrip(".") not in off_limits:
                        yield sentence


def _sentence(term: str, word: str, is_praise: bool, generator: random.Random) -> AspectReview:
    frame = generator.choice(_FRAMES)
    is_denied = "{verb}" in frame and generator.random() < _DENIED_SHARE
    is_plural = term.endswith("s") and not term.endswith("ss")
    parts = {
        "term": term,
        "phrase": generator.choice(_DENIALS if is_denied else _DEGREES) + word,
        "verb": generator.choice(_PLURAL_VERBS if is_plural else _SINGULAR_VERBS),
        "opening": generator.choice(_OPENINGS),
        "place": generator.choice(_PLACES),
        "aside": generator.choice(_ASIDES),
    }
    sentiment = "positive" if is_praise != is_denied else "negative"
    aspect = Aspect(span_in(frame, "term", parts), span_in(frame, "phrase", parts), sentiment)
    return AspectReview(frame.format(**parts) + generator.choice(["", "."]), (aspect,))

"""Short texts with stars. Whole reviews nearly all have opinion words, so they teach little of events and denials."""

import random
from collections.abc import Iterator
from pathlib import Path

from plaudit.corpora.examples import RatedReview
from plaudit.text.titles import title_words
from recipes.sense_table import said
from recipes.statements.made_up import made_up_businesses
from recipes.texts import sentences_of

_TITLES_KEPT = {1: 1, 2: 1, 3: 1, 4: 0.4, 5: 0.2}
_SENTENCES_KEPT = {1: 0.4, 2: 0.2, 3: 0.1, 4: 0.1, 5: 0.15}
_MOST_SENTENCES = 4
# A complaint or a wish says little of its exact stars.
_STARS_OF = {
    "problem": (0.42, 0.3, 0.2, 0.07, 0.01),
    "safety": (0.75, 0.2, 0.05, 0, 0),
    "request": (0.05, 0.1, 0.25, 0.45, 0.15),
}
_STARS_OF_OPINION = {"positive": (0.01, 0.01, 0.05, 0.33, 0.6), "negative": (0.25, 0.33, 0.3, 0.1, 0.02)}
_TO_EACH_NEIGHBOUR = 0.2


def titles(reviews: list[RatedReview], generator: random.Random) -> list[RatedReview]:
    return [
        RatedReview(review.title, review.label)
        for review in reviews
        if review.title and generator.random() < _TITLES_KEPT[int(review.label)] and title_words(review.title, [])
    ]


def sentences(reviews: list[RatedReview], generator: random.Random) -> Iterator[RatedReview]:
    """One sentence of a short review, with the stars of the whole."""
    for review in reviews:
        if generator.random() < _SENTENCES_KEPT[int(review.label)]:
            parts = sentences_of(review.text)
            if 1 < len(parts) <= _MOST_SENTENCES:
                yield RatedReview(generator.choice(parts), review.label)


def complaints(count: int, generator: random.Random) -> list[RatedReview]:
    """Quotes that were made up for the statements model."""
    quotes = generator.sample([quote for business in made_up_businesses() for quote in business.loose], count)
    likely = [(text + generator.choice(["", "."]), _STARS_OF[str(kind)]) for text, kind in quotes]
    return [_with_stars(text, stars) for text, stars in likely]


def senses(generator: random.Random) -> list[RatedReview]:
    return [_with_stars(review.text, _STARS_OF_OPINION[review.aspects[0].sentiment]) for review in said(generator)]


def _with_stars(text: str, stars: tuple[float, ...]) -> RatedReview:
    return RatedReview(text, stars.index(max(stars)) + 1, probabilities=stars)


def written(*patterns: str) -> Iterator[RatedReview]:
    """The files whose names match, or all. The format is described in `written/README.md`."""
    folder = Path(__file__).with_name("written") / "ratings"
    for path in sorted(path for pattern in patterns or ["*"] for path in folder.glob(f"{pattern}.txt")):
        for line in filter(str.strip, path.read_text("utf-8").splitlines()):
            for side in line.split(" || "):
                label, text = int(side[0]), side[2:]
                near = [_TO_EACH_NEIGHBOUR * (abs(stars - label) == 1) for stars in range(1, 6)]
                near[label - 1] = 1 - sum(near)
                yield RatedReview(text, label, probabilities=tuple(near))

"""What the text says beside the stars: the words of each rating, and reviews that contradict theirs."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
import regex

from plaudit.report.analysis.quotes import describe_quotes
from plaudit.report.analysis.ranking import disagreements
from plaudit.report.analysis.views import whole_stars
from plaudit.report.collect import Collected
from plaudit.report.excerpts import Parts, around, opening
from plaudit.report.grouping.vocabulary import vocabulary
from plaudit.text.describe import describe_labels

_SAMPLE_PER_STAR = 1500
_FEWEST_PER_STAR = 10
_LONGEST_SAMPLE = 1000
_WORDS = 10
_QUOTES_PER_WORD = 3
_MOST_DISAGREEMENTS = 200


def star_words(collected: Collected) -> list[dict[str, Any]]:
    """The words that mark each rating, from an even sample of its reviews."""
    rated = np.flatnonzero(~np.isnan(collected.reviews.stars))
    rounded = whole_stars(collected.reviews.stars[rated])
    samples: dict[int, dict[int, str]] = {}
    for star in range(1, 6):
        reviews = rated[rounded == star]
        if len(reviews) >= _FEWEST_PER_STAR:
            chosen = reviews[np.linspace(0, len(reviews) - 1, min(len(reviews), _SAMPLE_PER_STAR)).astype(int)]
            samples[star] = {review: collected.read(review)[0][:_LONGEST_SAMPLE] for review in chosen.tolist()}
    if len(samples) < 2:
        return []
    texts = [text for sample in samples.values() for text in sample.values()]
    labels = [star for star, sample in samples.items() for _ in sample]
    described = describe_labels(texts, labels, strategy="distinctive", k=5 * _WORDS)
    found = []
    for star, sample in samples.items():
        uses = ((word, list(islice(_uses(word, sample), _QUOTES_PER_WORD))) for word in described[star] if _tells(word))
        words = list(islice(((word, excerpts) for word, excerpts in uses if len(excerpts) == _QUOTES_PER_WORD), _WORDS))
        quotes = iter(describe_quotes(collected, [excerpt for _, excerpts in words for excerpt in excerpts]))
        entries = [{"word": word, "quotes": list(islice(quotes, len(excerpts)))} for word, excerpts in words]
        found.append({"stars": star, "reviews": int((rounded == star).sum()), "words": entries})
    return found


def _tells(word: str) -> bool:
    return len(word) > 1 and word.isalpha() and word not in vocabulary().function_words


def _uses(word: str, sample: dict[int, str]) -> Iterator[tuple[int, Parts]]:
    pattern = regex.compile(rf"\b{regex.escape(word)}\b", regex.IGNORECASE)
    for review, text in sample.items():
        if found := pattern.search(text):
            yield review, around(text, [(found.start(), found.end(), "term")])


def disagreeing_reviews(collected: Collected) -> dict[str, Any]:
    reviews = collected.reviews
    found = [review for review in disagreements(reviews).tolist() if _opinions_agree(collected, review)]
    shown = found[:_MOST_DISAGREEMENTS]
    quotes = describe_quotes(collected, [(review, opening(collected.read(review)[0])) for review in shown])
    for review, quote in zip(shown, quotes, strict=True):
        quote["predicted_stars"] = round(float(reviews.predicted[review]), 1)
    return {"count": len(found), "quotes": quotes}


def _opinions_agree(collected: Collected, review: int) -> bool:
    """One model's surprise is more often its own mistake, so most of the review's opinions must take its side."""
    reads_well = collected.reviews.predicted[review] > collected.reviews.stars[review]
    sides = [opinion.is_praise == reads_well for opinion in collected.read(review)[1]]
    return 4 * sum(sides) > 3 * len(sides)

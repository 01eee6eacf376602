"""What the text says beside the stars: the words of each rating, and reviews that contradict theirs."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from plaudit.report.analysis.excerpts import around, opening
from plaudit.report.analysis.quotes import quote_fields
from plaudit.report.analysis.review_list import Review
from plaudit.report.analysis.values import DisagreeingQuote, Disagreements, Quote, Stars, StarWord, StarWords
from plaudit.report.analysis.views import whole_stars
from plaudit.report.reading.collect import Collected
from plaudit.report.reading.contents import contradicts
from plaudit.text.describe import describe_words
from plaudit.text.tokens import is_unspaced, tokenize
from plaudit.text.unspaced import whole_words

LEAST_DISAGREEMENT = 2.5
_SAMPLE_PER_STAR = 1500
_FEWEST_PER_STAR = 10
_LONGEST_SAMPLE = 1000
_WORDS = 10
_QUOTES_PER_WORD = 3
_MOST_DISAGREEMENTS = 200
_FEWEST_TO_DOUBT = 50
_LEAST_TELLING_GAP = 0.1


def star_words(collected: Collected, reviews: Sequence[Review], opinion_words: set[str]) -> list[StarWords]:
    """Which of `opinion_words` mark each rating, in an even sample of its reviews."""
    rated = np.flatnonzero(~np.isnan(collected.reviews.stars))
    rounded = whole_stars(collected.reviews.stars[rated])
    samples: dict[int, dict[int, str]] = {}
    for star in range(1, 6):
        given = rated[rounded == star]
        if len(given) >= _FEWEST_PER_STAR:
            chosen = given[np.linspace(0, len(given) - 1, min(len(given), _SAMPLE_PER_STAR)).astype(int)]
            samples[star] = {review: collected.read(review).text[:_LONGEST_SAMPLE] for review in chosen.tolist()}
    if len(samples) < 2:
        return []
    texts = (whole_words(tokenize(text)) for sample in samples.values() for text in sample.values())
    labels = [star for star, sample in samples.items() for _ in sample]
    described = describe_words(texts, labels, "distinctive", 5 * _WORDS, opinion_words)
    found = []
    for star, sample in samples.items():
        uses = ((word, list(islice(_uses(word, sample, reviews), _QUOTES_PER_WORD))) for word in described[star])
        words = (StarWord(word=word, quotes=quotes) for word, quotes in uses if len(quotes) == _QUOTES_PER_WORD)
        found.append(StarWords(stars=star, reviews=int((rounded == star).sum()), words=list(islice(words, _WORDS))))
    return found


def _uses(word: str, sample: dict[int, str], reviews: Sequence[Review]) -> Iterator[Quote]:
    pattern = re.compile(re.escape(word) if is_unspaced(word) else rf"\b{re.escape(word)}\b", re.IGNORECASE)
    for review, text in sample.items():
        if found := pattern.search(text):
            yield Quote(**quote_fields(reviews[review], around(text, [(found.start(), found.end(), "term")])))


def disagreements(collected: Collected, reviews: Sequence[Review]) -> Disagreements:
    """One model's surprise is more often its own mistake, so the other two must take its side. The widest first."""
    stars, predicted = collected.reviews.stars, collected.reviews.predicted
    apart = np.abs(stars - predicted)
    far = np.flatnonzero(apart >= LEAST_DISAGREEMENT)
    far = far[np.argsort(-apart[far].round(2), kind="stable")]
    found = [review for review in far.tolist() if contradicts(collected.read(review), stars[review])]
    quotes = [
        DisagreeingQuote(
            **quote_fields(reviews[review], opening(reviews[review].text)),
            predicted_stars=round(float(predicted[review]), 1),
        )
        for review in found[:_MOST_DISAGREEMENTS]
    ]
    return Disagreements(count=len(found), quotes=quotes)


def doubts_about_stars(collected: Collected, source: Stars) -> list[str]:
    """Reviews that report a problem give fewer stars than the others, unless the column holds something else."""
    stars, statements = collected.reviews.stars, collected.statements
    has_problem = np.isin(np.arange(len(stars)), statements.review[statements.kind != "request"])
    troubled, others = (stars[flags & ~np.isnan(stars)] for flags in (has_problem, ~has_problem))
    if source != "given" or min(len(troubled), len(others)) < _FEWEST_TO_DOUBT or np.nanstd(stars) == 0:
        return []
    doubt = "Reviews that report a problem have no fewer stars than the others. Check the column with --rating-column."
    return [doubt] if others.mean() - troubled.mean() < _LEAST_TELLING_GAP else []

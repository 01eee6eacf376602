"""Ratings, highlights and titles from a rating model."""

from collections.abc import Collection, Sequence
from functools import cached_property
from math import inf

import numpy as np

from plaudit.results import Highlight, Rating, Result
from plaudit.runtime.folder import RatingManifest
from plaudit.runtime.graphs import Graphs, softmax
from plaudit.runtime.titles import TitleWriter
from plaudit.text.indexing import Indexer
from plaudit.text.tokens import Tokens, is_word

_MOST_HIGHLIGHTS = 8
_FEWEST_HIGHLIGHTS = 3
_LEAST_WEIGHT = 1e-4
_BATCH_NOISE = 5e-6  # padding moves a weight by less; a closer call is made again on the review alone
_FAINTEST_SHARE = 0.15  # of the strongest word's weight
# A state carries its context, so the "a" of "died in a week" can weigh most, and it tells a reader nothing.
_FILLER = {
    "a", "an", "the", "this", "that", "these", "those", "i", "me", "my", "we", "our", "you", "your", "it", "its",
    "it's", "they", "them", "their", "he", "she", "his", "her", "am", "is", "are", "was", "were", "be", "been", "has",
    "have", "had", "of", "in", "on", "at", "to", "for", "with", "from", "by", "as", "and", "or",
}  # fmt: skip


class Rater:
    def __init__(self, manifest: RatingManifest, indexer: Indexer, graphs: Graphs) -> None:
        self.manifest, self.indexer, self._graphs = manifest, indexer, graphs
        self.tasks = {"rating", "highlights", *(["title"] * manifest.settings.titles)}
        self._names = [str(label) for label in manifest.labels]
        has_names = any(isinstance(label, str) for label in manifest.labels)
        self._values = None if has_names else np.array(manifest.labels, float)
        self._scale = np.arange(len(manifest.labels)) if has_names and manifest.ordered_names else self._values

    @cached_property
    def _titles(self) -> TitleWriter:
        return TitleWriter(self._graphs, self.indexer.vocabulary, self.manifest.settings, self.indexer.pieces)

    def fill(self, results: Sequence[Result], reviews: Sequence[Tokens], tasks: Collection[str]) -> None:
        """Run one batch, and set the asked fields of its results."""
        text = self.indexer.batch([self.indexer.index(review.words) for review in reviews])
        is_token = text["is_token"]
        (states,) = self._graphs.run("encode", **text)
        (logits,) = self._graphs.run("rate", states=states, is_token=is_token)
        probs = self._probabilities(logits)
        if "rating" in tasks:
            for result, rating in zip(results, self._ratings(probs), strict=True):
                result.rating = rating
        if "highlights" in tasks:
            (without,) = self._graphs.run("rate_without_each", states=states, is_token=is_token)
            weights = self._weights(probs, self._probabilities(without))
            for result, review, row in zip(results, reviews, weights, strict=True):
                result.highlights, margin = _strongest(review, row[: len(review.words)])
                if margin < _BATCH_NOISE and len(reviews) > 1:
                    self.fill([result], [review], ["highlights"])
        if "title" in tasks:
            titles = self._titles.write(reviews, text["ids"], is_token, states, logits)
            for result, title in zip(results, titles, strict=True):
                result.title = title

    def _probabilities(self, logits: np.ndarray) -> np.ndarray:
        return softmax(logits / self.manifest.temperature + np.array(self.manifest.label_offsets))

    def _ratings(self, probs: np.ndarray) -> list[Rating]:
        expected = [None] * len(probs) if self._values is None else (probs @ self._values).round(6).tolist()
        return [
            Rating(self.manifest.labels[best], mean, dict(zip(self._names, row, strict=True)))
            for best, mean, row in zip(probs.argmax(axis=1).tolist(), expected, probs.round(6).tolist(), strict=True)
        ]

    def _weights(self, probs: np.ndarray, without: np.ndarray) -> np.ndarray:
        """What each token adds to the expected rating or rank, or with no order to the chosen label: (batch, token)."""
        added = probs[:, None, :] - without
        return added[np.arange(len(probs)), :, probs.argmax(axis=1)] if self._scale is None else added @ self._scale


def _strongest(review: Tokens, weights: np.ndarray) -> tuple[list[Highlight], float]:
    """The deciding words, and the least change of a weight that could alter which they are or their order."""
    words, ranked = review.words, map(int, (-np.abs(weights)).argsort(kind="stable"))
    telling = (position for position in ranked if words[position] not in _FILLER and is_word(words[position]))
    found: list[Highlight] = []
    margin, floor, strongest, previous = inf, _LEAST_WEIGHT, 0.0, inf
    for position in telling:
        weight = float(weights[position])
        strength = abs(weight)
        strongest = max(strongest, strength)
        if len(found) == _FEWEST_HIGHLIGHTS:
            floor = max(floor, _FAINTEST_SHARE * strongest)
        margin, previous = min(margin, previous - strength, abs(strength - floor)), strength
        if strength < floor or len(found) == _MOST_HIGHLIGHTS:
            break
        start, end = review.span(position, position + 1)
        found.append(Highlight(review.text[start:end], start, end, round(weight, 5)))
    return found, margin

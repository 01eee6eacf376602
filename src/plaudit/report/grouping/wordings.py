"""An export's distinct statements as points, in an order that does not depend on that of its rows."""

import re
from collections import Counter
from collections.abc import Sequence
from hashlib import blake2b
from itertools import compress

import numpy as np

from plaudit.report.grouping.clusters import SAMPLE
from plaudit.report.grouping.matching import key_of
from plaudit.runtime.encoder import StatementEncoder, unit
from plaudit.text.markup import plain

_SURE, _SURE_IF_HAPPY = 0.5, 0.55
_HAPPY = 0.5  # reviews of four and five stars are less severe
_VAGUE = 0.75  # the cosine to the encoder's bare verdicts past which a statement names nothing to fix
_JOINS, _DOUBT = 0.45, 0.3  # a statement needs this cosine to join a centre, and more as its probability falls
_VAGUE_GROUP = 0.55  # the same for the mean of many
_NEEDED_BY = 6
_ROWS_AT_ONCE = 4_096
_MEAN_PRIOR, _WISH_PRIOR = 50, 20


def wording_of(text: str) -> str:
    return plain(text).casefold()


def _lot(wording: str) -> float:
    return int.from_bytes(blake2b(wording.encode(errors="replace"), digest_size=6).digest()) / 2**48


def _product_pattern(products: Sequence[str], names: Sequence[str]) -> re.Pattern[str] | None:
    """A word that many issues' names need, such as "bluetooth", is left even if the product is called by it."""
    uses = Counter(word for name in names for word in key_of(name))
    terms = sorted(term.casefold() for term in products if any(uses[word] < _NEEDED_BY for word in key_of(term)))
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, reversed(terms)))})s?\b") if terms else None


class Wordings:
    """`of_statement` gives each statement's wording. The other arrays have an entry for each wording.

    What all of an export's statements share, such as being about rides, tells none apart, so `points` are the
    encoder's vectors less most of their mean. They also lack the direction that requests share, or every rare wish
    would fall into one issue.
    """

    def __init__(
        self,
        texts: Sequence[str],
        is_request: np.ndarray,
        probabilities: np.ndarray,
        severities: np.ndarray,
        encoder: StatementEncoder,
        products: Sequence[str],
    ) -> None:
        self._encoder, self._product = encoder, _product_pattern(products, encoder.names)
        keys = list(map(wording_of, texts))
        self.keys = sorted(set(keys), key=lambda key: (_lot(key), key))
        self.place = {key: number for number, key in enumerate(self.keys)}
        self.of_statement = np.array([self.place[key] for key in keys], np.int64)
        spelled = dict(sorted(zip(keys, map(plain, texts), strict=True)))
        self.quotes = [spelled[key] for key in self.keys]

        # Rounded, since a saved result and a fresh one differ in their last digits.
        self._probability, self._severity = self._greatest(probabilities).round(2), self._greatest(severities)
        # A doubtful statement that only happy reviews make is usually praise, so it is not even embedded.
        is_read = (self._probability >= _SURE_IF_HAPPY) | (self._severity > _HAPPY)
        vectors = np.zeros((len(self.keys), len(encoder.verdict)), np.float32)
        vectors[is_read] = self._embed(list(compress(self.keys, is_read)))
        self._vectors = vectors.astype(np.float16)
        self.is_vague = (vectors @ encoder.verdict > _VAGUE) | ~is_read
        mean = vectors.sum(axis=0) / (int(is_read.sum()) + _MEAN_PRIOR)
        # A long mean is itself an issue, that nearly every statement reports.
        self._mean = mean * min(1, 2 * (1 - np.linalg.norm(mean)))
        wishes = vectors[is_read & (self._greatest(is_request) > 0)] - self._mean
        self._wishing = unit(wishes.sum(axis=0)) * (len(wishes) / (len(wishes) + _WISH_PRIOR)) ** 0.5
        self.points, self.name_points = self.centred(vectors), self.centred(encoder.name_vectors)

        self.weights = self._probability * self._severity * np.sqrt(np.bincount(self.of_statement))
        self.bars = np.where(self.is_vague, np.inf, _JOINS + _DOUBT * (1 - self._probability))

    def centred(self, vectors: np.ndarray) -> np.ndarray:
        points = np.empty_like(vectors)
        # In steps, since each copy of a large export's vectors takes 100 MB.
        for at in range(0, len(vectors), _ROWS_AT_ONCE):
            part = vectors[at : at + _ROWS_AT_ONCE] - self._mean
            points[at : at + _ROWS_AT_ONCE] = unit(part - np.outer(part @ self._wishing, self._wishing))
        return points

    def are_vague(self, places: np.ndarray) -> bool:
        """Whether all that these wordings share is displeasure."""
        return bool(unit(self._vectors[places].sum(axis=0, dtype=np.float32)) @ self._encoder.verdict > _VAGUE_GROUP)

    def points_of(self, texts: Sequence[str]) -> np.ndarray:
        return self.centred(self._embed(list(map(wording_of, texts))))

    def _embed(self, keys: Sequence[str]) -> np.ndarray:
        """That "the kettle leaks" and "it leaks" may be one issue, the encoder is not told what the product is."""
        return self._encoder.embed([self._product.sub("product", key) for key in keys] if self._product else keys)

    def places_of(self, texts: Sequence[str]) -> list[int]:
        return [self.place[key] for key in map(wording_of, texts) if key in self.place]

    def sample(self) -> np.ndarray:
        """The wordings to cluster: sure ones, and among many, more of those from unhappy reviews."""
        sure = np.flatnonzero((self._probability >= _SURE) & ~self.is_vague)
        draws = np.array([_lot(self.keys[at]) for at in sure]) / self._severity[sure]
        drawn: np.ndarray = sure[np.argsort(draws, kind="stable")[: min(SAMPLE, max(SAMPLE // 5, (draws < 1).sum()))]]
        return drawn

    def _greatest(self, values: np.ndarray) -> np.ndarray:
        greatest = np.zeros(len(self.keys))
        np.maximum.at(greatest, self.of_statement, values)
        return greatest

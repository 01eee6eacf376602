"""A linear SVM on surface, lexicon and parse features, after Kiritchenko et al. 2014."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.svm import LinearSVC

from plaudit.errors import needs_extra
from plaudit.papers.lac_pos.task import Target

_WINDOW, _TREE_WINDOW = 6, 3
_COSTS = (0.003, 0.01, 0.03, 0.1)
_NEGATIONS = frozenset(["not", "no", "never", "nothing", "without", "cannot", "hardly", "nor"])


@cache
def load_lexicon() -> Mapping[str, float]:
    """VADER's word scores (Hutto and Gilbert 2014), from -4 to 4."""
    with needs_extra("papers"):
        from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer
    return SentimentIntensityAnalyzer().lexicon


def word_scores(words: Sequence[str], lexicon: Mapping[str, float]) -> np.ndarray:
    """A negation flips the scores of the three words after it."""
    negates = [word in _NEGATIONS or word.endswith("n't") for word in words]
    return np.array([lexicon.get(w, 0) / 2 * (-1) ** any(negates[max(n - 3, 0) : n]) for n, w in enumerate(words)])


def features(target: Target, lexicon: Mapping[str, float]) -> dict[str, float]:
    words, is_term = np.array(target.words), target.distance == 0
    term, scores = " ".join(words[is_term]), word_scores(target.words, lexicon)
    scopes = {
        "term": is_term,
        "window": target.distance <= _WINDOW,
        "tree": target.tree_distance <= _TREE_WINDOW,
        "sentence": np.ones_like(is_term),
    }
    found: dict[str, float] = {}
    for scope, within in scopes.items():
        grams = [*words[within], *map(" ".join, pairwise(words[within]))]
        found |= {f"{scope}: {gram}": 1 for gram in grams}
        if scope in ("window", "tree"):
            found |= {f"{scope} of {term}: {word}": 1 for word in words[within & ~is_term]}
        near = scores[within]
        counts = {"positive": (near > 0).sum(), "negative": (near < 0).sum()}
        sizes = {"sum": near.sum(), "most": near.max(), "least": near.min()}
        found |= {f"{scope} {name}": float(value) for name, value in (counts | sizes).items()}
    return found


class Svm:
    needs_parser = True

    def __init__(self, training: Sequence[Target], validation: Sequence[Target], seed: int) -> None:
        """Fits one machine for each cost, and keeps the one that validates best."""
        self._columns = DictVectorizer().fit([features(target, load_lexicon()) for target in training])
        rows, wanted = self._matrix(training), [target.sentiment for target in training]
        machines = [LinearSVC(C=cost, random_state=seed).fit(rows, wanted) for cost in _COSTS]
        held, truth = self._matrix(validation), [target.sentiment for target in validation]
        self.machine = max(machines, key=lambda machine: machine.score(held, truth))

    def _matrix(self, targets: Sequence[Target]) -> object:
        matrix = self._columns.transform([features(target, load_lexicon()) for target in targets])
        # liblinear takes 32-bit indices only.
        matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
        return matrix

    def answer(self, targets: Sequence[Target]) -> list[int]:
        return self.machine.predict(self._matrix(targets)).tolist()

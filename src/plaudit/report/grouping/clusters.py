"""Centres among unit vectors. A bounded sample is clustered, so cost stays linear in the number of statements.

The cosines here were chosen with `python -m benchmarks.issues`.
"""

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.special import softmax

from plaudit.runtime.encoder import unit

SAMPLE = 3_000
MOST_CLUSTERS = 75
_WARD_HEIGHT = 1.1  # below it clusters always merge, which is what decides in a small export
_TWINS = 0.75  # centres this near are one
_NAMESAKES, _NAME_SHARPNESS = 0.22, 15
_NEIGHBOURS, _NEIGHBOURLY = 8, 0.5
_ROWS_AT_ONCE = 8_192


def nearest(vectors: np.ndarray, centres: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each vector's nearest centre, and its cosine to it."""
    owner, closeness = np.zeros(len(vectors), np.int64), np.full(len(vectors), -1.0)
    for at in range(0, len(vectors) if len(centres) else 0, _ROWS_AT_ONCE):
        rows = slice(at, at + _ROWS_AT_ONCE)
        cosines = vectors[rows] @ centres.T
        owner[rows], closeness[rows] = cosines.argmax(axis=1), cosines.max(axis=1)
    return owner, closeness


def sums(vectors: np.ndarray, weights: np.ndarray, owner: np.ndarray, count: int) -> np.ndarray:
    """The weighted sum of each owner's vectors. A negative owner is none."""
    rows = np.flatnonzero(owner >= 0)
    table = sparse.csr_array((weights[rows].astype(np.float32), (owner[rows], rows)), shape=(count, len(vectors)))
    totals: np.ndarray = table @ vectors
    return totals


def propose(sample: np.ndarray) -> np.ndarray:
    """Each vector's cluster. Ward's method gives clusters of like size, where others leave many of one or two."""
    if len(sample) < 2:
        return np.zeros(len(sample), np.int64)
    tree = linkage(np.sqrt(2 * _distances(_smoothed(sample))), "ward")
    height = max(_WARD_HEIGHT, tree[-MOST_CLUSTERS, 2] if len(tree) >= MOST_CLUSTERS else 0)
    clusters: np.ndarray = fcluster(tree, height, "distance") - 1
    return clusters


def without_twins(totals: np.ndarray, twins: float = _TWINS) -> np.ndarray:
    """Add up the vectors that point nearly the same way."""
    if len(totals) < 2:
        return totals
    owner = fcluster(linkage(_distances(unit(totals)), "average"), 1 - twins, "distance") - 1
    return sums(totals, np.ones(len(totals)), owner, owner.max() + 1)


def without_namesakes(totals: np.ndarray, names: np.ndarray) -> np.ndarray:
    """Add up the vectors that are fairly near and that the same `names` suit: one issue, told in two kinds of words."""
    if len(totals) < 2:
        return totals
    named = unit(softmax(_NAME_SHARPNESS * unit(totals) @ names.T, axis=1) @ names)
    distances = np.maximum(_distances(unit(totals)) / 2, _distances(named) * 2)
    owner = fcluster(linkage(distances, "average"), _NAMESAKES, "distance") - 1
    return sums(totals, np.ones(len(totals)), owner, owner.max() + 1)


def _smoothed(vectors: np.ndarray) -> np.ndarray:
    """Each vector drawn toward its near neighbours, which share its meaning but not its accidents of wording."""
    cosines = vectors @ vectors.T
    count = min(_NEIGHBOURS + 1, len(vectors))
    floor = np.maximum([np.partition(row, -count)[[-count]] for row in cosines], _NEIGHBOURLY)
    cosines[cosines < floor] = 0
    pull = sparse.csr_array(cosines).power(2)
    return unit(vectors + unit(pull @ vectors))


def _distances(vectors: np.ndarray) -> np.ndarray:
    """Condensed cosine distances. SciPy's own are computed pair by pair, many times slower."""
    return np.maximum(1 - np.concatenate([row[at:] for at, row in enumerate(vectors @ vectors.T, 1)]), 0)

"""Centres among unit vectors. A bounded sample is clustered, so cost stays linear in the number of statements."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from plaudit.runtime.encoder import unit

# Cosines, chosen with `python -m benchmarks.issues`.
JOINS = 0.55  # a statement this near to a centre belongs to it
LINKED = 0.5  # the mean cosine between the statements of two clusters that are one
TWINS = 0.8  # centres this near are one issue

SAMPLE = 4_000
_ROUNDS = 3
_ROWS_AT_ONCE = 8_192


def nearest(vectors: np.ndarray, centres: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each vector's nearest centre, and its cosine to it."""
    owner, closeness = np.zeros(len(vectors), np.int64), np.full(len(vectors), -1.0)
    for at in range(0, len(vectors) if len(centres) else 0, _ROWS_AT_ONCE):
        cosines = vectors[at : at + _ROWS_AT_ONCE] @ centres.T
        owner[at : at + _ROWS_AT_ONCE], closeness[at : at + _ROWS_AT_ONCE] = cosines.argmax(axis=1), cosines.max(axis=1)
    return owner, closeness


def sums(vectors: np.ndarray, weights: np.ndarray, owner: np.ndarray, count: int) -> np.ndarray:
    totals = np.zeros((count, vectors.shape[1]), np.float32)
    np.add.at(totals, owner, vectors * weights[:, None].astype(np.float32))
    return totals


def discover_centres(vectors: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The first `SAMPLE` vectors propose centres, and all of them then move these."""
    if len(vectors) < 2:
        return vectors
    sample = vectors[:SAMPLE]
    owner = fcluster(linkage(_distances(sample), "average"), 1 - LINKED, "distance") - 1
    totals = sums(sample, weights[:SAMPLE], owner, owner.max() + 1)
    for _ in range(_ROUNDS):
        owner, closeness = nearest(vectors, unit(totals))
        totals = sums(vectors, weights * (closeness >= JOINS), owner, len(totals))
        totals = _without_twins(totals[totals.any(axis=1)])
    return unit(totals)


def _distances(vectors: np.ndarray) -> np.ndarray:
    """Condensed cosine distances. SciPy's own are computed pair by pair, many times slower."""
    return np.maximum(1 - np.concatenate([row[at:] for at, row in enumerate(vectors @ vectors.T, 1)]), 0)


def _without_twins(totals: np.ndarray) -> np.ndarray:
    if len(totals) < 2:
        return totals
    owner = fcluster(linkage(_distances(unit(totals)), "average"), 1 - TWINS, "distance") - 1
    return sums(totals, np.ones(len(totals)), owner, owner.max() + 1)

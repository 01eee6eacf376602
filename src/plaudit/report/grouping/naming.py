"""A few specific words for a group of statements."""

from collections.abc import Collection, Sequence

import numpy as np

from plaudit.runtime.encoder import StatementEncoder


def name_for(
    centre: np.ndarray, quotes: Sequence[str], vectors: np.ndarray, encoder: StatementEncoder, taken: Collection[str]
) -> str:
    """`quotes` are the group's most central, with their `vectors`."""
    ranked = np.argsort(-(encoder.name_vectors @ centre))
    return next(name for place in ranked if (name := encoder.names[place]) and name not in taken)

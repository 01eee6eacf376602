"""How much of the CPU's matrix-product rate the rating model uses."""

import time

import numpy as np
from threadpoolctl import threadpool_limits

from plaudit.runtime.folder import BUNDLED, WEIGHTS
from plaudit.text.tokens import tokenize
from plaudit.training.weights import load_weights

SIDE = 1024


def rating_gflops(texts: list[str], reviews_a_second: float) -> float:
    """Counts only the weights that every real token is multiplied by, at two operations each."""
    layers = ("reader.encoder.", "source_view.attention.channels.1.")
    weights = load_weights(BUNDLED / "rating" / WEIGHTS)
    per_token = 2 * sum(weight.numel() for name, weight in weights.items() if name.startswith(layers))
    return per_token * float(np.mean([len(tokenize(text).words) for text in texts])) * reviews_a_second / 1e9


def matrix_gflops() -> float:
    matrix = np.random.default_rng(0).random((SIDE, SIDE), np.float32)
    times = []
    with threadpool_limits(1):
        for _ in range(20):
            began = time.perf_counter()
            np.matmul(matrix, matrix)
            times.append(time.perf_counter() - began)
    return 2 * SIDE**3 / min(times) / 1e9

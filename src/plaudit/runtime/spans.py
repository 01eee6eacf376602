"""From a tagger's probabilities to spans of text."""

from collections.abc import Sequence

import numpy as np

from plaudit.results import Span
from plaudit.text.targets import BEGIN, INSIDE, OUTSIDE
from plaudit.text.tokens import Tokens, is_word


def tagged_spans(tags: np.ndarray, threshold: float, sentences: np.ndarray, is_token: np.ndarray) -> np.ndarray:
    """Spans of tokens likelier than `threshold` to lie in one. tags: (batch, token, tag). None crosses a sentence."""
    is_in = (1 - tags[..., OUTSIDE] > threshold) & is_token
    continues = np.zeros((len(is_in), is_in.shape[1] + 1), bool)
    continues[:, 1:-1] = is_in[:, :-1] & is_in[:, 1:] & (tags[:, 1:, INSIDE] >= tags[:, 1:, BEGIN])
    continues[:, 1:-1] &= sentences[:, :-1] == sentences[:, 1:]
    row, first = np.nonzero(is_in & ~continues[:, :-1])
    return np.stack([row, first, np.nonzero(is_in & ~continues[:, 1:])[1] + 1], axis=1)


def trimmed(spans: np.ndarray, reviews: Sequence[Tokens]) -> np.ndarray:
    """Drop punctuation from the spans' edges, and spans that hold nothing else."""
    kept = []
    for row, start, end in spans.tolist():
        words = reviews[row].words
        if is_word(words[start]) and is_word(words[end - 1]):
            kept.append((row, start, end))
        elif real := [position for position in range(start, end) if is_word(words[position])]:
            kept.append((row, real[0], real[-1] + 1))
    return np.array(kept, np.int64).reshape(-1, 3)


def span_of(review: Tokens, first: int, end: int) -> Span | None:
    if not end:
        return None
    start, stop = review.span(first, end)
    return Span(review.text[start:stop], start, stop)

"""Where opinions lie in a padded batch: windows for LAC-Pos, and term-phrase pairs for the linker.

A span is a row of (text, first token, one past the last). A target is a row of (text, term start, term end,
phrase start, phrase end), where a missing term or phrase is the empty range (0, 0).
"""

from collections.abc import Sequence

import numpy as np

OUTSIDE, BEGIN, INSIDE = range(3)
CONTEXT, TERM, PHRASE = range(3)

_TERMS_EACH_SIDE = 4
_TOKEN_GAPS = np.array([-32, -16, -8, -5, -3, -2, -1, 0, 1, 2, 3, 4, 6, 9, 17, 33])
# Pairs differ in three ways: tokens between (17 buckets), sentences between (5) and terms between (8).
GAP_BUCKETS = 17 + 5 + 2 * _TERMS_EACH_SIDE


def sentence_numbers(starts: Sequence[Sequence[int]], is_token: np.ndarray) -> np.ndarray:
    """Number the sentences of a batch, rising through the flattened (text, token) positions."""
    is_start = np.zeros(is_token.shape, np.int64)
    for row, positions in enumerate(starts):
        is_start[row, positions] = 1
    return is_start.cumsum().reshape(is_token.shape)


def windows(
    targets: np.ndarray, sentences: np.ndarray, is_token: np.ndarray, *, reach: int, context_sentences: int
) -> dict[str, np.ndarray]:
    """Cut each target's sentences out of the batch, up to `reach` tokens from the target.

    Returns (target, token) arrays: flat positions, a padding mask, each token's role and its distance to the target.
    """
    text, term_start, term_end, phrase_start, phrase_end = (targets[:, column] for column in range(5))
    has_phrase = phrase_end > 0
    # A far-off term says nothing about this phrase's sentiment, so the phrase stands alone.
    is_far = has_phrase & (np.maximum(term_start - phrase_end, phrase_start - term_end) > reach)
    has_term = (term_end > 0) & ~is_far
    term_start, term_end = np.where(has_term, term_start, phrase_start), np.where(has_term, term_end, phrase_end)
    phrase_start, phrase_end = (
        np.where(has_phrase, phrase_start, term_start),
        np.where(has_phrase, phrase_end, term_end),
    )
    start, end = np.minimum(term_start, phrase_start), np.maximum(term_end, phrase_end)

    origin = text * is_token.shape[1]
    flat = sentences.ravel()
    first = np.searchsorted(flat, sentences[text, start] - context_sentences) - origin
    last = np.searchsorted(flat, sentences[text, end - 1] + context_sentences, side="right") - origin
    first = np.maximum(np.maximum(first, start - reach), 0)
    last = np.minimum(np.minimum(last, end + reach), is_token.sum(axis=1)[text])

    position = first[:, None] + np.arange((last - first).max())
    in_window = position < last[:, None]
    to_term, to_phrase = _distance(position, term_start, term_end), _distance(position, phrase_start, phrase_end)
    role = np.where(has_phrase[:, None] & (to_phrase == 0), PHRASE, np.where(to_term == 0, TERM, CONTEXT))
    return {
        "window": origin[:, None] + position * in_window,
        "in_window": in_window,
        "role": role * in_window,
        "distance": np.minimum(to_term, to_phrase),
    }


def _distance(position: np.ndarray, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    return np.maximum(np.maximum(start[:, None] - position, position - end[:, None] + 1), 0)


def candidate_pairs(
    terms: np.ndarray, phrases: np.ndarray, sentences: np.ndarray
) -> tuple[np.ndarray, np.ndarray, dict[str, np.ndarray]]:
    """Pair each phrase with the nearest terms of its text. `terms` must be in text order.

    Returns each pair's term number, its phrase number, and the linker's inputs.
    """
    term_ends, phrase_ends = (spans[:, :1] * sentences.shape[1] + spans[:, 1:] - [0, 1] for spans in (terms, phrases))
    steps = np.arange(2 * _TERMS_EACH_SIDE)
    nearby = np.searchsorted(term_ends[:, 0], phrase_ends[:, 0])[:, None] + steps - _TERMS_EACH_SIDE
    phrase, step = np.nonzero((nearby >= 0) & (nearby < len(terms)))
    term = nearby[phrase, step]
    same_text = terms[term, 0] == phrases[phrase, 0]
    term, phrase, step = term[same_text], phrase[same_text], step[same_text]

    term_ends, phrase_ends = term_ends[term], phrase_ends[phrase]
    tokens_apart = np.maximum(term_ends[:, 0] - phrase_ends[:, 1], 0) - np.maximum(
        phrase_ends[:, 0] - term_ends[:, 1], 0
    )
    sentences_apart = sentences.ravel()[term_ends[:, 0]] - sentences.ravel()[phrase_ends[:, 0]]
    gaps = [np.searchsorted(_TOKEN_GAPS, tokens_apart, side="right"), 19 + sentences_apart.clip(-2, 2), 22 + step]
    return term, phrase, {"term_ends": term_ends, "phrase_ends": phrase_ends, "gaps": np.stack(gaps, axis=1)}

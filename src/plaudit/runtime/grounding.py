"""What a title may say of its review: rules for the search, from the review and the network's own weights."""

from functools import reduce

import numpy as np

from plaudit.runtime.graphs import Graphs
from plaudit.text.indexing import Indexer, batches_by_length
from plaudit.text.tokens import is_word
from plaudit.text.vocabulary import PAD, SPECIALS

_OPINION_SHARE = 0.1  # of the title vocabulary
_ADDED_WORD_COST = 0.6  # in log-probability, so that the review's own opinion word comes before a stock one
_MOVED_WORD_COST = 0.6  # for a first word that is no opinion, before a word that it does not precede in the review
_LONG_QUOTE = 4
_WORDS_AT_ONCE = 512


def logits_of(graphs: Graphs, indexer: Indexer, texts: list[list[str]], at_once: int = _WORDS_AT_ONCE) -> np.ndarray:
    """How the network rates each text, before the correction for imbalance. `at_once` counts tokens."""
    order, parts = [], []
    for rows in batches_by_length(list(map(len, texts)), at_once, at_once):
        text = indexer.batch([indexer.index(texts[row]) for row in rows])
        (states,) = graphs.run("encode", **text)
        parts += graphs.run("rate", states=states, is_token=text["is_token"])
        order += rows
    return np.concatenate(parts)[np.argsort(order)]


def opinion_words(graphs: Graphs, indexer: Indexer, words: list[str]) -> np.ndarray:
    """Marks the words that, as a review on their own, move the rating most. The names of things hardly move it."""
    logits = logits_of(graphs, indexer, [[word] for word in words])
    logits -= logits.mean(axis=1, keepdims=True)
    strength = np.linalg.norm(logits - np.median(logits, axis=0), axis=1)
    return strength > np.quantile(strength, 1 - _OPINION_SHARE)


class Grounding:
    """A title may add an opinion word or a mark to its review's words, and nothing else.

    Words are slots, as `text.titles.copy_slots` numbers them. `slots` is (review, token), and PAD on padding.
    """

    def __init__(self, words: list[str], is_opinion: np.ndarray) -> None:
        self._is_word = np.array([is_word(word) for word in words])
        self._is_word[: len(SPECIALS)] = False
        self._is_free = is_opinion | ~self._is_word

    def limits(self, slots: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The words that some review's title may use, and which of those each may not: (review, any), padded.

        The graph takes one vocabulary for a whole batch, so a neighbour's words have to be banned by name.
        """
        size = len(self._is_free)
        has = np.zeros((len(slots), size + 1), bool)
        np.put_along_axis(has, np.minimum(slots, size), True, axis=1)
        shared = np.flatnonzero(has[:, :size].any(axis=0) & ~self._is_free)
        usable = self._is_free.copy()
        usable[shared] = True
        return usable, np.where(has[:, shared], PAD, shared)

    def costs(self, slots: np.ndarray, written: np.ndarray, choices: np.ndarray) -> np.ndarray:
        """What to take from each choice's log-probability. written: (review, beam, step). choices: (review, beam, any).

        A splice is ruled out. From "the box is blue and the pump is useless", "box is" may not go on with "useless".
        A longer quote may go on with no word but the review's next.
        """
        is_chosen = slots[:, None, None, :] == choices[..., None]
        costs = _ADDED_WORD_COST * (~is_chosen.any(axis=3) & self._are_words(choices))
        if written.shape[2] == 1:
            follows = (is_chosen & _one_later(slots[:, None, :] == written)[:, :, None]).any(axis=3)
            is_plain = (written >= len(self._is_free)) | ~self._is_free.take(written, mode="clip")
            costs += _MOVED_WORD_COST * (is_plain & ~follows & self._are_words(choices))
        if written.shape[2] > 1:
            places = [slots[:, None, :] == step[..., None] for step in np.moveaxis(written[..., -_LONG_QUOTE:], 2, 0)]
            ends_quote = places[-1] & _one_later(places[-2]) & self._are_words(written[:, :, -1:])
            follows_word, follows_quote = (
                (is_chosen & _one_later(ends)[:, :, None]).any(axis=3) for ends in (places[-1], ends_quote)
            )
            strays = ends_quote.any(axis=2, keepdims=True) & follows_word
            if written.shape[2] >= _LONG_QUOTE:
                quoted = reduce(lambda before, at: at & _one_later(before), places)
                strays |= (quoted & ends_quote).any(axis=2, keepdims=True)
            costs[strays & ~follows_quote & self._are_words(choices)] = np.inf
        return costs

    def _are_words(self, slots: np.ndarray) -> np.ndarray:
        """Neither marks nor markers. What only the review can spell is taken for a word."""
        return (slots >= len(self._is_word)) | self._is_word.take(slots, mode="clip")


def _one_later(places: np.ndarray) -> np.ndarray:
    later = np.zeros_like(places)
    later[..., 1:] = places[..., :-1]
    return later

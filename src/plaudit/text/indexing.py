"""Words to padded arrays: the one path into the networks, for training and inference alike."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from plaudit.text.pieces import Pieces
from plaudit.text.spelling import Speller
from plaudit.text.tokens import Tokens, is_word
from plaudit.text.vocabulary import NUMBER, UNKNOWN, Vocabulary

_COMMON_ROWS = 500  # a vocabulary lists its commonest words first


class Indexed(NamedTuple):
    ids: np.ndarray
    pieces: tuple[np.ndarray, np.ndarray] | None


def pad(rows: Sequence[np.ndarray], fill: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Stack rows of unequal length. Returns (row, position) values, and a mask that is False on padding."""
    lengths = np.fromiter(map(len, rows), np.int64, len(rows))
    is_real = np.arange(lengths.max(initial=1)) < lengths[:, None]
    padded = np.full(is_real.shape, fill, np.int64)
    padded[is_real] = np.concatenate(rows)
    return padded, is_real


def batches_by_length(lengths: Sequence[int], most_tokens: int, most_rows: int) -> Iterator[list[int]]:
    """Group rows of like length, so that little of a batch is padding."""
    batch: list[int] = []
    total = 0
    for row in sorted(range(len(lengths)), key=lengths.__getitem__):
        padded = (len(batch) + 1) * lengths[row]
        wasteful = padded - total - lengths[row] > most_tokens // 16
        if batch and (len(batch) == most_rows or padded > most_tokens or wasteful):
            yield batch
            batch, total = [], 0
        batch.append(row)
        total += lengths[row]
    if batch:
        yield batch


@dataclass(frozen=True)
class Indexer:
    vocabulary: Vocabulary
    pieces: Pieces | None = None
    respells: bool = False

    def read(self, review: Tokens) -> Tokens:
        """The words that the network is given. Whether it can read a review is judged on them as they were written."""
        return self._speller.respelled(review) if self.respells else review

    @cached_property
    def _speller(self) -> Speller:
        return Speller(self.vocabulary)

    def index(self, words: Sequence[str]) -> Indexed:
        pieces = self.pieces.of_words(words) if self.pieces else None
        return Indexed(np.array(self.vocabulary.ids(words), np.int32), pieces)

    def batch(self, texts: Sequence[Indexed]) -> dict[str, np.ndarray]:
        ids, is_token = pad([text.ids for text in texts])
        arrays = {"ids": ids, "is_token": is_token}
        if self.pieces:
            arrays |= self.pieces.batch([text.pieces for text in texts if text.pieces], ids.shape[1])
        return arrays

    def can_read(self, words: Sequence[str], least_share: float) -> bool:
        """One strange word beside a common one is a name or a slip, as in "Good Zorvex", not another language."""
        if len(words) == 1 and words[0].isdecimal():  # a bare number, unlike "10/10", may be anything
            return not least_share
        if self.known_share(words) >= least_share:
            return True
        rows = self.vocabulary.ids(spelled := list(filter(str.isalpha, words)))
        has_common = any(UNKNOWN < row < _COMMON_ROWS for word, row in zip(spelled, rows, strict=True) if len(word) > 2)
        return has_common and rows.count(UNKNOWN) == 1

    def known_share(self, words: Sequence[str]) -> float:
        """The share of letters that lie in known words; of numbers and emoji where there are no letters.

        Letters count, not words, because short words such as "die" and "en" belong to many languages.
        """
        judged = list(filter(str.isalpha, words)) or list(filter(is_word, words))
        if self.pieces:
            unknown = [word for word in judged if self.pieces.settings.unknown in self.pieces.of_word(word)]
        else:
            rows = self.vocabulary.ids(judged)
            unknown = [word for word, row in zip(judged, rows, strict=True) if row in (UNKNOWN, NUMBER)]
        return 1 - len("".join(unknown)) / len("".join(judged)) if judged else 0.0

"""A review as the multilingual encoder reads it: pieces, and the units of text to which their outputs belong."""

import re
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from plaudit.text.markup import FILLER, mask_markup
from plaudit.text.tokens import Tokens

WINDOW = 96  # pieces, with the one that opens a window and the one that closes it
_OPEN, _CLOSE, _UNKNOWN = "<s>", "</s>", "<unk>"
_UNSENDABLE = re.compile(f"[{FILLER}\ud800-\udfff<]")  # "<" could spell one of the three above
_LONG_WORD = re.compile(r"[^\W\d_]{4,}")


class Units(Tokens):
    """A unit is a word or, in a script without spaces, the characters of one piece.

    `unit` has each piece's unit, and `firsts` each unit's first token in `tokens`.
    """

    def __init__(self, tokens: Tokens, ids: list[int], starts: list[int]) -> None:
        self.text, self.tokens, self.ids = tokens.text, tokens, np.array(ids, np.int64)
        token = np.searchsorted([end for _, end in tokens.spans], starts, side="right").clip(max=len(tokens.words) - 1)
        self.firsts, self.unit = np.unique(np.maximum.accumulate(token), return_inverse=True)
        self._ranges = list(zip(self.firsts.tolist(), [*self.firsts[1:].tolist(), len(tokens.words)], strict=False))
        self.words = ["".join(tokens.words[first:end]) for first, end in self._ranges]

    def span(self, first: int, end: int) -> tuple[int, int]:
        return self.spans[first][0], self.spans[end - 1][1]

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        return [self.tokens.span(first, end) for first, end in self._ranges]

    @cached_property
    def sentence_starts(self) -> list[int]:
        return sorted(set(np.searchsorted(self.firsts, self.tokens.sentence_starts).tolist()) - {len(self.words)})

    def windows(self) -> list[slice]:
        """Runs of pieces that each fit a window, cut where a sentence starts if one does in the latter half."""
        room, start, found = WINDOW - 2, 0, []
        cuts = np.searchsorted(self.unit, self.sentence_starts)
        while len(self.ids) - start > room:
            last = int(cuts[np.searchsorted(cuts, start + room, side="right") - 1])
            found.append(slice(start, start := last if last > start + room // 2 else start + room))
        return [*found, slice(start, len(self.ids))]

    def means(self, values: np.ndarray) -> np.ndarray:
        """From (piece, column) to (unit, column)."""
        counts = np.bincount(self.unit)
        means: np.ndarray = np.add.reduceat(values, counts.cumsum() - counts) / counts[:, None]
        return means


class Cutter:
    def __init__(self, tokenizer: Path) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        ids: list[Any] = [self._tokenizer.token_to_id(piece) for piece in (_OPEN, _CLOSE, _UNKNOWN)]
        self._open, self._close, self.unknown = map(int, ids)

    def units(self, tokens: Tokens) -> Units:
        """`tokens` must have a word."""
        cut = self._tokenizer.encode(_LONG_WORD.sub(_calm, _sendable(tokens.text)), add_special_tokens=False)
        return Units(tokens, cut.ids or [self.unknown], [start for start, _ in cut.offsets] or [0])

    def framed(self, ids: np.ndarray) -> tuple[int, ...]:
        return self._open, *ids.tolist(), self._close

    def statement(self, text: str, most: int) -> tuple[int, ...]:
        """At most `most` pieces, framed."""
        ids = self._tokenizer.encode(_sendable(text[: 20 * most]).casefold(), add_special_tokens=False).ids
        return self._open, *ids[: most - 2], self._close


def _sendable(text: str) -> str:
    """Of the same length, so that offsets fit."""
    return _UNSENDABLE.sub(" ", mask_markup(text)).replace("’", "'")


def _calm(word: re.Match[str]) -> str:
    """The tokenizer cuts a shouted word into scraps."""
    lower = word[0].lower()
    return lower if word[0].isupper() and len(lower) == len(word[0]) else word[0]

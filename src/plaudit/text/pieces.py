"""A pretrained encoder's subword pieces, cut from our words so that offsets and heads stay the same."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

_MOST_PIECES_A_WORD = 12
_UNSPACED = frozenset(".,!?;:)")


class PieceSettings(BaseModel):
    """The pieces that the encoder expects round a window and as padding, and the pieces between them."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    before: list[int]
    after: list[int]
    pad: int
    unknown: int
    window: int = Field(ge=8)


class Pieces:
    def __init__(self, tokenizer_json: str, settings: PieceSettings) -> None:
        from tokenizers import Tokenizer

        self.tokenizer_json = tokenizer_json
        self.settings = settings
        self._tokenizer = Tokenizer.from_str(tokenizer_json)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self.of_word = lru_cache(maxsize=100_000)(self._cut)

    def _cut(self, word: str) -> list[int]:
        # Byte-level tokenizers mark a word by the space before it.
        spaced = word if word in _UNSPACED else " " + word[:100]
        ids = self._tokenizer.encode(spaced, add_special_tokens=False).ids
        return ids[:_MOST_PIECES_A_WORD] or [self.settings.unknown]

    def of_words(self, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """All the pieces, and the position among them of each word's first."""
        cut = list(map(self.of_word, words))
        counts = np.fromiter(map(len, cut), np.int32, len(cut))
        return np.fromiter(chain.from_iterable(cut), np.int32), counts.cumsum(dtype=np.int32) - counts

    def batch(self, texts: Sequence[tuple[np.ndarray, np.ndarray]], longest: int) -> dict[str, np.ndarray]:
        """Lay texts out as overlapping windows. `word_pieces` (text, word) indexes the flattened windows."""
        settings = self.settings
        margin = settings.window // 8
        windows: list[np.ndarray] = []
        places = np.zeros((2, len(texts), longest), np.int64)
        for row, (pieces, firsts) in enumerate(texts):
            count = 1 if len(pieces) <= settings.window else -(-len(pieces) // (settings.window - 2 * margin))
            stride = -(-len(pieces) // count)
            starts = np.maximum(np.arange(count) * stride - margin, 0)
            # Each word is read from the window in which it has a margin of context on both sides.
            home = firsts // stride
            places[:, row, : len(firsts)] = len(windows) + home, firsts - starts[home] + len(settings.before)
            for number, start in enumerate(starts, 1):
                windows.append(
                    np.concatenate([settings.before, pieces[start : number * stride + margin], settings.after])
                )
        lengths = np.array([len(window) for window in windows])
        is_piece = np.arange(lengths.max()) < lengths[:, None]
        piece_ids = np.full(is_piece.shape, settings.pad, np.int64)
        piece_ids[is_piece] = np.concatenate(windows)
        return {"piece_ids": piece_ids, "is_piece": is_piece, "word_pieces": places[0] * lengths.max() + places[1]}

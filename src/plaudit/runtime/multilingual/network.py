"""Runs the multilingual graphs: pieces in, a row of numbers for each piece out."""

import os
import threading
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from plaudit.errors import needs_extra
from plaudit.runtime.graphs import OnnxGraphs
from plaudit.runtime.multilingual import folder
from plaudit.runtime.multilingual.download import pretrained_files
from plaudit.runtime.multilingual.pretrained import PieceTable, quantised, trunk_weights
from plaudit.text.units import Cutter

_PIECES_A_BATCH = 512


class MultilingualNetwork:
    """The files are found and checked at once. They are opened by the first text that needs them."""

    def __init__(self, encoder_folder: str | os.PathLike[str] | None = None) -> None:
        with needs_extra("multilingual"):
            import safetensors  # noqa: F401

        self.manifest = folder.read_multilingual(folder.HOME)
        self.files = pretrained_files(self.manifest.pretrained, encoder_folder)
        self._weights = self.files[folder.PRETRAINED_WEIGHTS]
        self._table = PieceTable(self._weights)
        self._graphs = OnnxGraphs(folder.HOME, {"trunk": self._trunk_weights})
        self._opening = threading.Lock()

    @property
    def cutter(self) -> Cutter:
        with self._opening:  # a second copy, made by another thread, would cost 270 MB
            return self._cutter

    @cached_property
    def _cutter(self) -> Cutter:
        return Cutter(self.files[folder.PRETRAINED_TOKENIZER])

    def _trunk_weights(self) -> dict[str, np.ndarray]:
        return quantised(trunk_weights(self._weights, self.manifest.frozen_layers))

    def run(self, top: str, texts: Sequence[tuple[int, ...]]) -> list[np.ndarray]:
        """Each text's (piece, column) outputs, which depend on it alone: a batch holds texts of one length."""
        by_length = defaultdict(list)
        for pieces in dict.fromkeys(texts):
            by_length[len(pieces)].append(pieces)
        outputs: dict[tuple[int, ...], np.ndarray] = {}
        for length, alike in by_length.items():
            for first in range(0, len(alike), _PIECES_A_BATCH // length):
                batch = alike[first : first + _PIECES_A_BATCH // length]
                places = np.arange(length, dtype=np.int64)
                (states,) = self._graphs.run("trunk", states=self._table.rows(np.array(batch)), places=places)
                outputs.update(zip(batch, self._graphs.run(top, states=states)[0], strict=True))
        return [outputs[pieces] for pieces in texts]

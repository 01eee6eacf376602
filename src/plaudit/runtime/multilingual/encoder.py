"""Statements of any language as vectors in the English encoder's space."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from plaudit.errors import ModelError
from plaudit.runtime.encoder import StatementEncoder, unit
from plaudit.runtime.english import is_english
from plaudit.runtime.folder import EMBED_WEIGHTS, Folder
from plaudit.runtime.multilingual.network import MultilingualNetwork
from plaudit.text.statement_pieces import MOST_PIECES

_TEXTS_A_JOB = 128


class MultilingualEncoder(StatementEncoder):
    """English stays on the English encoder, from which the other was distilled."""

    def __init__(self, english: Folder, network: MultilingualNetwork, threads: int = 1) -> None:
        if english.manifest.files[EMBED_WEIGHTS] != network.manifest.statement_encoder:
            raise ModelError(
                f"{english.path} has a statement encoder whose vectors the multilingual model's do not match. "
                "Leave out --multilingual, or that --model."
            )
        super().__init__(english.path, threads)
        self._network = network

    def is_english(self, text: str) -> bool:
        return is_english(text)

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        stays = np.array(list(map(is_english, texts)), bool)
        english = super().embed([text for text, own in zip(texts, stays, strict=True) if own])
        vectors = np.empty((len(texts), english.shape[1]), np.float32)
        vectors[stays] = english
        pieces = {
            row: self._network.cutter.statement(texts[row], MOST_PIECES) for row in np.flatnonzero(~stays).tolist()
        }
        by_length = sorted(pieces, key=lambda row: len(pieces[row]))

        def fill(first: int) -> None:
            rows = by_length[first : first + _TEXTS_A_JOB]
            outputs = self._network.run("embed", [pieces[row] for row in rows])
            vectors[rows] = unit(np.array([by_piece.mean(axis=0) for by_piece in outputs]))

        with ThreadPoolExecutor(self._threads) as pool:
            list(pool.map(fill, range(0, len(by_length), _TEXTS_A_JOB)))
        return vectors

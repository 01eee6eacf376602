"""Statements as vectors, such that those of one issue lie together, and a bank of names for issues."""

import json
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path

import numpy as np

from plaudit.runtime.folder import (
    BUNDLED,
    EMBED_GRAPH,
    EMBED_TOKENIZER,
    ISSUE_NAME_VECTORS,
    ISSUE_NAMES,
    Folder,
    StatementManifest,
    open_folder,
)
from plaudit.runtime.graphs import OnnxGraphs
from plaudit.text.statement_pieces import StatementPieces

_PIECES_A_BATCH = 512


class StatementEncoder:
    """A text's vector depends on that text alone: batches hold one length, and each piece is quantised by itself."""

    def __init__(self, folder: Path, threads: int = 1) -> None:
        self._folder, self._threads = folder, threads
        self._graphs = OnnxGraphs(folder)
        self._pieces = StatementPieces((folder / EMBED_TOKENIZER).read_text("utf-8"))

    @cached_property
    def names(self) -> list[str]:
        """Names that issues often have."""
        names: list[str] = json.loads((self._folder / ISSUE_NAMES).read_bytes())
        return names

    @property
    def name_vectors(self) -> np.ndarray:
        """(name, width) unit vectors."""
        return self._bank[1:]

    @property
    def verdict(self) -> np.ndarray:
        """Where words lie that name nothing to fix, such as "never again"."""
        vector: np.ndarray = self._bank[0]
        return vector

    @cached_property
    def _bank(self) -> np.ndarray:
        return unit(np.load(self._folder / ISSUE_NAME_VECTORS).astype(np.float32))

    def is_english(self, text: str) -> bool:
        """Whether a text is in the language of `names`. It is, to an encoder of one language."""
        return True

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """(text, width) unit vectors. Texts with the same pieces are run once."""
        rows_of: defaultdict[tuple[int, ...], list[int]] = defaultdict(list)
        for row, text in enumerate(texts):
            rows_of[self._pieces.of(text)].append(row)
        by_length = defaultdict(list)
        for pieces in rows_of:
            by_length[len(pieces)].append(pieces)
        batches = [
            alike[at : at + _PIECES_A_BATCH // length]
            for length, alike in by_length.items()
            for at in range(0, len(alike), _PIECES_A_BATCH // length)
        ]
        vectors = np.empty((len(texts), self._width), np.float32)

        def fill(batch: list[tuple[int, ...]]) -> None:
            for pieces, vector in zip(batch, self._run(batch), strict=True):
                vectors[rows_of[pieces]] = vector

        with ThreadPoolExecutor(self._threads) as pool:
            list(pool.map(fill, batches))
        return vectors

    @cached_property
    def _width(self) -> int:
        return self._run([self._pieces.of("")]).shape[1]

    def _run(self, batch: Sequence[tuple[int, ...]]) -> np.ndarray:
        ids = np.array(batch, np.int64)
        return unit(
            self._graphs.run(Path(EMBED_GRAPH).stem, ids=ids, places=np.arange(ids.shape[1], dtype=np.int64))[0]
        )


def open_encoder(folders: Sequence[Folder], threads: int = 1) -> StatementEncoder:
    return StatementEncoder(encoder_folder(folders).path, threads)


def encoder_folder(folders: Sequence[Folder]) -> Folder:
    """The statements model among `folders`, or the bundled one if that has no encoder."""
    own = (folder for folder in folders if isinstance(folder.manifest, StatementManifest) and folder.manifest.embeds)
    return next(own, None) or open_folder(BUNDLED / "statements")


def unit(vectors: np.ndarray) -> np.ndarray:
    scaled: np.ndarray = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return scaled

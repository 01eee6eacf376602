"""Statements' vectors, made a step at a time, and kept for the next report on the same saved analysis."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import Any

import numpy as np

from plaudit.runtime.analyzer import core_count
from plaudit.runtime.encoder import StatementEncoder
from plaudit.support.atomic import replacing
from plaudit.support.cache import cache_home

# Fewer vectors than this are made again sooner than they are worth a file.
FEWEST_KEPT = 2000
_MOST_FILES = 3
_STEP = 500


class SteppedEncoder:
    """Stands for `encoder`. `saved` names the saved analyses that the texts come from, if they do."""

    def __init__(self, encoder: StatementEncoder, progress: Callable[[int, int], None], saved: Sequence[Path]) -> None:
        self._encoder, self._progress = encoder, progress
        self._saved = () if getattr(encoder, "keeps_vectors", False) else saved

    def __getattr__(self, name: str) -> Any:
        return getattr(self._encoder, name)

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        if len(texts) <= _STEP:
            return self._encoder.embed(texts)
        # Another encoder gives another vector for the same words, and so has a file of its own.
        probe = self._encoder.embed(["probe", "esto es una prueba"])
        table = np.zeros(len(texts), [("key", np.uint64), ("vector", np.float32, probe.shape[1])])
        table["key"] = [int.from_bytes(_hash(text.encode(errors="replace"))) for text in texts]
        path = self._path(probe)
        kept = _load(path, table) if path else table[:0]
        _, here, there = np.intersect1d(table["key"], kept["key"], return_indices=True)
        table["vector"][here] = kept["vector"][there]
        missing = sorted(np.setdiff1d(np.arange(len(texts)), here).tolist(), key=lambda row: len(texts[row]))
        for done in range(0, len(missing), _STEP * core_count()):
            self._progress(done, len(missing))
            rows = missing[done : done + _STEP * core_count()]
            table["vector"][rows] = self._encoder.embed([texts[row] for row in rows])
        if missing:
            self._progress(len(missing), len(missing))
        if path and len(missing) >= FEWEST_KEPT:
            _save(path, np.concatenate([np.delete(kept, there), table]))
        return np.ascontiguousarray(table["vector"])

    def _path(self, probe: np.ndarray) -> Path | None:
        name = _hash(repr([(str(path), path.stat().st_mtime_ns) for path in self._saved]).encode() + probe.tobytes())
        return cache_home() / "vectors" / f"{name.hex()}.npy" if self._saved else None


def _hash(content: bytes) -> bytes:
    return blake2b(content, digest_size=8).digest()


def _load(path: Path, like: np.ndarray) -> np.ndarray:
    """A file that is missing or damaged only costs the time that it would have saved."""
    with suppress(OSError, ValueError, EOFError):
        return np.load(path)
    return like[:0]


def _save(path: Path, table: np.ndarray) -> None:
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with replacing(path) as draft:
            np.save(draft, table)
        for old in sorted(path.parent.glob("*.npy"), key=lambda file: file.stat().st_mtime)[:-_MOST_FILES]:
            old.unlink()

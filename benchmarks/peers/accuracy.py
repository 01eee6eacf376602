"""Macro-F1, with each peer given its best correction for the labels' imbalance."""

import zlib
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.peers.systems import STARS, SYSTEMS
from plaudit.evaluation.metrics import confusion_matrix, macro_f1

POWERS = np.linspace(-1, 1, 21)


def f1_of(probs: np.ndarray, rows: list[dict[str, Any]]) -> float:
    answers = np.where(probs.any(axis=1), probs.argmax(axis=1), len(STARS))
    return 100 * macro_f1(confusion_matrix(_truth(rows), answers, len(STARS)))


def corrected_f1(probs: np.ndarray, rows: list[dict[str, Any]]) -> float:
    """The power of the prior is chosen on the scored rows themselves, which favours the peer."""
    prior = np.bincount(_truth(rows)) / len(rows)
    return max(f1_of(probs * prior**power, rows) for power in POWERS)


def accuracy_of(name: str, rows: list[dict[str, Any]], work: Path) -> dict[str, float]:
    texts = [row["text"] for row in rows]
    if name.startswith("Plaudit"):
        return {"macro_f1": f1_of(SYSTEMS[name](work)(texts), rows)}
    kept = work / f"{name} {zlib.crc32(repr(texts).encode()):08x}.npy"
    if not kept.exists():
        np.save(kept, SYSTEMS[name](work)(texts))
    probs = np.load(kept)
    return {"macro_f1": corrected_f1(probs, rows), "uncorrected_f1": f1_of(probs, rows)}


def _truth(rows: list[dict[str, Any]]) -> np.ndarray:
    return np.array([STARS.index(row["rating"]) for row in rows])

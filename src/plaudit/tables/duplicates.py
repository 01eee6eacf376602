"""Which rows are one review: copies of it, and the versions that an edit has replaced."""

from array import array
from collections import Counter
from hashlib import blake2b
from math import nan
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plaudit.support.wording import counted
from plaudit.tables.rows import Row

Indices = NDArray[np.int64]


class Originals(NamedTuple):
    """`original` gives, for each row in the order added, the row that counts for it. It may be a later one."""

    original: Indices
    edits: int

    def notes(self) -> list[str]:
        edited = f"{counted(self.edits, 'review')} edited: an id came back with a later date and new text."
        return [f"{edited} The latest text counts, and the earlier is among the duplicates."] if self.edits else []


class Duplicates:
    """Keeps a few numbers for each row, and none of its text."""

    def __init__(self) -> None:
        self._keys, self._seconds = array("q"), array("d")
        self._restarts: Counter[str] = Counter()

    def add(self, row: Row) -> None:
        identity: Any = row.review_id
        copy: Any = (identity, row.text)
        is_firm = bool(identity) and not (identity.isdigit() and len(identity) <= 6)
        if not is_firm:
            # A short id may only number the rows, and then starts again with each export.
            self._restarts[row.file] += identity in ("0", "1")
            identity = identity and (identity, row.file, self._restarts[row.file], row.writer, row.product)
            is_firm = bool(row.writer and row.moment)
            copy = (row.text, row.title, row.rating, (row.writer, row.moment) if is_firm else row.date)
        numbered = (row.review_id, row.text) if row.review_id else None
        self._keys.extend(map(_digest, (numbered, copy, None if is_firm else (row.product,), identity, (row.text,))))
        self._seconds.append(row.moment.timestamp() if row.moment else nan)

    def resolve(self) -> Originals:
        numbered, copy, product, identity, text = np.asarray(self._keys, np.int64).reshape(-1, 5).T
        seconds, every = np.asarray(self._seconds), np.arange(len(text))
        original = np.where(numbered != 0, _latest(seconds, numbered), every)

        # Two buyers of one product may both write "Good" on one day. So with no id or writer to go by, rows are
        # copies only across products, and a product's second such row pairs with another product's second.
        kept = np.flatnonzero(original == every)
        order = kept[np.lexsort((copy[kept], product[kept]))]
        repeat = np.zeros(len(text), np.int64)
        repeat[order] = (np.arange(len(order)) - _run_starts(copy[order], product[order])) * (product[order] != 0)
        original = np.where(original == every, _latest(seconds, copy, repeat, original == every), every)[original]

        latest = _latest(seconds, identity)
        is_replaced = (identity != 0) & (original == every) & (seconds < seconds[latest]) & (text != text[latest])
        if is_replaced.sum() > len(np.unique(identity)):  # such ids are of something else, as of the product
            is_replaced[:] = False
        return Originals(_followed(np.where(is_replaced, latest, original)), len(np.unique(latest[is_replaced])))


def _digest(key: Any) -> int:
    """0 stands for no key."""
    return int.from_bytes(blake2b(repr(key).encode(), digest_size=8).digest(), signed=True) if key else 0


def _latest(seconds: np.ndarray, *keys: np.ndarray) -> Indices:
    """For each row, the latest row with the same keys; of those equally late, the first."""
    order = np.lexsort((-seconds, *keys))
    latest = np.empty(len(order), np.int64)
    latest[order] = order[_run_starts(*(key[order] for key in keys))]
    return latest


def _run_starts(*sorted_keys: np.ndarray) -> Indices:
    starts = np.zeros(len(sorted_keys[0]), np.int64)
    changes = np.flatnonzero(np.any([key[1:] != key[:-1] for key in sorted_keys], axis=0)) + 1
    starts[changes] = changes
    return np.maximum.accumulate(starts)


def _followed(pointers: Indices) -> Indices:
    """A copy of a replaced version counts as that version's replacement."""
    while ((further := pointers[pointers]) != pointers).any():
        pointers = further
    return pointers

"""From an export's rows to its distinct, analyzed reviews."""

from array import array
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from hashlib import blake2b
from math import nan
from typing import Any, NamedTuple, Protocol

import numpy as np

from plaudit.report.grouping.discovery import Usage
from plaudit.report.grouping.screening import clear_opinions
from plaudit.report.privacy import hide_contacts, safe_name
from plaudit.report.reviews import NO_PRODUCT, Indices, Opinion, Reviews, first_copies
from plaudit.report.spool import Spool, open_spool
from plaudit.results import Rating, Result
from plaudit.tables.rows import Row

Progress = Callable[[str, int, int], None]

CHUNK = 1000
NAMED_ROWS = 50
_EPOCH = date(1970, 1, 1).toordinal()
_NO_DAY = np.iinfo(np.int64).min


class Analyzes(Protocol):
    def analyze(self, texts: Any, tasks: Any = None) -> list[Result]: ...


class _Reading(NamedTuple):
    """What a report needs of a result."""

    status: str
    predicted: float = nan
    opinions: tuple[tuple[Any, ...], ...] = ()


@dataclass(frozen=True)
class Collected:
    """`left_out` names the first rows of each reason in `skipped`. `redone` counts saved results that lack aspects."""

    reviews: Reviews
    usage: Usage
    total: int
    duplicates: int
    redone: int
    skipped: dict[str, int]
    left_out: dict[str, list[dict[str, Any]]]
    files: list[str]
    file: Indices
    row: Indices
    spool: Spool

    def read(self, review: int) -> tuple[str, list[Opinion]]:
        """A review's text, with contact details hidden, and its opinions."""
        text, opinions = self.spool[review]
        return text, [Opinion(*opinion) for opinion in opinions]

    def origin(self, review: int) -> dict[str, Any]:
        return {"file": self.files[self.file[review]], "row": int(self.row[review])}


class _Rows:
    """Every row's numbers, with its text and any saved result in `spool`."""

    def __init__(self, spool: Spool) -> None:
        self.spool, self.redone = spool, 0
        self.files: dict[str, int] = {}
        self.products: dict[str, int] = {}
        self.file, self.row, self.product = array("i"), array("q"), array("i")
        self.stars, self.day = array("f"), array("q")
        self.identity, self.has_id, self.is_usable = array("Q"), array("b"), array("b")

    def add(self, row: Row) -> None:
        reading = _saved_reading(row)
        self.redone += reading is None and row.result is not None
        is_usable = reading is None or reading.status == "ok"
        self.spool.append((row.text if is_usable else "", reading and tuple(reading)))
        self.file.append(self.files.setdefault(row.file, len(self.files)))
        self.row.append(row.row)
        self.product.append(self.products.setdefault(row.product, len(self.products)) if row.product else NO_PRODUCT)
        self.stars.append(nan if row.stars is None else row.stars)
        self.day.append(row.date.toordinal() - _EPOCH if row.date else _NO_DAY)
        self.identity.append(_identity(row) if is_usable else 0)
        self.has_id.append(bool(row.review_id))
        self.is_usable.append(is_usable)

    def originals(self) -> Indices:
        """For each row, the first row that is the same review."""
        original = np.arange(len(self.row))
        usable = np.flatnonzero(self.is_usable)
        identity, has_id, product = (
            np.asarray(values)[usable] for values in (self.identity, self.has_id, self.product)
        )
        original[usable] = usable[first_copies(identity, has_id.astype(bool), product)]
        return original


def collect(
    rows: Iterable[Row], total: int, load_analyzer: Callable[[], Analyzes], spool: Spool, progress: Progress
) -> Collected:
    """Read all rows before analyzing any, so that a fault shows at once and a repeated review is analyzed once."""
    with open_spool() as unanalyzed:
        table = _Rows(unanalyzed)
        for done, row in enumerate(rows):
            if done % CHUNK == 0:
                progress("Reading", done, total)
            table.add(row)
        progress("Reading", total, total)
        original = table.originals()
        names = [safe_name(name) for name in table.products]
        usage, predicted = Usage(), array("f")
        statuses = {"ok": 0}
        status = np.zeros(len(original), np.int16)
        distinct = np.flatnonzero(original == np.arange(len(original)))
        for index, text, reading in _analyze(unanalyzed, distinct, load_analyzer, progress):
            status[index] = statuses.setdefault(reading.status, len(statuses))
            if reading.status == "ok":
                text, product = hide_contacts(text), table.product[index]
                spool.append((text, reading.opinions))
                predicted.append(reading.predicted)
                opinions = [Opinion(*opinion) for opinion in reading.opinions]
                usage.add(text, opinions, None if product == NO_PRODUCT else names[product])

    status = status[original]
    kept = distinct[status[distinct] == 0]
    files = [safe_name(name) for name in table.files]
    left_out = {reason: np.flatnonzero(status == code) for reason, code in statuses.items() if code}
    return Collected(
        reviews=_reviews(table, kept, np.where(status == 0, original, -1), np.asarray(predicted), names),
        usage=usage,
        total=len(original),
        duplicates=int((status == 0).sum()) - len(kept),
        redone=table.redone,
        skipped={reason: len(indices) for reason, indices in sorted(left_out.items(), key=lambda item: -len(item[1]))},
        left_out={
            reason: [{"file": files[table.file[index]], "row": table.row[index]} for index in indices[:NAMED_ROWS]]
            for reason, indices in left_out.items()
        },
        files=files,
        file=np.asarray(table.file)[kept],
        row=np.asarray(table.row)[kept],
        spool=spool,
    )


def _analyze(
    spool: Spool, indices: Indices, load_analyzer: Callable[[], Analyzes], progress: Progress
) -> Iterator[tuple[int, str, _Reading]]:
    for done in range(0, len(indices), CHUNK):
        progress("Analyzing", done, len(indices))
        chunk = {index: spool[index] for index in indices[done : done + CHUNK].tolist()}
        texts = [text for text, saved in chunk.values() if saved is None]
        results = iter(load_analyzer().analyze(texts, tasks=["rating", "aspects"]) if texts else ())
        for index, (text, saved) in chunk.items():
            yield index, text, _Reading(*saved) if saved else _reading(next(results))
    progress("Analyzing", len(indices), len(indices))


def _reviews(table: _Rows, kept: Indices, original: Indices, predicted: np.ndarray, names: list[str]) -> Reviews:
    """`original` is each row's first copy, or -1 for a row that was left out. Products come largest first."""
    product = np.asarray(table.product)
    shown = (original >= 0) & (product != NO_PRODUCT)
    stride = max(len(kept), 1)
    pairs = np.unique(product[shown].astype(np.int64) * stride + np.searchsorted(kept, original[shown]))
    listed = np.split(pairs % stride, np.searchsorted(pairs // stride, np.arange(1, len(names))))[: len(names)]
    order = sorted((p for p in range(len(names)) if len(listed[p])), key=lambda p: (-len(listed[p]), names[p]))
    renumbered = np.full(len(names) + 1, NO_PRODUCT, np.int32)
    renumbered[order] = np.arange(len(order))
    return Reviews(
        stars=np.asarray(table.stars)[kept].astype(float),
        predicted=predicted.astype(float),
        day=np.asarray(table.day)[kept].view("datetime64[D]"),
        product=renumbered[product[kept]],
        product_names=[names[p] for p in order],
        listed=[listed[p] for p in order],
    )


def _identity(row: Row) -> int:
    key: tuple[Any, ...]
    if not row.review_id:
        key = (row.text, row.title, row.rating, row.date)
    elif row.review_id.isdigit() and len(row.review_id) <= 6:
        # Exports that number their rows from 1 give different reviews the same id.
        key = (row.review_id, row.text)
    else:
        key = (row.review_id,)
    return int.from_bytes(blake2b(repr(key).encode(), digest_size=8).digest())


def _saved_reading(row: Row) -> _Reading | None:
    """None where the models have yet to read the row."""
    if row.malformed:
        return _Reading("malformed")
    if (result := row.result) and (result.status != "ok" or result.aspects is not None or "aspects" in result.skipped):
        return _reading(result)
    return None if row.text and row.text.strip() else _Reading("empty")


def _reading(result: Result) -> _Reading:
    if result.aspects is None:
        return _Reading(result.skipped.get("aspects", "unreadable") if result.status == "ok" else result.status)
    opinions = clear_opinions(result.text or "", result.aspects)
    return _Reading("ok", _predicted_stars(result.rating), tuple(map(tuple, opinions)))


def _predicted_stars(rating: Rating | None) -> float:
    if rating is None or rating.expected is None:
        return nan
    labels = [float(label) for label in rating.probabilities]
    lowest, highest = min(labels), max(labels)
    if lowest >= 1 and highest == 5:
        return rating.expected
    return 1 + 4 * (rating.expected - lowest) / (highest - lowest) if highest > lowest else nan

"""From an export's rows to its distinct, analyzed reviews."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from math import nan
from typing import Any

import numpy as np

from plaudit.report.privacy import safe_name
from plaudit.report.reading.contents import Read, Unread, read_rows, says_something
from plaudit.report.reading.models import TASKS, Models, Reading, reading_of, status_of
from plaudit.report.reading.origins import Counts, Languages, Origin, Rows
from plaudit.report.reading.slices import Selection, Sides, version_key
from plaudit.report.reading.spool import Spool
from plaudit.report.reviews import UNKNOWN, Content, Flags, Indices, Opinion, Reviews, Statements, Stretch
from plaudit.runtime.analyzer import core_count
from plaudit.support.wording import counted
from plaudit.tables.duplicates import Duplicates
from plaudit.tables.reader import Tables
from plaudit.tables.rows import Row

Progress = Callable[[str, int, int], None]

NAMED_ROWS = 50
# Rows are sorted by length within a chunk, which spares the models padding, and then go to them a step at a time.
_CHUNK = 2000
STEP = 100
_EPOCH = date(1970, 1, 1).toordinal()
_NO_DAY = np.iinfo(np.int64).min


@dataclass(frozen=True)
class Collected:
    """`left_out` names the first rows of each reason for skipping. `untagged` counts reviews read for opinions only."""

    reviews: Reviews
    statements: Statements
    sides: Sides | None
    counts: Counts
    languages: Languages
    untagged: int
    multilingual: bool
    left_out: dict[str, list[Origin]]
    notes: list[str]
    files: list[str]
    file: Indices
    row: Indices
    spool: Spool

    def read(self, review: int) -> Content:
        text, title, statements, opinions, *rest = self.spool[review]
        return Content(text, title, list(map(Stretch._make, statements)), list(map(Opinion._make, opinions)), *rest)

    def rows(self, reviews: Indices) -> Rows:
        return Rows(reviews, self.files, self.file, self.row)


class _Rows:
    """Every row's numbers, with its words and any saved result in `spool`."""

    def __init__(self) -> None:
        self.spool, self._duplicates = Spool(), Duplicates()
        self.files: dict[str, int] = {}
        self.products: dict[str, int] = {}
        self.versions: dict[str, int] = {}
        self.file, self.row, self.product, self.version = array("i"), array("q"), array("i"), array("i")
        self.stars, self._day, self._text_hash, self._is_usable = array("f"), array("q"), array("q"), array("b")
        self.unsaved: Counter[str] = Counter()

    def add(self, row: Row, *, multilingual: bool) -> None:
        if multilingual and row.result and row.result.status == "unreadable":
            row.result = None  # it may have been analyzed without
        text, title, reading = _words_of(row)
        if row.result and reading:
            self.unsaved.update(task for task in ("aspects", "statements") if task not in reading)
        if is_usable := status_of(reading) == "ok":
            self._duplicates.add(row)
        else:
            text = title = ""
        stars = nan if row.stars is None else float(row.stars)
        # Where the file is no sheet, this is the row that it would have in one, below a header.
        place = row.sheet and safe_name(row.sheet), row.sheet_row or row.row + 2
        self.spool.append((text, title, stars, row.review_id, row.country, *place, reading))
        self.file.append(self.files.setdefault(row.file, len(self.files)))
        self.row.append(row.row)
        self.product.append(self.products.setdefault(row.product, len(self.products)) if row.product else UNKNOWN)
        self.version.append(self.versions.setdefault(row.version, len(self.versions)) if row.version else UNKNOWN)
        self.stars.append(stars)
        self._day.append(row.date.toordinal() - _EPOCH if row.date else _NO_DAY)
        self._text_hash.append(hash(text))
        self._is_usable.append(is_usable)

    @property
    def days(self) -> np.ndarray:
        return np.asarray(self._day).view("datetime64[D]")

    def originals(self, is_chosen: Flags) -> tuple[Indices, list[str]]:
        """For each chosen row, the chosen row that counts for it; negative for the others. Also notes on edits.

        A review is in a slice if its latest text is, under any product.
        """
        every = np.arange(len(self.row))
        original, usable, found = every.copy(), np.flatnonzero(self._is_usable), self._duplicates.resolve()
        original[usable] = usable[found.original]
        hashes = np.asarray(self._text_hash)
        stand_ins = np.flatnonzero(is_chosen & (hashes == hashes[original]))[::-1]
        counting = np.full(len(every), -1)
        counting[original[stand_ins]] = stand_ins
        counting[is_chosen & (original == every)] = every[is_chosen & (original == every)]
        return np.where(is_chosen, counting[original], -1), found.notes()


def _words_of(row: Row) -> tuple[str, str, Reading]:
    """A review that is all title is read as if that were its text."""
    if row.malformed:
        return "", "", dict.fromkeys(TASKS, "malformed")
    if row.text and row.text.strip():
        return row.text, row.title or "", reading_of(row.result) if row.result else {}
    if row.result and row.result.status not in ("ok", "empty"):
        return "", "", reading_of(row.result)
    return (row.title or "", "", {}) if says_something(row.title) else ("", "", dict.fromkeys(TASKS, "empty"))


def collect(tables: Tables, selection: Selection, models: Models, progress: Progress) -> Collected:
    """Read all rows before analyzing any, so that a fault shows at once and a repeated review is analyzed once."""
    table = _Rows()
    selection.open(tables)
    for done, row in enumerate(tables):
        if done % STEP == 0:
            progress("Reading", done, tables.row_count)
        table.add(row, multilingual=models.multilingual)
        selection.add(row)
    progress("Reading", tables.row_count, tables.row_count)
    original, notes = table.originals(selection.chosen(table.days))
    # Checked now, so that a mistyped value is refused before the models run.
    selection.sides(original)

    distinct = np.flatnonzero(original == np.arange(len(original)))
    kept = _Kept()
    statuses = {"ok": 0}
    languages: defaultdict[str, Counter[str]] = defaultdict(Counter)
    status = np.zeros(len(original), np.int16)
    for index, read in _analyze(table, distinct, models, progress):
        status[index] = statuses.setdefault(read.status, len(statuses))
        if read.content.language:
            languages[read.status][read.content.language] += 1
        if read.status == "ok":
            kept.add(read)

    status = np.where(original >= 0, status[original], -1)
    rows = distinct[status[distinct] == 0]
    review_of_row = np.where(status == 0, np.searchsorted(rows, original), -1)
    files = [safe_name(name) for name in table.files]
    left_out = {reason: np.flatnonzero(status == code) for reason, code in statuses.items() if code}
    left_out = dict(sorted(left_out.items(), key=lambda item: (-len(item[1]), item[0])))
    return Collected(
        reviews=_reviews(table, rows, review_of_row, np.asarray(kept.predicted, float)),
        statements=kept.statements(),
        sides=selection.sides(review_of_row) if len(rows) else None,
        counts=Counts(
            total=len(original),
            analyzed=len(rows),
            duplicates=int((status == 0).sum()) - len(rows),
            filtered=int((status < 0).sum()),
            skipped={reason: len(indices) for reason, indices in left_out.items()},
        ),
        languages=Languages(
            analyzed=dict(languages["ok"].most_common()), unreadable=dict(languages["unreadable"].most_common())
        ),
        untagged=kept.untagged,
        multilingual=models.multilingual,
        left_out={
            reason: [Origin(file=files[table.file[index]], row=table.row[index]) for index in indices[:NAMED_ROWS]]
            for reason, indices in left_out.items()
        },
        notes=notes + [_unsaved_note(task, count) for task, count in table.unsaved.items()],
        files=files,
        file=np.asarray(table.file)[rows],
        row=np.asarray(table.row)[rows],
        spool=kept.spool,
    )


def _unsaved_note(task: str, count: int) -> str:
    return (
        f"The {task} model ran on {counted(count, 'row')} saved without {task}. "
        "To spare that, analyze with --tasks rating,aspects,statements."
    )


class _Kept:
    """The reviews that could be read, in order."""

    def __init__(self) -> None:
        self.spool, self.predicted, self.untagged = Spool(), array("f"), 0
        self._review, self._probability = array("i"), array("f")
        self._kinds: list[str] = []
        self._quotes: list[str] = []

    def add(self, read: Read) -> None:
        content = read.content
        for statement in content.statements:
            self._review.append(len(self.predicted))
            self._probability.append(statement.probability)
            self._kinds.append(statement.kind)
            self._quotes.append(content.quote(statement))
        found: list[Any] = [list(map(tuple, content.statements)), list(map(tuple, content.opinions))]
        self.spool.append((*content[:2], *found, *content[4:]))
        self.predicted.append(read.predicted)
        self.untagged += not read.has_statements

    def statements(self) -> Statements:
        kinds = np.array(self._kinds, str)
        return Statements(np.asarray(self._review), kinds, np.asarray(self._probability), self._quotes)


def _analyze(table: _Rows, indices: Indices, models: Models, progress: Progress) -> Iterator[tuple[int, Read]]:
    rate_all = bool(np.isnan(np.asarray(table.stars)[indices]).all())
    step = STEP * core_count()
    for start in range(0, len(indices), _CHUNK):
        chunk = {index: Unread(*table.spool[index]) for index in indices[start : start + _CHUNK].tolist()}
        by_length = sorted(chunk, key=lambda index: len(chunk[index].text))
        done: dict[int, Read] = {}
        while some := by_length[len(done) : len(done) + step]:
            progress("Analyzing", start + len(done), len(indices))
            done.update(zip(some, read_rows([chunk[index] for index in some], models, rate_all=rate_all), strict=True))
        yield from sorted(done.items())
    progress("Analyzing", len(indices), len(indices))


def _reviews(table: _Rows, rows: Indices, review_of_row: Indices, predicted: np.ndarray) -> Reviews:
    """Products come largest first."""
    names, product = [safe_name(name) for name in table.products], np.asarray(table.product)
    shown = (review_of_row >= 0) & (product != UNKNOWN)
    stride = max(len(rows), 1)
    pairs = np.unique(product[shown].astype(np.int64) * stride + review_of_row[shown])
    listed = np.split(pairs % stride, np.searchsorted(pairs // stride, np.arange(1, len(names))))[: len(names)]
    order = sorted((p for p in range(len(names)) if len(listed[p])), key=lambda p: (-len(listed[p]), names[p]))
    # A review under several products is compared within the largest, whichever row came first.
    first_product = np.full(len(rows), UNKNOWN, np.int32)
    for number in reversed(range(len(order))):
        first_product[listed[order[number]]] = number
    versions = sorted(table.versions, key=version_key)
    version_number = np.full(len(versions) + 1, UNKNOWN, np.int32)
    version_number[[table.versions[version] for version in versions]] = np.arange(len(versions))
    return Reviews(
        stars=np.asarray(table.stars)[rows].astype(float),
        predicted=predicted,
        day=table.days[rows],
        product=first_product,
        product_names=[names[p] for p in order],
        listed=[listed[p] for p in order],
        version=version_number[np.asarray(table.version)[rows]],
        version_names=[safe_name(version) for version in versions],
    )

"""Read exports as they come, a row at a time."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any

from plaudit.errors import DataError
from plaudit.tables import saved
from plaudit.tables.cells import Record
from plaudit.tables.formats.base import Source
from plaudit.tables.formats.file_kinds import open_sources
from plaudit.tables.paths import Paths, locate, path_names
from plaudit.tables.rows import DEFAULT_OPTIONS, ROLES, ReadOptions, Row
from plaudit.tables.schema.layout import Layout
from plaudit.tables.schema.survey import SAMPLE_ROWS, Survey


class Export:
    """One input file. Saved results may hold several exports' rows, each with a layout of its own."""

    def __init__(
        self, path: Path, source: Source, options: ReadOptions, roles: Collection[str], *, text_only: bool = False
    ) -> None:
        self.path, self.source, self.name = path, source, source.name
        self.row_count, self.saved, self._is_nested = 0, saved.is_saved(dict.fromkeys(source.kinds)), False
        surveys = self._survey()
        if not self.saved and not any(survey.kinds for survey in surveys.values()):
            reason = next((row.malformed for row in source.rows() if row.malformed), "it has none")
            remedy = "Check the path in --records" if options.records else "Export it again"
            raise DataError(f"{self.name} has no row that can be read: {reason}. {remedy}.")
        wanted = [role for role in roles if role != "text"] if self.saved else roles
        self.tables = {
            file: Layout(file, found, self._cells(file), options, wanted, captions=source.captions, text_only=text_only)
            for file, found in surveys.items()
        }
        # Saved results that cannot be parsed belong to no export.
        strays = Layout(self.name, Survey({}), (), DEFAULT_OPTIONS, (), captions={})
        self._layouts = self.tables | {self.name: self.tables.get(self.name, strays)}

    def _survey(self) -> dict[str, Survey]:
        source: Any = self.source
        head = list(islice(rows := source.rows(), 100))
        if first := next((row.input for row in head if not row.malformed), None):
            self.saved = saved.is_saved(first)
            self._is_nested = self.saved and saved.RESULT_COLUMN in first
        rows = chain(head, rows)
        if hasattr(source, "row_count"):  # Parquet knows its length, and skips rows and columns without building them
            step = max(1, source.row_count // SAMPLE_ROWS)
            rows = source.rows(columns=saved.origin_columns(source.kinds)) if self.saved else source.rows(step=step)
        surveys = defaultdict(lambda: Survey({}), {} if self.saved else {self.name: Survey(source.kinds)})
        for row in rows:
            self.row_count += 1
            if not row.malformed:
                row = saved.origin_of(row, is_nested=self._is_nested) if self.saved else row
                surveys[row.file].add(row.input)
        self.row_count = getattr(source, "row_count", self.row_count)
        return surveys

    def _cells(self, file: str) -> Iterator[Record]:
        yield from (row.input for row in self._bare_rows() if row.file == file and not row.malformed)

    def _bare_rows(self) -> Iterator[Row]:
        for position, row in enumerate(self.source.rows()):
            row.row = position
            yield saved.restored(row, is_nested=self._is_nested) if self.saved and not row.malformed else row

    def __iter__(self) -> Iterator[Row]:
        for layout in self._layouts.values():
            layout.forget_faults()
        for row in self._bare_rows():
            layout = self._layouts.get(row.file) or self._layouts[self.name]
            if row.malformed or layout.fill(row).malformed:
                layout.count_fault("malformed", row, row.malformed)
            yield row

    def notes(self) -> list[str]:
        about_rows = [note for layout in self._layouts.values() for note in layout.notes()]
        return [f"{self.name}: {note}" for note in self.source.notes] + about_rows


class Tables:
    """Some open files. Iterating yields their rows in order, and may be done again."""

    def __init__(self, exports: list[Export]) -> None:
        self.exports = exports
        self.tables = [table for export in exports for table in export.tables.values()]
        self.row_count = sum(export.row_count for export in exports)
        self.saved = all(export.saved for export in exports)

    def __iter__(self) -> Iterator[Row]:
        for export in self.exports:
            yield from export

    def column_kinds(self) -> dict[str, set[Any]]:
        """Every file's columns, in order, with the Python or Arrow types of their values."""
        kinds: dict[str, set[Any]] = {}
        for table in self.tables:
            for name, found in table.kinds.items():
                kinds.setdefault(name, set()).update(found)
        return kinds

    def notes(self) -> list[str]:
        """What the user should know about the files, and about the rows read so far."""
        return [note for export in self.exports for note in export.notes()]


@contextmanager
def open_tables(
    paths: Paths,
    options: ReadOptions | Mapping[Any, ReadOptions] = DEFAULT_OPTIONS,
    roles: Collection[str] = ROLES,
    *,
    text_only: bool = False,
) -> Iterator[Tables]:
    """Open files, folders of Parquet parts, or "-" for standard input, and guess the columns for `roles`.

    Each file is passed over once here, so a file that cannot be used is refused before any work is done.
    With `text_only`, the other columns are guessed but their cells are not interpreted.
    `options` may be given for each file, by its path.
    """
    names = path_names(paths)
    if not names:
        raise DataError("There is no file to read. Name one, or - for standard input.")
    by_name = {} if isinstance(options, ReadOptions) else {str(path): own for path, own in options.items()}
    with ExitStack() as cleanup:
        exports = []
        for path, name in [(locate(name, cleanup), name) for name in names]:
            own = options if isinstance(options, ReadOptions) else by_name.get(name, DEFAULT_OPTIONS)
            sources = open_sources(path, name, own, cleanup)
            exports += [Export(path, source, own, roles, text_only=text_only) for source in sources]
        yield Tables(exports)

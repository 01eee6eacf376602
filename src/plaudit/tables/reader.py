"""Read exports as they come, a row at a time."""

from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from plaudit.errors import DataError
from plaudit.tables import saved
from plaudit.tables.cells import Record
from plaudit.tables.formats.base import Broken, Source
from plaudit.tables.formats.file_kinds import open_source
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
        first = next((record for record in islice(source.records(), 100) if isinstance(record, dict)), {})
        self.saved = saved.is_saved(first or dict.fromkeys(source.kinds))
        self._is_nested = self.saved and saved.RESULT_COLUMN in first
        self.row_count = 0
        surveys = self._survey_saved() if self.saved else {self.name: self._survey()}
        if not self.saved and not surveys[self.name].kinds:
            reason = next((record.reason for record in source.records() if isinstance(record, Broken)), "it has none")
            raise DataError(f"{self.name} has no row that can be read: {reason}. Export it again.")
        wanted = [role for role in roles if role != "text"] if self.saved else roles
        self.tables = {
            file: Layout(file, found, self._cells_of(file), options, wanted, text_only=text_only)
            for file, found in surveys.items()
        }
        if self.saved and self.name not in self.tables:
            self._for_strays = Layout(self.name, Survey({}), (), DEFAULT_OPTIONS, ())
        else:
            self._for_strays = self.tables[self.name]

    def _survey(self) -> Survey:
        source: Any = self.source
        survey = Survey(source.kinds)
        if hasattr(source, "row_count"):  # Parquet knows its length, and skips rows without building them
            self.row_count = source.row_count
            for record in source.records(step=max(1, source.row_count // SAMPLE_ROWS)):
                survey.add(record)
            return survey
        for record in source.records():
            self.row_count += 1
            if not isinstance(record, Broken):
                survey.add(record)
        return survey

    def _survey_saved(self) -> dict[str, Survey]:
        source: Any = self.source
        some = {"columns": saved.origin_columns(source.kinds)} if hasattr(source, "row_count") else {}
        surveys: dict[str, Survey] = {}
        for position, record in enumerate(source.records(**some)):
            self.row_count += 1
            if not isinstance(record, Broken):
                file, _, cells = saved.origin_of(record, self.name, position, is_nested=self._is_nested)
                if file not in surveys:
                    surveys[file] = Survey({})
                surveys[file].add(cells)
        return surveys

    def _cells_of(self, file: str) -> Iterator[Record]:
        return (row.input for row in self._bare_rows() if row.file == file and not row.malformed)

    def _bare_rows(self) -> Iterator[Row]:
        for position, record in enumerate(self.source.records()):
            if isinstance(record, Broken):
                yield Row(self.name, position, record.cells, malformed=record.reason)
            elif not self.saved:
                yield Row(self.name, position, record)
            else:
                row = Row(*saved.origin_of(record, self.name, position, is_nested=self._is_nested))
                row.result = saved.result_of(record)
                if row.result is None:
                    row.malformed = "its saved result is incomplete"
                elif row.result.status == "malformed":
                    row.malformed = "it could not be parsed when it was analyzed"
                else:
                    row.text = row.result.text
                yield row

    def _every_table(self) -> list[Layout]:
        return list({**self.tables, self.name: self._for_strays}.values())

    def __iter__(self) -> Iterator[Row]:
        for table in self._every_table():
            table.forget_faults()
        for row in self._bare_rows():
            table = self.tables.get(row.file, self._for_strays)
            if row.malformed or table.fill(row).malformed:
                table.count_fault("malformed", row, row.malformed)
            yield row

    def notes(self) -> list[str]:
        about_rows = [note for table in self._every_table() for note in table.notes()]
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
    paths: Paths, options: ReadOptions = DEFAULT_OPTIONS, roles: Collection[str] = ROLES, *, text_only: bool = False
) -> Iterator[Tables]:
    """Open files, folders of Parquet parts, or "-" for standard input, and guess the columns for `roles`.

    Each file is passed over once here, so a file that cannot be used is refused before any work is done.
    With `text_only`, the other columns are guessed but their cells are not interpreted.
    """
    names = path_names(paths)
    if not names:
        raise DataError("There is no file to read. Name one, or - for standard input.")
    with ExitStack() as cleanup:
        located = [(locate(name, cleanup), name) for name in names]
        yield Tables(
            [
                Export(path, open_source(path, name, options), options, roles, text_only=text_only)
                for path, name in located
            ]
        )

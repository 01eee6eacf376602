"""Big jobs: rows go to a folder of Parquet parts, on every core, and a stopped job resumes.

Part N always holds the same rows, and appears whole or not at all. So the parts that exist are all the state that
there is, and resuming is writing the missing ones.
"""

import shutil
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow.compute as pc
import pyarrow.parquet as pq
from filelock import FileLock, Timeout

from plaudit.errors import DataError, PlauditError
from plaudit.jobs.finished import finished_rows, keep, shared_schema
from plaudit.jobs.plan import keeping, plan_for, resumed, save_plan
from plaudit.jobs.stream import chunks
from plaudit.jobs.workers import Part, write_on_workers, write_part
from plaudit.results import TASKS
from plaudit.support.atomic import SCRATCH_PREFIX
from plaudit.support.folders import names_in
from plaudit.support.wording import counted
from plaudit.tables.formats.job_folder import JOB_FILE, parts_of, read_job
from plaudit.tables.output.arrow import file_schema
from plaudit.tables.reader import Tables
from plaudit.tables.rows import ReadOptions

_LOCK_FILE = ".lock"


@contextmanager
def holding(folder: Path) -> Iterator[None]:
    """Keep other runs out of a job's folder. The system drops the lock when its process ends, however it ends."""
    names = [name for name in names_in(folder) if not name.startswith(".")]
    if folder.is_file() or (names and JOB_FILE not in names):
        raise DataError(f"{folder} is not an empty folder or a Plaudit job. Choose a new folder.")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(folder / _LOCK_FILE).acquire(blocking=False)
    except Timeout:
        raise DataError(f"Another run is writing {folder}. Wait for it or stop it, or choose another folder.") from None
    with held:
        yield


class Job:
    """Start a job in a `folder` that the caller is `holding`, or take up the same job there. Another is refused.

    `load(threads=1)` must be picklable and return an analyzer like `analyzer`: each worker process calls it.
    With no `tasks`, a new job does them all, and a resumed one those that it began with.
    """

    def __init__(
        self,
        folder: Path,
        tables: Tables,
        analyzer: Any,
        load: Callable[..., Any],
        *,
        tasks: Sequence[str] | None,
        options: ReadOptions,
        mix_models: bool = False,
    ) -> None:
        self.folder, self._tables, self._analyzer, self._load = folder, tables, analyzer, load
        earlier = read_job(folder) if (folder / JOB_FILE).exists() else {}
        self._finished, self._outdated = finished_rows(folder), 0
        self._tasks = list(tasks or [task for task in TASKS if task in earlier.get("tasks", TASKS)])
        self._left_out = [] if tasks else [task for task in TASKS if task not in self._tasks]
        plan = plan_for(tables, analyzer.describe_models(), self._tasks, options)
        self._plan = resumed(plan, earlier, folder, self._finished, mix_models=mix_models) if earlier else plan
        wanted = file_schema(analyzer.labels, tables.column_kinds())
        self._schema = shared_schema(wanted, [folder / name for name in self._finished], self._tasks)
        # A finished job stays finished until one of its parts has to be written.
        is_whole = earlier.get("parts") == len(self._finished)
        save_plan(self._plan | ({"parts": earlier["parts"]} if is_whole else {}), folder)
        self.rows_done = min(sum(self._finished.values()), tables.row_count)

    def run(self, workers: int, advance: Callable[[int], None] = lambda rows: None) -> Counter[str]:
        """Write the missing parts, and count the statuses of the whole job."""
        workers = min(workers, -((self.rows_done - self._tables.row_count) // self._plan["part_rows"]))
        try:
            missing = self._missing_parts(advance)
            if workers > 1:
                write_on_workers(missing, self._load, self._analyzer.describe_models(), workers, advance)
            else:
                for part in missing:
                    advance(write_part(part, self._analyzer))
            statuses = self._statuses()
            if statuses.total() != self._tables.row_count:
                raise DataError(
                    f"{self.folder} holds {statuses.total():,} rows for an input of {self._tables.row_count:,}: the "
                    "input changed while it was read, or parts were added. Delete the folder and start again."
                )
            save_plan(self._plan | {"parts": len(parts_of(self.folder))}, self.folder)
        except OSError as error:
            raise PlauditError(
                f"The job in {self.folder} stopped: {error}. Finished parts are kept; once there is room or the "
                "fault is mended, run the same command to resume."
            ) from error
        for scratch in self.folder.glob(f"{SCRATCH_PREFIX}*"):  # left by killed runs
            shutil.rmtree(scratch, ignore_errors=True)
        return statuses

    def notes(self) -> list[str]:
        """Where the folder differs from what the same command would write afresh."""
        notes = []
        if self._left_out:
            notes.append(f"The job was begun without {' or '.join(self._left_out)}, and was finished the same way.")
        if mixed := sum(len(run["parts"]) for run in self._plan.get("earlier_models", ())):
            notes.append(f"Earlier models made {counted(mixed, 'part')}; {self.folder / JOB_FILE} says which.")
        if self._outdated:
            notes.append(f"Redid {counted(self._outdated, 'part')} whose rows are not those that the input gives now.")
        return notes

    def unreadable_languages(self) -> Counter[str]:
        """A job that an older Plaudit began has no languages."""
        languages: Counter[str] = Counter()
        for part in parts_of(self.folder) if "language" in self._schema.names else ():
            with pq.ParquetFile(part) as file:
                rows = file.read(["status", "language"], use_threads=False)
            languages.update(rows.filter(pc.field("status") == "unreadable")["language"].drop_null().to_pylist())
        return languages

    def _missing_parts(self, advance: Callable[[int], None]) -> Iterator[Part]:
        # With no rows there is still one part, so that the folder reads as an empty table.
        every_chunk = chunks(self._tables, self._plan["part_rows"]) if self._tables.row_count else iter([[]])
        unmatched = dict(self._finished)
        for number, rows in enumerate(every_chunk):
            part = Part(self.folder / f"part-{number:06d}.parquet", rows, self._tasks, self._schema)
            if unmatched.pop(part.path.name, None) is None:
                yield part
            elif not keep(part):
                advance(-self._discard(part.path.name))
                yield part
        if self._outdated:  # the rows have moved, so there may be fewer parts
            for name in filter(lambda name: name.startswith("part-"), unmatched):
                self._discard(name)

    def _discard(self, name: str) -> int:
        rows = self._finished.pop(name)
        self._outdated += 1
        (self.folder / name).unlink()
        self._plan = keeping(self._plan, self._finished)
        save_plan(self._plan, self.folder)
        return rows

    def _statuses(self) -> Counter[str]:
        statuses: Counter[str] = Counter()
        for part in parts_of(self.folder):
            with pq.ParquetFile(part) as file:
                statuses.update(file.read(["status"], use_threads=False)["status"].to_pylist())
        return statuses

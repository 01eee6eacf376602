"""Big jobs: rows go to a folder of Parquet parts, on every core, and a stopped job resumes.

Part N always holds the same rows, and appears whole or not at all. So the parts that exist are all the state that
there is, and resuming is writing the missing ones.
"""

import hashlib
import json
import os
import shutil
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from plaudit.errors import DataError, PlauditError
from plaudit.jobs.stream import CHUNK_ROWS, chunks
from plaudit.jobs.workers import Part, write_on_workers, write_part
from plaudit.support.atomic import replacing
from plaudit.tables.formats.job_folder import JOB_FILE, parts_of, read_job
from plaudit.tables.output.arrow import file_schema
from plaudit.tables.reader import Tables
from plaudit.tables.rows import ReadOptions

JOB_FORMAT = 1
_MOST_PART_ROWS = 10_000
_SCRATCH = ".plaudit-*"
_CHANGES = {
    "format": "version of Plaudit",
    "inputs": "input",
    "models": "model",
    "tasks": "choice of tasks",
    "options": "choice of column or encoding options",
    "text_columns": "text column",
}


class Job:
    """Start a job in `folder`, or take up the same job there. Any other job or file there is refused.

    `load(threads=1)` must be picklable and return an analyzer like `analyzer`: each worker process calls it.
    """

    def __init__(
        self,
        folder: Path,
        tables: Tables,
        analyzer: Any,
        load: Callable[..., Any],
        *,
        tasks: Sequence[str],
        options: ReadOptions,
        part_rows: int | None = None,
    ) -> None:
        self.folder, self._tables, self._analyzer, self._load, self._tasks = folder, tables, analyzer, load, list(tasks)
        self._plan = self._adopt(
            {
                "format": JOB_FORMAT,
                "inputs": [{"file": export.name, "sha256": _digest(export.path)} for export in tables.exports],
                "models": {model["kind"]: model["fingerprint"] for model in analyzer.describe_models()},
                "tasks": self._tasks,
                "options": {name: value for name, value in asdict(options).items() if value is not None},
                "text_columns": [table.guess.columns.get("text") for table in tables.tables],
                "rows": tables.row_count,
                "part_rows": part_rows or min(max(CHUNK_ROWS, tables.row_count // 1000), _MOST_PART_ROWS),
            }
        )
        self._finished = {part: rows for part in parts_of(folder) if (rows := _rows_in(part)) is not None}
        self.rows_done = sum(self._finished.values())

    def run(self, workers: int, advance: Callable[[int], None] = lambda rows: None) -> Counter[str]:
        """Write the missing parts, and count the statuses of the whole job."""
        part_rows = self._plan["part_rows"]
        workers = min(workers, -((self.rows_done - self._tables.row_count) // part_rows))
        try:
            if workers > 1:
                write_on_workers(self._missing_parts(), self._load, self._analyzer.describe_models(), workers, advance)
            else:
                for part in self._missing_parts():
                    advance(write_part(part, self._analyzer))
            statuses = self._statuses()
            if statuses.total() != self._tables.row_count:
                raise DataError(
                    f"{self.folder} holds {statuses.total():,} rows for an input of {self._tables.row_count:,}: the "
                    "input changed while it was read, or parts were added. Delete the folder and start again."
                )
            self._save(self._plan | {"parts": len(parts_of(self.folder))})
        except OSError as error:
            raise PlauditError(
                f"The job in {self.folder} stopped: {error}. Finished parts are kept; once there is room or the "
                "fault is mended, run the same command to resume."
            ) from error
        for scratch in self.folder.glob(_SCRATCH):  # left by killed runs
            shutil.rmtree(scratch, ignore_errors=True)
        return statuses

    def _missing_parts(self) -> Iterator[Part]:
        schema = file_schema(self._analyzer.labels, self._tables.column_kinds())
        # With no rows there is still one part, so that the folder reads as an empty table.
        every_chunk = chunks(self._tables, self._plan["part_rows"]) if self._tables.row_count else iter([[]])
        for number, rows in enumerate(every_chunk):
            if (path := self.folder / f"part-{number:06d}.parquet") not in self._finished:
                yield Part(path, rows, self._tasks, schema)

    def _adopt(self, plan: dict[str, Any]) -> dict[str, Any]:
        if (self.folder / JOB_FILE).exists():
            earlier = read_job(self.folder)
            if changed := next((what for key, what in _CHANGES.items() if earlier.get(key) != plan[key]), None):
                raise DataError(
                    f"{self.folder} holds a job with a different {changed}, so it cannot be resumed. Repeat the "
                    f"first command (see {JOB_FILE} there), or delete the folder, or choose another."
                )
            return plan | {"part_rows": earlier.get("part_rows") or plan["part_rows"]}
        if self.folder.is_file() or any(not path.name.startswith(".") for path in self.folder.glob("*")):
            raise DataError(f"{self.folder} is not an empty folder or a Plaudit job. Choose a new folder.")
        self._save(plan)
        return plan

    def _save(self, plan: dict[str, Any]) -> None:
        with replacing(self.folder / JOB_FILE) as draft, draft.open("w", encoding="utf-8") as file:
            json.dump(plan, file, indent=1)
            file.flush()
            os.fsync(file.fileno())

    def _statuses(self) -> Counter[str]:
        statuses: Counter[str] = Counter()
        for part in parts_of(self.folder):
            with pq.ParquetFile(part) as file:
                statuses.update(file.read(["status"], use_threads=False)["status"].to_pylist())
        return statuses


def _digest(path: Path) -> str:
    digest = hashlib.sha256()
    for part in parts_of(path) if path.is_dir() else [path]:
        with part.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()


def _rows_in(part: Path) -> int | None:
    """None for a part that has been damaged since, and must be written again."""
    try:
        return int(pq.read_metadata(part).num_rows)
    except (pa.ArrowException, OSError):
        return None

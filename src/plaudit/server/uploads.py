"""Exports that the page has sent, kept on disk until their report is made."""

import asyncio
import re
import secrets
import shutil
import tempfile
import time
from collections.abc import AsyncIterable, AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from fastapi import HTTPException

from plaudit.errors import PlauditError
from plaudit.runtime.analyzer import Analyzer
from plaudit.server.faults import log_fault
from plaudit.server.limits import Limits, as_megabytes
from plaudit.server.preview import Preview, Problem, as_problem, preview
from plaudit.tables.rows import ReadOptions

MOST_FILES = 100
_NAME_BYTES = 200


class _CancelledError(Exception):
    pass


@dataclass(frozen=True, slots=True)
class Status:
    """An upload is `open` to files and choices, and is so again, with a `problem`, if its report fails."""

    state: Literal["open", "working", "done"] = "open"
    stage: str = ""
    done: int = 0
    total: int = 0
    problem: Problem | None = None


@dataclass
class Upload:
    folder: Path
    files: list[Path] = field(default_factory=list)
    size: int = 0
    status: Status = field(default_factory=Status)
    used_at: float = field(default_factory=time.monotonic)
    is_deleted: bool = False

    @property
    def inputs(self) -> Path:
        return self.folder / "inputs"


class Uploads:
    """Reports are made one at a time, on a thread of their own."""

    def __init__(self, analyzer: Analyzer, limits: Limits) -> None:
        self._analyzer, self._limits = analyzer, limits
        self._held: dict[str, Upload] = {}

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        with ThreadPoolExecutor(1, thread_name_prefix="plaudit-report") as self._reports:
            sweeper = asyncio.create_task(self._sweep())
            try:
                yield
            finally:
                sweeper.cancel()
                for key in list(self._held):
                    self.delete(key)

    def create(self) -> str:
        if len(self._held) >= self._limits.uploads:
            message = f"{self._limits.uploads} exports are open already. Try again when one is finished."
            raise HTTPException(429, message, {"Retry-After": "30"})
        key, upload = secrets.token_hex(16), Upload(Path(tempfile.mkdtemp(prefix="plaudit-upload-")))
        upload.inputs.mkdir()
        self._held[key] = upload
        return key

    def get(self, key: str) -> Upload:
        if key not in self._held:
            raise HTTPException(404, "This export is no longer here: unused ones are deleted. Choose the file again.")
        self._held[key].used_at = time.monotonic()
        return self._held[key]

    def delete(self, key: str) -> None:
        upload = self.get(key)
        del self._held[key]
        upload.is_deleted = True
        shutil.rmtree(upload.folder, ignore_errors=True)

    async def add_file(self, key: str, name: str, chunks: AsyncIterable[bytes]) -> None:
        upload = self._open(key)
        path = upload.inputs / _plain_name(name)
        if path.exists():
            raise HTTPException(409, f"Two files are named {path.name}. Rename one.")
        if len(upload.files) >= MOST_FILES:
            raise HTTPException(413, f"A report here takes {MOST_FILES} files at most. Use `plaudit report` instead.")
        try:
            with path.open("xb") as file:
                async for chunk in chunks:
                    self.get(key).size += len(chunk)
                    if upload.size > self._limits.upload_bytes:
                        most = as_megabytes(self._limits.upload_bytes)
                        raise HTTPException(413, f"Together the files are over {most}. Use `plaudit report` instead.")
                    await asyncio.to_thread(file.write, chunk)
        except BaseException as error:
            if key in self._held:
                self.delete(key)  # a report of the other files alone would look whole
            if isinstance(error, OSError):
                raise HTTPException(507, f"The file could not be stored ({error.strerror}).") from error
            raise
        upload.files.append(path)

    async def preview(self, key: str, options: ReadOptions) -> Preview:
        upload = self._open(key, needs_files=True)
        try:
            return await asyncio.to_thread(preview, list(upload.files), options)
        finally:
            self.get(key)  # if it was deleted meanwhile, that is the answer

    def start_report(self, key: str, options: ReadOptions) -> Status:
        upload = self._open(key, needs_files=True)
        upload.status = status = Status("working", "Waiting")
        self._reports.submit(self._report, upload, options)
        return status

    def _open(self, key: str, *, needs_files: bool = False) -> Upload:
        upload = self.get(key)
        if upload.status.state != "open":
            raise HTTPException(409, "This export's report is already begun. Choose the file again for another.")
        if needs_files and not upload.files:
            raise HTTPException(409, "No file has been sent yet. Send one first.")
        return upload

    def _report(self, upload: Upload, options: ReadOptions) -> None:
        try:
            _write_report(upload, options, self._analyzer, _progress_of(upload))
            shutil.rmtree(upload.inputs)
            upload.status = Status("done")
        except (PlauditError, OSError) as error:
            upload.status = Status(problem=as_problem(error, upload.inputs))
        except Exception as error:
            if not upload.is_deleted:
                log_fault("A report failed", error)
            upload.status = Status(problem=Problem("Plaudit failed on this file. The service's log says where."))
        if upload.is_deleted:  # again, for whatever was written since
            shutil.rmtree(upload.folder, ignore_errors=True)

    async def _sweep(self) -> None:
        while True:
            await asyncio.sleep(self._limits.upload_idle_seconds / 30)
            for key, upload in list(self._held.items()):
                if time.monotonic() - upload.used_at > self._limits.upload_idle_seconds:
                    self.delete(key)


def _progress_of(upload: Upload) -> Callable[[str, int, int], None]:
    def progress(stage: str, done: int, total: int) -> None:
        if upload.is_deleted:
            raise _CancelledError
        upload.status = Status("working", stage, done, total)

    return progress


def _write_report(
    upload: Upload, options: ReadOptions, analyzer: Analyzer, progress: Callable[[str, int, int], None]
) -> None:
    from plaudit.report import make_report

    progress("Reading", 0, 0)
    make_report(
        list(upload.files),
        html=upload.folder / "report.html",
        xlsx=upload.folder / "findings.xlsx",
        options=options,
        analyzer=analyzer,
        progress=progress,
    )


def _plain_name(name: str) -> str:
    """The file keeps its name, which the report shows, but nothing in it can name another folder."""
    plain = re.sub(r'[\x00-\x1f\x7f/\\:*?"<>|]', "_", name).strip(". ")
    return plain.encode(errors="replace")[-_NAME_BYTES:].decode(errors="ignore") or "export"

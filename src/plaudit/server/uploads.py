"""Exports that the page has sent, kept on disk while the person works with their report."""

import asyncio
import re
import secrets
import shutil
import tempfile
import time
from collections.abc import AsyncIterable, AsyncIterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from itertools import repeat
from pathlib import Path

from fastapi import HTTPException

from plaudit.server.languages import Analyzers
from plaudit.server.limits import Limits, as_megabytes
from plaudit.server.preview import Preview, preview
from plaudit.server.reporting import Reporting, Status
from plaudit.tables.rows import DEFAULT_OPTIONS, ReadOptions

MOST_FILES = 100
_NAME_BYTES = 200


@dataclass
class Upload:
    folder: Path
    files: list[Path] = field(default_factory=list)
    size: int = 0
    reporting: Reporting | None = None
    used_at: float = field(default_factory=time.monotonic)

    @property
    def inputs(self) -> Path:
        return self.folder / "inputs"

    @property
    def status(self) -> Status:
        return self.reporting.status if self.reporting else Status()

    def cancel_report(self) -> None:
        if self.reporting:
            self.reporting.is_cancelled, self.reporting = True, None


class Uploads:
    """Reports are made one at a time, on a thread of their own."""

    def __init__(self, analyzers: Analyzers, limits: Limits) -> None:
        self._analyzers, self._limits = analyzers, limits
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
        finished = [key for key, upload in self._held.items() if upload.status.state == "done"]
        if finished and len(self._held) >= self._limits.uploads:
            # It is held only to make corrections quick: its page can send the files again.
            self.delete(min(finished, key=lambda key: self._held[key].used_at))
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
        upload.cancel_report()
        shutil.rmtree(upload.folder, ignore_errors=True)
        self._reports.submit(shutil.rmtree, upload.folder, ignore_errors=True)  # for what its report writes meanwhile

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

    async def preview(self, key: str, number: int, options: ReadOptions, multilingual: bool | None) -> Preview:
        files = self._open(key, needs_files=True).files
        if number >= len(files):
            raise HTTPException(404, f"There is no file {number}. They count from 0, in the order sent.")
        try:
            return await asyncio.to_thread(preview, files[number], options, self._analyzers.chosen(multilingual))
        finally:
            self.get(key)  # if it was deleted meanwhile, that is the answer

    def start_report(
        self, key: str, options: Sequence[ReadOptions], topics: str | None, multilingual: bool | None
    ) -> Status:
        """`options` go with the files, in order. A report may be made again, and then runs no model twice."""
        upload, analyzer = self._open(key, needs_files=True), self._analyzers.chosen(multilingual)
        if options and len(options) != len(upload.files):
            raise HTTPException(422, f"Give choices for each of the {len(upload.files)} files, or for none.")
        files = dict(zip(upload.files, options or repeat(DEFAULT_OPTIONS), strict=False))
        upload.reporting = reporting = Reporting(upload.folder, files, topics)
        status = reporting.status
        self._reports.submit(reporting.run, analyzer)
        return status

    def _open(self, key: str, *, needs_files: bool = False) -> Upload:
        upload = self.get(key)
        if upload.status.state == "working":
            raise HTTPException(409, "This export's report is being made. Wait for it, or cancel it.")
        if needs_files and not upload.files:
            raise HTTPException(409, "No file has been sent yet. Send one first.")
        return upload

    async def _sweep(self) -> None:
        while True:
            await asyncio.sleep(self._limits.upload_idle_seconds / 30)
            for key, upload in list(self._held.items()):
                if time.monotonic() - upload.used_at > self._limits.upload_idle_seconds:
                    self.delete(key)


def _plain_name(name: str) -> str:
    """The file keeps its name, which the report shows, but nothing in it can name another folder."""
    plain = re.sub(r'[\x00-\x1f\x7f/\\:*?"<>|]', "_", name).strip(". ")
    return plain.encode(errors="replace")[-_NAME_BYTES:].decode(errors="ignore") or "export"

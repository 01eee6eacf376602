"""Tell a file's format from its first bytes, since exports are often misnamed."""

import json
import shutil
import sys
import tempfile
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

from plaudit.errors import DataError
from plaudit.tables.decoding import TextFile, open_bytes
from plaudit.tables.documents import open_json, starts_as_json
from plaudit.tables.rows import ReadOptions
from plaudit.tables.source import Source
from plaudit.tables.text_files import open_text
from plaudit.tables.workbooks import Workbook

Paths = str | Path | Iterable[str | Path]

# Arrow and Spark pass over files whose names start with an underscore or a dot.
JOB_FILE = "_job.json"
_SPREADSHEETS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OTHER_ARCHIVES = (b"BZh91AY", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf", b"Rar!\x1a")


def path_names(paths: Paths) -> list[str]:
    return [str(paths)] if isinstance(paths, str | Path) else [str(path) for path in paths]


def locate(name: str, cleanup: ExitStack) -> Path:
    """A path that can be read twice: standard input and pipes are copied to a temporary file."""
    path = Path(name)
    if name != "-":
        if not path.exists():
            raise DataError(f"{name} does not exist. Check the path.")
        if path.is_file() or path.is_dir():
            return path
    copy = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="plaudit-")), "input")
    with copy.open("wb") as target:
        shutil.copyfileobj(sys.stdin.buffer if name == "-" else cleanup.enter_context(path.open("rb")), target)
    return copy


def parts_of(folder: Path) -> list[Path]:
    return sorted(part for part in folder.glob("*.parquet") if not part.name.startswith(("_", ".")))


def open_source(path: Path, name: str, options: ReadOptions) -> Source:
    if path.is_dir():
        return _open_parquet(_finished_parts(path), name)
    with open_bytes(path, name) as raw:
        magic = raw.read(8)
    if magic.startswith(b"PAR1\x15"):
        return _open_parquet([path], name)
    if magic.startswith(_SPREADSHEETS):
        return Workbook(path, name, options)
    if magic.startswith(_OTHER_ARCHIVES):
        raise DataError(f"{name} is compressed, and not with gzip. Unpack it first.")
    if magic.startswith(b"PAR1") or (magic and name.lower().endswith(".parquet")):
        return _open_parquet([path], name)

    file = TextFile.at(path, name, options.encoding)
    with file.open() as stream:
        head = stream.read(1 << 16).lstrip()
    if not head:
        raise DataError(f"{'Standard input' if name == '-' else name} is empty. Check the step that made it.")
    if head[:15].lower().startswith(("<!doctype html", "<html", "<?xml", "%pdf-")):
        raise DataError(f"{name} is a web page, XML or PDF, not a table. Export it as CSV, xlsx or JSON.")
    is_json = starts_as_json(head) or name.lower().removesuffix(".gz").endswith((".json", ".jsonl", ".ndjson"))
    source = open_json(file) if is_json else open_text(file, options)
    source.notes += file.notes()
    return source


def _open_parquet(paths: list[Path], name: str) -> Source:
    from plaudit.tables.parquet import Parquet

    return Parquet(paths, name)


def read_job(folder: Path) -> dict:
    try:
        return dict(json.loads((folder / JOB_FILE).read_bytes()))
    except (ValueError, TypeError) as error:
        raise DataError(f"{folder / JOB_FILE} is damaged. Delete the folder and run the job again.") from error


def _finished_parts(folder: Path) -> list[Path]:
    parts = parts_of(folder)
    if (folder / JOB_FILE).exists() and len(parts) != read_job(folder).get("parts"):
        raise DataError(f"{folder} holds an unfinished job. Run the same `plaudit analyze` command again to finish it.")
    if not parts:
        raise DataError(f"{folder} is a folder with no Parquet parts. Name the files in it instead.")
    return parts

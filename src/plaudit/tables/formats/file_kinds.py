"""Tell a file's format from its first bytes, since exports are often misnamed."""

import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

from plaudit.errors import DataError
from plaudit.support.wording import listed
from plaudit.tables.formats.base import Source
from plaudit.tables.formats.decoding import TextFile, most_unpacked, open_bytes, swollen
from plaudit.tables.formats.job_folder import finished_parts
from plaudit.tables.formats.json_files import JsonFile
from plaudit.tables.formats.nesting import with_cells_unpacked
from plaudit.tables.formats.text_files import open_text
from plaudit.tables.formats.workbooks import Workbook
from plaudit.tables.paths import scratch_folder
from plaudit.tables.rows import ReadOptions

_TABLE_NAME = re.compile(r"\.(csv|tsv|tab|json|jsonl|ndjson|xlsx|xls|ods|parquet)(\.gz)?$", re.IGNORECASE)
_MARKUP = re.compile(r"<(!doctype|html|head|meta|style|table|\?xml)\b|\{\\rtf", re.IGNORECASE)


def open_sources(path: Path, name: str, options: ReadOptions, cleanup: ExitStack) -> list[Source]:
    """A file's table, or each table of a zip archive."""
    with suppress(zipfile.BadZipFile, IsADirectoryError, PermissionError), zipfile.ZipFile(path) as archive:
        if not any(part.startswith(("xl/", "mimetype")) for part in archive.namelist()):  # a workbook is a zip too
            return list(_open_members(archive, path, name, options, cleanup))
    return [_open(path, name, options, cleanup)]


def _open_members(
    archive: zipfile.ZipFile, path: Path, name: str, options: ReadOptions, cleanup: ExitStack
) -> Iterator[Source]:
    files = [file for file in archive.infolist() if not re.search(r"(^|/)(\.[^/]|__MACOSX/|$)", file.filename)]
    tables = [file for file in files if _TABLE_NAME.search(file.filename)]
    tables = tables or [file for file in files if file.filename.lower().endswith(".txt")]
    others = listed([file.filename for file in files if file not in tables], 5)
    if not tables:
        raise DataError(f"{name} is a zip archive with no table in it, only {others or 'folders'}. Unpack it first.")
    if sum(file.file_size for file in tables) > most_unpacked(path.stat().st_size):
        raise swollen(name)
    folder = scratch_folder(cleanup)
    for number, file in enumerate(tables):
        try:
            with archive.open(file) as packed, (copy := folder / str(number)).open("wb") as target:
                shutil.copyfileobj(packed, target)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise DataError(f"{name} is damaged or has a password ({error}). Unpack it first.") from error
        source = _open(copy, f"{name}/{file.filename}", options, cleanup)
        source.notes += [f"the archive also holds {others}, which is not read."] if others and not number else []
        yield source


def _open(path: Path, name: str, options: ReadOptions, cleanup: ExitStack) -> Source:
    head = b"" if path.is_dir() else _head(path, name)
    if path.is_dir() or head.startswith(b"PAR1") or (head and name.lower().endswith(".parquet")):
        from plaudit.tables.formats.parquet import Parquet

        return Parquet(finished_parts(path) if path.is_dir() else [path], name)
    if head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return with_cells_unpacked(Workbook(path, name, options, scratch_folder(cleanup)), options)
    if re.search(b"^%PDF-|[\0-\x08]", head) and (kind := _binary_kind(head)):
        raise DataError(f"{name} is {kind}, not a table. Give reviews as CSV, xlsx, JSON or Parquet, unpacked.")

    file = TextFile(path, name, options.encoding)
    with file.open() as stream:
        start = stream.read(1 << 20).lstrip()
    if not start:
        raise DataError(f"{'Standard input' if name == '-' else name} is empty. Check the step that made it.")
    if _MARKUP.match(start):
        raise DataError(
            f"{name} is a web page (HTML), XML or a document, whatever its name. If a spreadsheet program opens it, "
            "save it from there as xlsx or CSV."
        )
    if re.match(r"[(\[\s]*\{\s*'[^'\n]*':", start):
        raise DataError(
            f"{name} is Python's printed form of data, not JSON. Save it with json.dump(reviews, file, default=str)."
        )
    is_json = re.match(r'\{\s*["}]|\[\s*[{"\]]', start) or re.search(r"\.(jsonl?|ndjson)(\.gz)?$", name.lower())
    source = JsonFile(file, start, options) if is_json else with_cells_unpacked(open_text(file, options), options)
    source.notes += file.notes()
    return source


def _head(path: Path, name: str) -> bytes:
    with open_bytes(path, name) as raw:
        head = raw.read(4096)
        while hasattr(raw, "fileobj") and raw.fileobj.tell() < 10**6 and raw.read(1 << 20):
            if raw.tell() > most_unpacked(0):
                raise swollen(name)
    return head


def _binary_kind(head: bytes) -> str | None:
    """Text is not asked about: a review may well start with some format's two-letter mark."""
    import chardet
    import puremagic

    if chardet.detect(head)["encoding"]:
        return None
    with suppress(puremagic.PureError):
        match = puremagic.magic_string(head)[0]
        return f"a {match.extension.lstrip('.').upper()} file ({match.mime_type or match.name})"
    return "binary data"

"""Tell a file's format from its first bytes, since exports are often misnamed."""

from pathlib import Path

from plaudit.errors import DataError
from plaudit.tables.formats.base import Source
from plaudit.tables.formats.decoding import TextFile, open_bytes
from plaudit.tables.formats.job_folder import finished_parts
from plaudit.tables.formats.json_records import open_json, starts_as_json
from plaudit.tables.formats.text_files import open_text
from plaudit.tables.formats.workbooks import Workbook
from plaudit.tables.rows import ReadOptions

_SPREADSHEETS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OTHER_ARCHIVES = (b"BZh91AY", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf", b"Rar!\x1a")


def open_source(path: Path, name: str, options: ReadOptions) -> Source:
    if path.is_dir():
        return _open_parquet(finished_parts(path), name)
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
    from plaudit.tables.formats.parquet import Parquet

    return Parquet(paths, name)

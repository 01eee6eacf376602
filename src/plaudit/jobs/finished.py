"""The parts that earlier runs left, which an older Plaudit may have written."""

from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from plaudit.errors import DataError
from plaudit.jobs.workers import Part, save_part
from plaudit.results import Result
from plaudit.tables.formats.job_folder import parts_of
from plaudit.tables.rows import Row


def finished_rows(folder: Path) -> dict[str, int]:
    """Each part's name and length. One that has been damaged since is left out, to be written again."""
    found = {}
    for part in parts_of(folder):
        try:
            found[part.name] = int(pq.read_metadata(part).num_rows)
        except (pa.ArrowException, OSError):
            continue
    return found


def shared_schema(wanted: pa.Schema, finished: Sequence[Path], tasks: Sequence[str]) -> pa.Schema:
    """The schema for every part, so that any program reads the folder as one table.

    It is that of the finished parts, which then need no change, unless the input's cells no longer fit it.
    """
    pq.write_table(wanted.empty_table(), stored := pa.BufferOutputStream())
    wanted = pq.read_schema(pa.BufferReader(stored.getvalue()))  # Parquet renames and rounds a few things
    if not finished:
        return wanted
    earlier = pq.read_schema(finished[0])
    if "rating" in tasks and earlier.field("rating").type != wanted.field("rating").type:
        raise DataError(
            f"The parts in {finished[0].parent} have ratings of another kind than this model's labels, so the two "
            "cannot share a table. Give the first model with --model, or choose another folder."
        )
    ours, theirs = (pa.schema(field for field in schema if field.name == "input") for schema in (wanted, earlier))
    return earlier if ours.equals(theirs, check_metadata=True) else wanted


def keep(part: Part) -> bool:
    """Whether the part on disk has results for just these rows. If so, it is brought to the job's schema."""
    with pq.ParquetFile(part.path) as file:
        stored = file.read(["file", "row", "text"], use_threads=False).to_pylist()
        if len(stored) != len(part.rows) or not all(map(_is_of, stored, part.rows)):
            return False
        if file.schema_arrow.equals(part.schema, check_metadata=True):
            return True
        records = file.read([name for name in file.schema_arrow.names if name != "input"], use_threads=False)
    save_part(part, zip(part.rows, map(Result.from_dict, records.to_pylist()), strict=True))
    return True


def _is_of(stored: dict, row: Row) -> bool:
    then, now = stored["text"] or "", "" if row.malformed else row.text or ""
    # Half an emoji is stored as U+FFFD.
    is_same_text = then == now or ("\ufffd" in then and len(then) == len(now))
    return (stored["file"], stored["row"]) == (row.file, row.row) and is_same_text

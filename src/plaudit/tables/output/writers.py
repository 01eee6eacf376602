"""Write results to a file, whole or not at all."""

import os
import stat
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import IO, Any

from plaudit.errors import DataError
from plaudit.results import Label, Result
from plaudit.support.atomic import replacing
from plaudit.tables.output import flat
from plaudit.tables.output.json_text import to_json
from plaudit.tables.rows import Row
from plaudit.tables.saved import saved_record

Pairs = Iterable[tuple[Row, Result]]

ENDINGS = (".jsonl", ".parquet", ".csv", ".xlsx")
_ROW_GROUP_ROWS = 2000


def check_ending(output: Path) -> str:
    if (ending := output.suffix.lower()) not in ENDINGS:
        raise DataError(f"{output} must end in {', '.join(ENDINGS)}, or in / for a folder of Parquet parts.")
    return ending


def refuse_overwrite(output: str | Path, inputs: Iterable[str | Path]) -> None:
    """Refuse an output that is one of the inputs under any name, or that would join a folder of parts."""
    target = Path(output)
    for name in inputs:
        joins_parts = target.suffix == ".parquet" and _is_same(target.parent, name)
        if joins_parts or _is_same(target, name):
            raise DataError(f"Writing {output} would overwrite the input {name}. Choose another output.")


def _is_same(path: Path, name: str | Path) -> bool:
    with suppress(OSError, ValueError):
        found = os.fstat(sys.stdin.fileno()) if str(name) == "-" else Path(name).stat()
        return os.path.samestat(path.stat(), found)
    return False


def refuse_appending(stream: IO[Any], inputs: Iterable[str | Path]) -> None:
    """`>> input` would feed the results back in for ever."""
    for name in inputs:
        with suppress(OSError):
            written = os.fstat(stream.fileno())
            if stat.S_ISREG(written.st_mode) and os.path.samestat(written, Path(name).stat()):
                raise DataError(f"Standard output goes to the input {name}. Send it to another file.")


def write_json_lines(stream: IO[bytes], pairs: Pairs) -> None:
    stream.writelines(to_json(saved_record(row, result)) + b"\n" for row, result in pairs)
    stream.flush()


def write_parquet(path: Path, pairs: Pairs, schema: Any) -> None:
    import pyarrow.parquet as pq

    from plaudit.tables.output.arrow import file_table

    remaining = iter(pairs)
    # Statistics of free text would pile up in memory until the footer is written.
    with pq.ParquetWriter(path, schema, compression="zstd", write_statistics=["file", "row", "status"]) as writer:
        while group := _take_group(remaining):
            writer.write_table(file_table(group, schema))


def _take_group(pairs: Pairs) -> list[tuple[Row, Result]]:
    group, characters = [], 0
    for row, result in islice(pairs, _ROW_GROUP_ROWS):
        group.append((row, result))
        characters += len(result.text or "")
        if characters > 8_000_000:
            break
    return group


def write_results(
    output: Path, pairs: Pairs, *, columns: Mapping[str, set[Any]] | None, labels: Sequence[Label], row_count: int
) -> list[str]:
    """Write in the format that the name ends in, and return notes for the user.

    `columns` are the input's, or None where the texts came from no file.
    """
    ending = check_ending(output)
    if ending == ".xlsx":
        flat.check_fits_excel(row_count, len(columns or ()))
    with replacing(output) as draft:
        if ending == ".xlsx":
            return flat.write_xlsx(draft, flat.flat_rows(pairs, columns or ()))
        if ending == ".csv":
            flat.write_csv(draft, flat.flat_rows(pairs, columns or ()))
        elif ending == ".parquet":
            from plaudit.tables.output.arrow import file_schema, result_schema

            write_parquet(draft, pairs, result_schema(labels) if columns is None else file_schema(labels, columns))
        else:
            with draft.open("wb") as file:
                write_json_lines(file, pairs)
    return []

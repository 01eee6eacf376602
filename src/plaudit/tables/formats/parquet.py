"""Parquet: one file, or a folder of parts."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from plaudit.errors import DataError
from plaudit.tables.formats.base import Source
from plaudit.tables.rows import Row
from plaudit.tables.saved import JSON_FIELD


class Parquet(Source):
    def __init__(self, paths: list[Path], name: str) -> None:
        super().__init__(name)
        self.paths = paths
        self.row_count = 0
        for path in paths:
            with self._open(path) as file:
                self.row_count += file.metadata.num_rows
                self.kinds |= {field.name: _readable(field.type) for field in file.schema_arrow}

    def rows(self, *, columns: list[str] | None = None, step: int = 1) -> Iterator[Row]:
        """Yield about every `step`-th row."""
        passed = 0
        for path in self.paths:
            with self._open(path) as file:
                as_json = _json_inputs(file.schema_arrow)
                for batch in file.iter_batches(1024, columns=columns, use_threads=False):
                    wanted = range(-passed % step, len(batch), step)
                    passed += len(batch)
                    if step > 1:
                        batch = batch.take(pa.array(wanted, pa.int64()))
                    schema = pa.schema(field.with_type(_readable(field.type)) for field in batch.schema)
                    for record in (batch if schema == batch.schema else batch.cast(schema, safe=False)).to_pylist():
                        for column in as_json:
                            if (cell := record["input"][column]) is not None:
                                record["input"][column] = json.loads(cell)
                        yield Row(self.name, 0, record)

    @contextmanager
    def _open(self, path: Path) -> Iterator[pq.ParquetFile]:
        try:
            # Without a buffer size, a whole row group is read at once.
            with path.open("rb") as raw, pq.ParquetFile(raw, buffer_size=1 << 20, pre_buffer=False) as file:
                yield file
        except (pa.ArrowException, OSError) as error:
            name = self.name if len(self.paths) == 1 else path
            raise DataError(f"{name} is not a whole Parquet file ({error}). Copy or write it again.") from error


def _readable(kind: pa.DataType) -> pa.DataType:
    """Python's datetime stops at microseconds, and a categorical column is just its values."""
    if pa.types.is_dictionary(kind):
        return _readable(kind.value_type)
    if pa.types.is_string_view(kind):
        return pa.large_string()
    return pa.timestamp("us", kind.tz) if pa.types.is_timestamp(kind) and kind.unit == "ns" else kind


def _json_inputs(schema: pa.Schema) -> list[str]:
    if "input" not in schema.names or not pa.types.is_struct(inputs := schema.field("input").type):
        return []
    return [field.name for field in inputs if JSON_FIELD.items() <= (field.metadata or {}).items()]

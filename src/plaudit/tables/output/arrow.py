"""Results as Arrow tables, and so as Parquet, pandas, Polars or Spark."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import pyarrow as pa

from plaudit.results import Label, Result
from plaudit.tables.output.json_text import to_json
from plaudit.tables.rows import Row
from plaudit.tables.saved import JSON_FIELD, saved_record

_SPAN = [("text", pa.string()), ("start", pa.int32()), ("end", pa.int32())]
_PROBABILITIES = pa.map_(pa.string(), pa.float64())
_PLAIN_TYPES = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}
_SURROGATE = re.compile("[\ud800-\udfff]")


def result_schema(labels: Iterable[Label] | None = None) -> pa.Schema:
    """The fields of `Result.to_dict`. `labels`, the rating model's, decide the type of `rating.label`."""
    kinds = set(map(type, labels or ()))
    label = pa.string() if str in kinds else pa.float64() if float in kinds else pa.int64()
    aspect = [
        ("term", pa.struct(_SPAN)),
        ("phrase", pa.struct(_SPAN)),
        ("sentiment", pa.string()),
        ("probabilities", _PROBABILITIES),
    ]
    return pa.schema(
        [
            ("status", pa.string()),
            ("skipped", pa.map_(pa.string(), pa.string())),
            ("text", pa.string()),
            ("language", pa.string()),
            ("rating", pa.struct([("label", label), ("expected", pa.float64()), ("probabilities", _PROBABILITIES)])),
            ("title", pa.string()),
            ("highlights", pa.list_(pa.struct([*_SPAN, ("weight", pa.float64())]))),
            ("aspects", pa.list_(pa.struct(aspect))),
            ("statements", pa.list_(pa.struct([("kind", pa.string()), *_SPAN, ("probability", pa.float64())]))),
        ]
    )


def to_arrow(results: Iterable[Result], labels: Iterable[Label] | None = None) -> pa.Table:
    """One row per result. Give `labels` where several tables must share a schema."""
    results = list(results)
    schema = result_schema([result.rating.label for result in results if result.rating] if labels is None else labels)
    saved = _array([result.to_dict() for result in results], pa.struct(schema))
    return pa.Table.from_arrays(saved.flatten(), schema=schema)


def file_schema(labels: Iterable[Label] | None, columns: Mapping[str, set[Any]]) -> pa.Schema:
    """What file commands write: where each row came from, its result, and its own columns under `input`."""
    origin = [("format", pa.int32()), ("file", pa.string()), ("row", pa.int64())]
    # Parquet has no struct without fields.
    inputs = [("input", pa.struct(_input_field(name, kinds) for name, kinds in columns.items()))] if columns else []
    return pa.schema([*origin, *result_schema(labels), *inputs])


def file_table(pairs: Iterable[tuple[Row, Result]], schema: pa.Schema) -> pa.Table:
    saved = [saved_record(row, result) for row, result in pairs]
    inputs = schema.field("input").type if "input" in schema.names else []
    if as_json := [field.name for field in inputs if field.metadata]:
        for record in saved:
            cells: Any = record["input"]
            record["input"] = cells | {
                name: to_json(cells[name]).decode() for name in as_json if cells.get(name) is not None
            }
    return pa.Table.from_arrays(_array(saved, pa.struct(schema)).flatten(), schema=schema)


def _input_field(name: str, kinds: set[Any]) -> pa.Field:
    types = {_PLAIN_TYPES.get(kind, kind) for kind in kinds} - {pa.null()} or {pa.string()}
    if kinds == {int, float}:
        types = {pa.float64()}
    elif types == {pa.string(), pa.large_string()}:
        types = {pa.large_string()}
    if len(types) == 1 and isinstance(only := types.pop(), pa.DataType):
        return pa.field(name, only)
    return pa.field(name, pa.string(), metadata=JSON_FIELD)


def _array(records: list[dict[str, Any]], kind: pa.DataType) -> pa.Array:
    try:
        return pa.array(records, kind)
    except UnicodeEncodeError:
        return pa.array(_without_surrogates(records), kind)


def _without_surrogates(value: Any) -> Any:
    """Half an emoji cannot be stored as UTF-8. One character replaces it, so offsets still fit."""
    if isinstance(value, str):
        return _SURROGATE.sub("\ufffd", value)
    if isinstance(value, dict):
        return {key: _without_surrogates(inner) for key, inner in value.items()}
    return [_without_surrogates(inner) for inner in value] if isinstance(value, list) else value

"""Analyze a Spark data frame. Plaudit must be installed on the driver and on every executor."""

from __future__ import annotations

import atexit
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary
from zipfile import ZipFile

import pyarrow as pa

from plaudit.errors import DataError, ModelError, needs_extra
from plaudit.runtime.analyzer import Analyzer, Multilingual, analyzer_for, load
from plaudit.runtime.arguments import checked_tasks
from plaudit.runtime.folder import BUNDLED, MANIFEST, Folder, open_folder
from plaudit.runtime.hub import open_model
from plaudit.support.atomic import replacing
from plaudit.support.wording import listed
from plaudit.tables.output.arrow import result_schema, to_arrow
from plaudit.tables.saved import RESULT_COLUMN

with needs_extra("spark"):
    from pyspark.sql import DataFrame, SparkSession
    from pyspark.sql.pandas.types import from_arrow_schema
    from pyspark.sql.types import NullType, StringType, StructField, StructType

__all__ = ["analyze"]

_ROWS_AT_ONCE = 2000
_shipped: WeakKeyDictionary[object, set[str]] = WeakKeyDictionary()


class _Model(NamedTuple):
    """How an executor finds a model: in a shipped archive or, with none, in its own copy of Plaudit."""

    kind: str
    fingerprint: str
    archive: str | None


def analyze(
    dataframe: DataFrame,
    text_column: str,
    *,
    tasks: Iterable[str] | None = None,
    models: str | os.PathLike[str] | Iterable[str | os.PathLike[str]] = (),
    output_column: str = RESULT_COLUMN,
    multilingual: Multilingual = False,
) -> DataFrame:
    """Return `dataframe` with one more column: a struct with the fields of `Result.to_dict`.

    `tasks` is any of rating, title, highlights, aspects and statements; all by default. `models` are folders on the
    driver, or hf://owner/name; each replaces the bundled model of its kind, and is shipped to the executors.
    `plaudit report` reads the frame's Parquet output if `output_column` is left as it is. `multilingual` is as in
    `plaudit.load`: the driver finds the encoder and ships it, so executors need no network.
    """
    asked = checked_tasks(tasks)
    position = _text_position(dataframe, text_column)
    if output_column.lower() in map(str.lower, dataframe.columns):
        raise DataError(f"The data frame has a column {output_column!r} already. Drop it, or pass output_column.")
    folders = [open_model(model) for model in ([models] if isinstance(models, str | os.PathLike) else models)]
    analyzer = load(*(folder.path for folder in folders), multilingual=multilingual)
    session = dataframe.sparkSession
    archives: dict[str, str] = {
        folder.manifest.kind: _ship(session, folder.fingerprint, _files_of(folder)) for folder in folders
    }
    if network := analyzer.multilingual_network:
        archives["multilingual"] = _ship(session, network.manifest.fingerprint, network.files)
    found = tuple(
        _Model(model["kind"], model["fingerprint"], archives.get(model["kind"])) for model in analyzer.describe_models()
    )
    result = from_arrow_schema(result_schema(analyzer.labels))
    schema = StructType([*dataframe.schema.fields, StructField(output_column, result)])
    work = partial(_analyze_batches, models=found, position=position, tasks=asked, output_column=output_column)
    # Spark selects the input by name, which a name that a join has doubled would not survive.
    return dataframe.toDF(*(f"_{place}" for place in range(len(dataframe.columns)))).mapInArrow(work, schema)


def _text_position(dataframe: DataFrame, text_column: str) -> int:
    names = dataframe.columns
    places = [place for place, name in enumerate(names) if name == text_column] or [
        place for place, name in enumerate(names) if name.lower() == str(text_column).lower()
    ]
    if len(places) != 1:
        fault = "more than one column" if places else "no column"
        raise DataError(f"The data frame has {fault} {text_column!r}. Its columns are: {listed(names)}.")
    kind = dataframe.schema.fields[places[0]].dataType
    if not isinstance(kind, StringType | NullType):
        raise DataError(f"The column {text_column!r} holds {kind.simpleString()}, not text. Cast it to string.")
    return places[0]


def _files_of(folder: Folder) -> dict[str, Path]:
    return {name: folder.path / name for name in [MANIFEST, *folder.manifest.files]}


def _ship(session: SparkSession, fingerprint: str, files: dict[str, Path]) -> str:
    """Send a model's files to the executors, once, and return the name that they unpack it under."""
    archive = _archive_folder() / f"plaudit-{fingerprint}.zip"
    if not archive.exists():
        with replacing(archive) as draft, ZipFile(draft, "w", strict_timestamps=False) as packed:
            for name, path in files.items():
                packed.write(path, name)
    # Sessions of one context share its archives, and may not add one twice. With Spark Connect, each has its own.
    shipped = _shipped.setdefault(getattr(session, "sparkContext", session), set())
    if archive.name not in shipped:
        session.addArtifact(str(archive), archive=True)
        shipped.add(archive.name)
    return archive.name


@cache
def _archive_folder() -> Path:
    """It lasts as long as the driver, since an executor that joins late fetches the archives then."""
    folder = Path(tempfile.mkdtemp(prefix="plaudit-spark-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def _analyze_batches(
    batches: Iterable[pa.RecordBatch],
    *,
    models: tuple[_Model, ...],
    position: int,
    tasks: list[str],
    output_column: str,
) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        analyzer = _worker_analyzer(models)
        for start in range(0, len(batch), _ROWS_AT_ONCE):
            rows = batch.slice(start, _ROWS_AT_ONCE)
            # Spark does not check that a string is UTF-8, and one damaged cell must not fail the job.
            cells = rows.column(position).cast(pa.large_binary()).to_pylist()
            texts = [None if cell is None else cell.decode(errors="replace") for cell in cells]
            results = to_arrow(analyzer.analyze(texts, tasks), analyzer.labels)
            yield rows.append_column(output_column, results.to_struct_array().combine_chunks())


@lru_cache(maxsize=2)
def _worker_analyzer(models: tuple[_Model, ...]) -> Analyzer:
    """Spark keeps a Python worker for each core from task to task, and this keeps the models in it."""
    from pyspark import SparkFiles  # executors have it, and a Spark Connect client does not

    paths = {
        model.kind: Path(SparkFiles.get(model.archive)) if model.archive else BUNDLED / model.kind for model in models
    }
    encoder = paths.pop("multilingual", None)
    analyzer = analyzer_for(list(map(open_folder, paths.values())), 1, encoder or False)
    for model, here in zip(models, analyzer.describe_models(), strict=True):
        if here["fingerprint"] != model.fingerprint:
            raise ModelError(
                f"This executor's bundled {model.kind} model is not the driver's. Install the same Plaudit on both."
            )
    return analyzer

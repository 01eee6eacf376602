"""A folder of Parquet parts, as `analyze -o DIR/` writes it."""

import json
from pathlib import Path

from plaudit.errors import DataError

# Arrow and Spark pass over files whose names start with an underscore or a dot.
JOB_FILE = "_job.json"


def parts_of(folder: Path) -> list[Path]:
    return sorted(part for part in folder.glob("*.parquet") if not part.name.startswith(("_", ".")))


def read_job(folder: Path) -> dict:
    try:
        return dict(json.loads((folder / JOB_FILE).read_bytes()))
    except (ValueError, TypeError) as error:
        raise DataError(f"{folder / JOB_FILE} is damaged. Delete the folder and run the job again.") from error


def finished_parts(folder: Path) -> list[Path]:
    parts = parts_of(folder)
    if (folder / JOB_FILE).exists() and len(parts) != read_job(folder).get("parts"):
        raise DataError(f"{folder} holds an unfinished job. Run the same `plaudit analyze` command again to finish it.")
    if not parts:
        raise DataError(f"{folder} is a folder with no Parquet parts. Name the files in it instead.")
    return parts

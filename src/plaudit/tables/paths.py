"""The files that a user names."""

import shutil
import sys
import tempfile
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

from plaudit.errors import DataError

Paths = str | Path | Iterable[str | Path]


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
    copy = scratch_folder(cleanup) / "input"
    with copy.open("wb") as target:
        shutil.copyfileobj(sys.stdin.buffer if name == "-" else cleanup.enter_context(path.open("rb")), target)
    return copy


def scratch_folder(cleanup: ExitStack) -> Path:
    return Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="plaudit-")))

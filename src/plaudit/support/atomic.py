"""Outputs that appear whole or not at all."""

import os
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

SCRATCH_PREFIX = ".plaudit-"


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a scratch path for a file or folder, and move it to `target` if the block succeeds.

    The result is what writing in place would give: a link is followed, and what exists keeps its mode and owner.
    """
    if target.exists() and not (target.is_file() or target.is_dir()):
        with _pouring_into(target) as draft:
            yield draft
        return
    real = Path(os.path.realpath(target))
    with scratch_beside(real) as scratch:
        draft = scratch / "new" / target.name
        draft.parent.mkdir()
        yield draft
        if real.exists():
            _copy_access(real, draft)
        if draft.is_dir() and real.is_dir():
            real.rename(scratch / "old")  # a folder cannot be renamed over one that holds files
        draft.replace(real)


@contextmanager
def scratch_beside(target: Path) -> Iterator[Path]:
    """A folder whose content can be renamed to `target`, and then has the permissions usual there."""
    # Not mkdtemp: on Windows, all that is made inside its folder stays the owner's alone, wherever it is moved.
    outer = target.parent / f"{SCRATCH_PREFIX}{secrets.token_hex(6)}"
    target.parent.mkdir(parents=True, exist_ok=True)
    (outer / "work").mkdir(parents=True)
    try:
        with suppress(OSError):  # some file systems have no modes
            outer.chmod(0o700)  # the draft of a private file is private too
        yield outer / "work"
    finally:
        shutil.rmtree(outer, ignore_errors=True)


def _copy_access(old: Path, new: Path) -> None:
    if hasattr(os, "chown"):
        for owner in (-1, old.stat().st_uid):  # anyone may keep the group, and only root the owner
            with suppress(OSError):
                os.chown(new, owner, old.stat().st_gid)
    if old.is_dir() == new.is_dir():
        with suppress(OSError):
            shutil.copymode(old, new)


@contextmanager
def _pouring_into(stream: Path) -> Iterator[Path]:
    """A pipe or a device, such as /dev/stdout, is written to and never replaced."""
    with tempfile.TemporaryDirectory(prefix="plaudit-") as scratch:
        yield (draft := Path(scratch, stream.name))
        with draft.open("rb") as source, stream.open("wb") as sink:
            shutil.copyfileobj(source, sink)

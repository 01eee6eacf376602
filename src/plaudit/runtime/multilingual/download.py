"""The pretrained encoder's files: from a folder that the user names, the Hub's cache, or else the Hub."""

import errno
import os
import sys
from pathlib import Path

from plaudit.errors import ModelError, needs_extra
from plaudit.runtime.folder import file_digest
from plaudit.runtime.multilingual.folder import PinnedFile, Pretrained

FOLDER_VARIABLE = "PLAUDIT_ENCODER_FOLDER"
_MEGABYTE = 1_000_000


def pretrained_files(pinned: Pretrained, folder: str | os.PathLike[str] | None = None) -> dict[str, Path]:
    """Each file's path, checked against its hash. With a folder, or with the files cached, no connection is made."""
    if folder := folder or os.environ.get(FOLDER_VARIABLE):
        return {name: _named(Path(folder, name), pinned) for name in pinned.files}
    with needs_extra("multilingual"):
        from huggingface_hub import try_to_load_from_cache

    cached = {name: try_to_load_from_cache(pinned.repository, name, revision=pinned.revision) for name in pinned.files}
    found = {name: Path(path) for name, path in cached.items() if isinstance(path, str)}
    whole = {name: path for name, path in found.items() if _is(path, pinned.files[name])}
    if missing := [name for name in pinned.files if name not in whole]:
        why = "again, since the copy here is damaged" if found.keys() - whole.keys() else "once"
        size = _megabytes(pinned, missing)
        print(f"Downloading {size} of {pinned.repository} from the Hugging Face Hub, {why}.", file=sys.stderr)
    return whole | {name: _download(pinned, name, is_damaged=name in found) for name in missing}


def _named(path: Path, pinned: Pretrained) -> Path:
    wanted = f"{' and '.join(pinned.files)} of {pinned.repository}, at commit {pinned.revision[:7]}"
    if not path.is_file():
        raise ModelError(f"{path} is missing. The encoder's folder must hold {wanted}.")
    if not _is(path, pinned.files[path.name]):
        raise ModelError(f"{path} is damaged, or is another model's. Copy in {wanted}.")
    return path.absolute()


def _download(pinned: Pretrained, name: str, *, is_damaged: bool) -> Path:
    """The Hub's client shows the progress, locks the file against other runs, and names it only once it is whole."""
    from huggingface_hub import hf_hub_download

    elsewhere = f"copy {' and '.join(pinned.files)} into a folder and name it with --encoder-folder"
    try:
        path = hf_hub_download(
            pinned.repository, name, revision=pinned.revision, force_download=is_damaged, library_name="plaudit"
        )
    except Exception as error:  # the client lets through whatever its HTTP library raises
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EACCES, errno.EROFS):
            raise ModelError(
                f"The multilingual encoder could not be stored ({error.strerror}). It needs "
                f"{_megabytes(pinned, list(pinned.files))}: make room, or set HF_HOME to a folder that has it."
            ) from error
        cause = str(error).strip().partition("\n")[0].partition(". ")[0].rstrip(".")
        raise ModelError(
            f"The multilingual encoder, {pinned.repository}, could not be downloaded ({cause}). "
            f"Check the connection and try again, or {elsewhere}."
        ) from error
    if not _is(Path(path), pinned.files[name]):
        raise ModelError(
            f"The download of {name} is damaged: its hash is not the pinned one. Try again, or {elsewhere}."
        )
    return Path(path)


def _is(path: Path, pinned: PinnedFile) -> bool:
    return path.stat().st_size == pinned.size and file_digest(path) == pinned.sha256


def _megabytes(pinned: Pretrained, names: list[str]) -> str:
    return f"{-(-sum(pinned.files[name].size for name in names) // _MEGABYTE):,} MB"

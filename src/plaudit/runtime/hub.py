"""Model folders named as hf://owner/name, fetched from the Hugging Face Hub."""

import os
import re
import shutil
from pathlib import Path

from plaudit.errors import ModelError, needs_extra
from plaudit.runtime.folder import MANIFEST, Folder, open_folder, read_manifest
from plaudit.support.atomic import scratch_beside

SCHEME = "hf://"
_PART = r"\w[\w.-]*"
_REFERENCE = re.compile(
    rf"{SCHEME}(?P<repository>{_PART}/{_PART})(?:@(?P<revision>{_PART}))?(?P<subfolder>(?:/{_PART})*)/?", re.ASCII
)


def open_model(reference: str | os.PathLike[str]) -> Folder:
    """A folder as a user names it: a path, or hf://owner/name."""
    return open_folder(resolve_model(reference))


def resolve_model(reference: str | os.PathLike[str]) -> Path:
    """The folder that `reference` names. Only a string that starts with hf:// is ever looked for on the Hub.

    The whole form is hf://owner/name[@revision][/subfolder].
    """
    if not (isinstance(reference, str) and reference.startswith(SCHEME)):
        return Path(reference)
    parts = _REFERENCE.fullmatch(reference)
    if parts is None:
        raise ModelError(f"{reference} is not a Hub address. Write it as {SCHEME}owner/name[@revision][/subfolder].")
    with needs_extra("hub"):
        from huggingface_hub import errors

    try:
        return _fetch(reference, parts["repository"], parts["revision"], parts["subfolder"].lstrip("/"))
    except errors.RevisionNotFoundError as error:
        raise ModelError(f"{reference}: there is no branch, tag or commit {parts['revision']!r}. Check it.") from error
    except errors.RepositoryNotFoundError as error:
        raise ModelError(
            f"{reference} is not on the Hub, or is private or gated. Check the name, or set HF_TOKEN."
        ) from error
    except ModelError:
        raise
    except Exception as error:  # the Hub's client lets through whatever its HTTP library raises
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise ModelError(
            f"{reference} could not be downloaded ({cause}). Check the name and the connection, or give a local folder."
        ) from error


def _fetch(reference: str, repository: str, revision: str | None, subfolder: str) -> Path:
    from huggingface_hub import cached_assets_path, snapshot_download

    def download(names: list[str], revision: str | None) -> Path:
        patterns = [Path(subfolder, name).as_posix() for name in names]
        return Path(snapshot_download(repository, revision=revision, allow_patterns=patterns, library_name="plaudit"))

    # The manifest comes alone, so that naming some other kind of model does not download its gigabytes.
    snapshot = download([MANIFEST], revision)
    commit, source = snapshot.name, snapshot / subfolder
    if not (source / MANIFEST).is_file():
        raise ModelError(
            f"{reference} has no {MANIFEST}, so it is not a Plaudit model. Name one that `plaudit train` wrote, "
            "with its subfolder if it is in one."
        )
    home = cached_assets_path("plaudit", namespace=repository, subfolder=commit)
    folder = home / subfolder.replace("/", "--") / (source.name if subfolder else repository.partition("/")[2])
    if not folder.is_dir():
        names = [MANIFEST, *read_manifest(source).files]
        download(names, commit)
        if missing := [name for name in names if not (source / name).is_file()]:
            raise ModelError(f"{reference} lacks {missing[0]}. Upload the whole model folder again.")
        _copy_whole([source / name for name in names], folder)
    return folder


def _copy_whole(files: list[Path], folder: Path) -> None:
    """The Hub's cache is made of symlinks, and ONNX Runtime refuses weights that resolve outside a graph's folder."""
    with scratch_beside(folder) as scratch:
        draft = scratch / folder.name
        draft.mkdir()
        for file in files:
            shutil.copyfile(file, draft / file.name)
        try:
            draft.rename(folder)
        except OSError:
            if not folder.is_dir():  # otherwise another process got there first, and may be reading it
                raise

"""Fetch the paper's own files, once."""

from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from plaudit.errors import DataError
from plaudit.papers.study import Progress
from plaudit.support.atomic import replacing
from plaudit.support.cache import cache_home

SOURCE = "https://snap.stanford.edu/data/amazon/productGraph/categoryFiles/"
_GZIP_MARK = b"\x1f\x8b"


def cache_folder() -> Path:
    return cache_home() / "papers"


def download(name: str, mirror: str | None, progress: Progress) -> Path:
    """A file is in the cache only once it is whole."""
    target, url = cache_folder() / name, f"{(mirror or SOURCE).rstrip('/')}/{name}"
    if target.exists():
        return target
    try:
        with urlopen(url, timeout=60) as response, replacing(target) as draft, draft.open("wb") as file:
            size = int(response.headers.get("Content-Length", 0))
            with progress(size, f"Downloading {name}, in bytes") as advance:
                while block := response.read(1 << 20):
                    if not file.tell() and not block.startswith(_GZIP_MARK):
                        raise ValueError("the answer is not a gzip file")
                    advance(file.write(block))
            if file.tell() < max(size, 1):
                raise ValueError(f"the answer ended after {file.tell():,} of {size:,} bytes")
    except (OSError, HTTPException, ValueError) as error:
        raise DataError(
            f"Could not download {url} ({error}). Try again, or fetch it yourself and name its folder with --data."
        ) from error
    return target

"""Bytes to text."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from plaudit.errors import DataError
from plaudit.support.wording import counted

BLOCK_BYTES = 1 << 20


@contextmanager
def open_bytes(path: Path, name: str) -> Iterator[Any]:
    """Open a file, through gzip if it is compressed, whatever it is called."""
    with path.open("rb") as raw:
        try:
            yield gzip.GzipFile(fileobj=raw) if raw.peek(2)[:2] == b"\x1f\x8b" else raw
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise DataError(f"{name} is cut off or damaged ({error}). Copy or download it again.") from error


@dataclass(frozen=True, slots=True)
class TextFile:
    """With `is_forced`, the user named the encoding, and bytes that do not fit it become U+FFFD."""

    path: Path
    name: str
    encoding: str
    is_forced: bool

    @classmethod
    def at(cls, path: Path, name: str, encoding: str | None) -> "TextFile":
        if encoding is None:
            return cls(path, name, _detect_encoding(path, name), is_forced=False)
        try:
            io.TextIOWrapper(io.BytesIO(), encoding)
        except LookupError as error:
            raise DataError(f"--encoding {encoding} is not known. Usual ones are utf-8, utf-16 and cp1252.") from error
        return cls(path, name, encoding, is_forced=True)

    @contextmanager
    def open(self) -> Iterator[IO[str]]:
        """Line ends are left as they are, so that a line break inside a cell is kept."""
        encoding = "utf-8-sig" if codecs.lookup(self.encoding).name == "utf-8" else self.encoding
        with open_bytes(self.path, self.name) as raw:
            try:
                yield io.TextIOWrapper(raw, encoding, "replace" if self.is_forced else "strict", newline="")
            except UnicodeError as error:
                raise _undecodable(self.name) from error

    def notes(self) -> list[str]:
        if not self.is_forced:
            return []
        replacing, dropping = (codecs.getincrementaldecoder(self.encoding)(how) for how in ("replace", "ignore"))
        with open_bytes(self.path, self.name) as raw:
            blocks = iter(lambda: raw.read(BLOCK_BYTES), b"")
            try:
                damaged = sum(len(replacing.decode(block)) - len(dropping.decode(block)) for block in blocks)
            except UnicodeError as error:
                raise _undecodable(self.name) from error
        damaged += len(replacing.decode(b"", final=True))
        characters = counted(damaged, "damaged character")
        return [f"{characters} (bytes that are not {self.encoding}) replaced with \ufffd."] if damaged else []


def _detect_encoding(path: Path, name: str) -> str:
    from charset_normalizer import from_bytes

    with open_bytes(path, name) as raw:
        sample = raw.read(BLOCK_BYTES)
        if sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            return "utf-32" if sample.startswith(codecs.BOM_UTF32_LE) else "utf-16"
        if sample.count(0) > len(sample) / 4:
            candidates = ["utf_16_le", "utf_16_be"]
        else:
            candidates = ["utf_8", "cp1252"]
            while sample and sample.isascii():  # ASCII fits both, so it decides nothing
                sample = raw.read(BLOCK_BYTES)
            sample += raw.readline(BLOCK_BYTES).rstrip(bytes(range(128, 256))) if sample else b""
    # Emoji and escape codes look like noise to the detector, so it may reject nothing for its looks.
    matches = from_bytes(sample, cp_isolation=candidates, threshold=100, preemptive_behaviour=False)
    if "utf_8" in candidates and any("utf_8" in match.could_be_from_charset for match in matches):
        return "utf-8"
    best = matches.best()
    if best is None or best.chaos > 0.5 or (best.encoding == "cp1252" and _is_mostly_utf8(sample)):
        raise _undecodable(name)
    return best.encoding


def _is_mostly_utf8(sample: bytes) -> bool:
    """Damaged UTF-8 often passes as cp1252, which would garble every sound accent in it."""
    text = sample.decode(errors="replace")
    return len(text) - len(text.encode("ascii", "ignore")) >= 2 * text.count("\ufffd")


def _undecodable(name: str) -> DataError:
    return DataError(
        f"{name} has damaged bytes, or is not text in UTF-8, UTF-16 or Windows-1252. Pass --encoding utf-8 to read "
        "it with the damaged characters replaced and counted, or give its real encoding with --encoding."
    )

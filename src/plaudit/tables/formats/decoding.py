"""Bytes to text, and the limits on how much of either a file may unfold into."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from plaudit.errors import DataError, OptionError
from plaudit.support.wording import counted

MAX_LINE_CHARACTERS = 50_000_000
_BLOCK_BYTES = 1 << 16
_ENCODINGS = "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252 cp1250 cp1251 gb18030 big5 cp932 cp949"


def most_unpacked(packed_bytes: int) -> int:
    """Reviews pack to a third or a tenth of their size. Only a file made to swell packs to a hundredth."""
    return 100 * max(packed_bytes, 10**6)


def swollen(name: str) -> DataError:
    return DataError(f"{name} unpacks to over 100 MB and 100 times its size. If it is sound, unpack it first.")


@contextmanager
def open_bytes(path: Path, name: str) -> Iterator[Any]:
    """Open a file, through gzip if it is compressed, whatever it is called."""
    with path.open("rb") as raw:
        try:
            yield gzip.GzipFile(fileobj=raw) if raw.peek(2)[:2] == b"\x1f\x8b" else raw
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise DataError(f"{name} is cut off or damaged ({error}). Copy or download it again.") from error


class TextFile:
    """Where the user names the encoding, bytes that do not fit it become U+FFFD, and `notes` counts them."""

    def __init__(self, path: Path, name: str, encoding: str | None) -> None:
        self.path, self.name, self.errors = path, name, "replace" if encoding else "strict"
        try:
            self.encoding = codecs.lookup(io.TextIOWrapper(io.BytesIO(), encoding or self._guess()).encoding).name
        except LookupError as error:
            raise DataError(f"--encoding {encoding} is not known. Usual ones are utf-8, utf-16 and cp1252.") from error

    def _guess(self) -> str:
        with open_bytes(self.path, self.name) as raw:
            while (block := raw.read(_BLOCK_BYTES)) and block.isascii() and b"\0" not in block:
                pass  # ASCII fits every encoding, so it decides nothing
            block += raw.read(_BLOCK_BYTES)
        # Damaged UTF-8 can pass for a one-byte encoding, which would garble every sound accent in it.
        text = block.decode(errors="replace")
        if "\0" not in text and len(text) - len(text.encode("ascii", "ignore")) >= 2 * text.count("\ufffd"):
            return "utf-8"
        import chardet

        return chardet.detect(block, include_encodings=_ENCODINGS.split(), compat_names=False)["encoding"] or "utf-8"

    @contextmanager
    def open(self) -> Iterator[IO[str]]:
        """Line ends are left as they are, so that a line break inside a cell is kept."""
        with open_bytes(self.path, self.name) as raw:
            try:
                encoding = "utf-8-sig" if self.encoding == "utf-8" else self.encoding
                yield io.TextIOWrapper(raw, encoding, self.errors, newline="")
            except UnicodeError as error:
                raise OptionError(
                    f"{self.name} has damaged bytes, or is not text in {self.encoding}.",
                    f"Pass --encoding {self.encoding} to read it with the damaged characters replaced and counted, "
                    "or give its real encoding with --encoding.",
                    "encoding",
                ) from error

    def lines(self) -> Iterator[str]:
        with self.open() as stream:
            while line := stream.readline(MAX_LINE_CHARACTERS):
                if len(line) == MAX_LINE_CHARACTERS:
                    raise DataError(f"{self.name} has a line of {len(line):,} characters or more. Export it again.")
                yield line

    def notes(self) -> list[str]:
        if self.errors == "strict":
            is_sure = self.encoding.startswith("utf")
            return [] if is_sure else [f"read as {self.encoding}. If letters look wrong, name another with --encoding."]
        with self.open() as replacing, self.open() as dropping:
            dropping.reconfigure(errors="ignore")  # type: ignore[attr-defined]
            damaged = _length(replacing) - _length(dropping)
        characters = counted(damaged, "damaged character")
        return [f"{characters} (bytes that are not {self.encoding}) replaced with \ufffd."] if damaged else []


def _length(stream: IO[str]) -> int:
    return sum(map(len, iter(lambda: stream.read(_BLOCK_BYTES), "")))

"""Records kept on disk, so that memory does not grow with the reviews' text."""

import marshal
import tempfile
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any


class Spool:
    """A list of tuples of plain values. Append them all, then read them in any order."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._ends = array("q", [0])

    def append(self, record: tuple[Any, ...]) -> None:
        self._ends.append(self._ends[-1] + self._file.write(marshal.dumps(record)))

    def __len__(self) -> int:
        return len(self._ends) - 1

    def __getitem__(self, index: int) -> Any:
        self._file.seek(self._ends[index])
        return marshal.loads(self._file.read(self._ends[index + 1] - self._ends[index]))


@contextmanager
def open_spool() -> Iterator[Spool]:
    with tempfile.TemporaryFile(prefix="plaudit-") as file:
        yield Spool(file)

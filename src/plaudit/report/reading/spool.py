"""Records kept on disk, so that memory does not grow with the reviews' text."""

import marshal
import tempfile
import threading
import weakref
from array import array
from typing import Any


class Spool:
    """A list of tuples of plain values. Append them all, then read them in any order. Its file goes when it does."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile(prefix="plaudit-")  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._ends = array("q", [0])
        self._lock = threading.Lock()

    def append(self, record: tuple[Any, ...]) -> None:
        self._ends.append(self._ends[-1] + self._file.write(marshal.dumps(record)))

    def __getitem__(self, index: int) -> Any:
        with self._lock:
            self._file.seek(self._ends[index])
            return marshal.loads(self._file.read(self._ends[index + 1] - self._ends[index]))

"""Where reviews came from, and what became of every row."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from plaudit.report.reviews import Indices


@dataclass(frozen=True, kw_only=True)
class Origin:
    """`row` counts from 0, below the header."""

    file: str
    row: int


@dataclass(frozen=True, eq=False)
class Rows:
    """Some reviews' origins, which are spelled out only when they are read. `reviews` index `Findings.reviews`."""

    reviews: Indices
    _files: Sequence[str]
    _file: Indices
    _row: Indices

    def __len__(self) -> int:
        return len(self.reviews)

    def __iter__(self) -> Iterator[Origin]:
        for file, row in zip(self._file[self.reviews].tolist(), self._row[self.reviews].tolist(), strict=True):
            yield Origin(file=self._files[file], row=row)


@dataclass(frozen=True, kw_only=True)
class Languages:
    """Rows by ISO 639-1 code, the commonest first. Duplicates, and rows too short to tell, are in neither."""

    analyzed: dict[str, int]
    unreadable: dict[str, int]


@dataclass(frozen=True, kw_only=True)
class Counts:
    """`total` is the sum of the others."""

    total: int
    analyzed: int
    duplicates: int
    filtered: int
    skipped: dict[str, int]

"""Analyze rows in chunks, so that memory stays flat."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Protocol

from plaudit.results import Result
from plaudit.tables.rows import Row

CHUNK_ROWS = 2000
CHUNK_CHARACTERS = 8_000_000


class Analyzes(Protocol):
    def analyze(self, texts: Any, tasks: Any = None) -> list[Result]: ...


def chunks(rows: Iterable[Row], size: int = CHUNK_ROWS) -> Iterator[list[Row]]:
    """Up to `size` rows at a time, and fewer where they are very long."""
    chunk: list[Row] = []
    characters = 0
    for row in rows:
        chunk.append(row)
        characters += len(row.text or "")
        if len(chunk) == size or characters >= CHUNK_CHARACTERS:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk


def analyze_chunk(rows: Sequence[Row], analyzer: Analyzes, tasks: Sequence[str] | None = None) -> list[Result]:
    results = iter(analyzer.analyze([row.text for row in rows if not row.malformed], tasks=tasks))
    return [Result(None, "malformed") if row.malformed else next(results) for row in rows]


def analyze_rows(
    rows: Iterable[Row], analyzer: Analyzes, tasks: Sequence[str] | None = None
) -> Iterator[tuple[Row, Result]]:
    """One result per row, in order."""
    for chunk in chunks(rows):
        yield from zip(chunk, analyze_chunk(chunk, analyzer, tasks), strict=True)

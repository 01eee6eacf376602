"""A first pass over a file: how many rows it has, which columns, and an even sample to guess from."""

from collections.abc import Iterable
from typing import Any

from plaudit.tables.cells import Record

SAMPLE_ROWS = 1000
_SAMPLE_CHARACTERS = 200


class Survey:
    """`kinds` gives the types that each column's values have."""

    def __init__(self, kinds: dict[str, Any]) -> None:
        self.kinds: dict[str, set[Any]] = {name: {kind} - {None} for name, kind in kinds.items()}
        self._kinds_are_known = bool(kinds) and None not in kinds.values()
        self._rows: list[Record] = []
        self._seen, self._step = 0, 1

    def add(self, record: Record) -> None:
        if not self._kinds_are_known:
            for name, cell in record.items():
                kinds = self.kinds.setdefault(name, set())
                if cell is not None:
                    kinds.add(object if type(cell) is int and abs(cell) > 2**53 else type(cell))
        if self._seen % self._step == 0:
            self._rows.append(dict(_cells(record)))
            if len(self._rows) == 2 * SAMPLE_ROWS:
                self._rows, self._step = self._rows[::2], 2 * self._step
        self._seen += 1

    def sample(self) -> dict[str, list[Any]]:
        """Cells by column. A cell inside an object is also there under its dotted path."""
        names = dict.fromkeys(self.kinds) | {name: None for row in self._rows for name in row}
        return {name: [row.get(name) for row in self._rows] for name in names}


def _cells(record: Record, prefix: str = "") -> Iterable[tuple[str, Any]]:
    for name, cell in record.items():
        if isinstance(cell, dict):
            yield f"{prefix}{name}", {}
            if prefix.count(".") < 3:
                yield from _cells(cell, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", cell[:_SAMPLE_CHARACTERS] if isinstance(cell, str | list) else cell

"""A first pass over a file: which columns it has, and an even sample to guess from."""

from typing import Any

from plaudit.tables.cells import Record, dotted_cells

SAMPLE_ROWS = 1000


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
            cells = dotted_cells(record)
            self._rows.append({name: cell[:200] if isinstance(cell, str | list) else cell for name, cell in cells})
            if len(self._rows) == 2 * SAMPLE_ROWS:
                self._rows, self._step = self._rows[::2], 2 * self._step
        self._seen += 1

    def sample(self) -> dict[str, list[Any]]:
        """Cells by column. A cell inside an object is also there under its dotted path."""
        names = dict.fromkeys(self.kinds) | {name: None for row in self._rows for name in row}
        return {name: [row.get(name) for row in self._rows] for name in names}

"""Find the header among a sheet's first rows, and name the cells of the rows under it."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from plaudit.support.wording import counted
from plaudit.tables.cells import as_text, is_blank
from plaudit.tables.formats.base import Source
from plaudit.tables.rows import MAIN_ROLES, ReadOptions, Row
from plaudit.tables.schema.header_names import HINTED, name_fit, squeezed

HEAD_ROWS = 30
is_value = re.compile(r"\s*\d[\d.,/:TZ +-]*([AP]M)?").fullmatch


def roles_named(cells: Sequence[Any], options: ReadOptions) -> set[str]:
    names = [cell for cell in cells if isinstance(cell, str) and len(cell) <= 200]
    return {
        role
        for role in MAIN_ROLES
        if any(name_fit(name, role) > HINTED for name in names)
        or any(asked and squeezed(asked) in map(squeezed, names) for asked in options.columns(role))
    }


def find_named_header(rows: Sequence[Sequence[Any]], options: ReadOptions) -> int | None:
    """The first row that names the most roles. A title or export details may stand above it."""
    best, best_count = None, 0.0
    for index, cells in enumerate(rows):
        roles = roles_named(cells, options)
        # Below the top, one familiar word is as likely to be a value, or a label in "Date: ...".
        is_plausible = len(roles) > 1 or index == 0 or ("text" in roles and width(rows[0]) < width(cells))
        count = len(roles) + ("text" in roles) + (width(cells) > 1) / 2
        if roles and is_plausible and count > best_count and not reads_as_data(cells, options):
            best, best_count = index, count
    return best


def reads_as_data(cells: Sequence[Any], options: ReadOptions) -> bool:
    """Whether a row holds values or sentences, where a header would hold names or questions."""
    roles = roles_named(cells, options)
    if len(roles) > 1 or (options.text_column and "text" in roles):
        return False
    texts = [as_text(cell).strip() for cell in cells if not is_blank(cell)]
    if "text" in roles:
        return any(len(text.split()) > 3 and text.endswith((".", "!")) for text in texts)
    if roles and len(texts) > 2:
        return any(map(is_value, texts))
    longest_name = 1 if len(texts) == 1 else 4
    return any(
        is_value(text) or text.endswith((".", "!")) or (len(text.split()) > longest_name and not text.endswith("?"))
        for text in texts
        if not name_fit(text, "text")
    )


def column_names(cells: Sequence[Any]) -> list[str]:
    """Name the unnamed columns by position, and number the repeats."""
    names: dict[str, None] = {}
    for position, cell in enumerate(cells, start=1):
        name = as_text(cell).strip() or f"column{position}"
        while name in names:
            name = f"{name}_{position}"
        names[name] = None
    return list(names)


def width(cells: Sequence[Any]) -> int:
    return sum(not is_blank(cell) for cell in cells)


class Grid(Source):
    """Rows under a header, of which the first may be more header, as survey tools write their questions."""

    _header_rows = 0

    def rows(self) -> Iterator[Row]:
        return islice(self._rows(), self._header_rows, None)

    def _rows(self) -> Iterator[Row]:
        raise NotImplementedError

    def _find_captions(self) -> None:
        head = [{name: as_text(cell) for name, cell in row.input.items()} for row in islice(self._rows(), 12)]
        for at, cells in enumerate(head[:2]):
            if any(cell.startswith('{"ImportId"') for cell in cells.values()) or (at == 0 and _are_captions(head)):
                self._header_rows, self.captions = at + 1, head[0]
        if self._header_rows:
            self.notes.append(f"the header goes on for {counted(self._header_rows, 'more row')}, not read as reviews.")


def _are_captions(head: list[dict[str, str]]) -> bool:
    """Whether the first row has no value, and has a name or a question where the rows below have values."""
    first, *below = head
    return not any(map(is_value, first.values())) and any(
        cell == "Open-Ended Response"
        or (
            (cell.endswith("?") or name_fit(cell, "rating") > HINTED or name_fit(cell, "date"))
            and len(cell) > 2
            and 2 * sum(bool(is_value(row.get(name, ""))) for row in below) > len(below)
        )
        for name, cell in first.items()
    )

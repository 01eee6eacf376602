"""Find the header among a sheet's first rows, and turn the rows under it into records."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from plaudit.tables.cells import Record, as_text, is_blank
from plaudit.tables.formats.base import Broken
from plaudit.tables.rows import ROLES, ReadOptions
from plaudit.tables.schema.header_names import HINTED, name_fit, squeezed

HEAD_ROWS = 30


def roles_named(cells: Sequence[Any], options: ReadOptions) -> set[str]:
    names = [cell for cell in cells if isinstance(cell, str) and len(cell) <= 200]
    found = {role for role in ROLES if any(name_fit(name, role) > HINTED for name in names)}
    given = {role for role in ROLES if (asked := options.column(role)) and squeezed(asked) in map(squeezed, names)}
    return found | given


def find_named_header(rows: Sequence[Sequence[Any]], options: ReadOptions) -> int | None:
    """The first row that names the most roles. A title or export details may stand above it."""
    best, best_count = None, 0.0
    for index, cells in enumerate(rows):
        roles = roles_named(cells, options)
        # Below the top, one familiar word is as likely to be a value, or a label in "Date: ...".
        is_plausible = len(roles) > 1 or index == 0 or ("text" in roles and _width(rows[0]) < _width(cells))
        count = len(roles) + ("text" in roles) + (_width(cells) > 1) / 2
        if roles and is_plausible and count > best_count and not reads_as_data(cells, options):
            best, best_count = index, count
    return best


def first_full_row(rows: Sequence[Sequence[Any]]) -> int:
    """Where a table with no familiar header starts."""
    widths = [_width(cells) for cells in rows]
    usual = sorted(widths)[len(widths) // 2]
    return next(index for index, width in enumerate(widths) if width >= min(usual, 2))


def reads_as_data(cells: Sequence[Any], options: ReadOptions) -> bool:
    """Whether a row holds values or sentences, where a header would hold names or questions."""
    roles = roles_named(cells, options)
    if len(roles) > 1 or (options.text_column and "text" in roles):
        return False
    texts = [text.strip() for cell in cells if (text := as_text(cell)) and not is_blank(text)]
    if "text" in roles:
        return any(len(text.split()) > 3 and text.endswith((".", "!")) for text in texts)
    longest_name = 1 if len(texts) == 1 else 4
    return any(
        re.fullmatch(r"[\d.,/: -]+|.*[.!]", text) or (len(text.split()) > longest_name and not text.endswith("?"))
        for text in texts
        if not name_fit(text, "text")
    )


def column_names(cells: Sequence[Any]) -> list[str]:
    """Name the unnamed columns by position, and number the repeats."""
    names: dict[str, None] = {}
    for position, cell in enumerate(cells, start=1):
        name = (as_text(cell) or "").strip() or f"column{position}"
        while name in names:
            name = f"{name}_{position}"
        names[name] = None
    return list(names)


def records_under(header: Sequence[Any], rows: Iterable[list[Any] | Broken]) -> Iterator[Record | Broken]:
    """Rows of bare separators are not rows, and nor is the header again where exports were joined."""
    names = column_names(header)
    for cells in rows:
        if isinstance(cells, Broken):
            yield cells
        elif len(names) == 1 or (cells != header and not all(map(is_blank, cells))):
            yield dict(zip(names, cells, strict=False))


def _width(cells: Sequence[Any]) -> int:
    return sum(not is_blank(cell) for cell in cells)

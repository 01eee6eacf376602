"""What the page shows of an export, so that a person can confirm how it is read."""

import os
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from plaudit.errors import DataError, OptionError
from plaudit.tables.cells import as_text, cell_at, is_blank
from plaudit.tables.reader import Tables, open_tables
from plaudit.tables.rows import ReadOptions

_ROWS_SEARCHED = 200
_EXAMPLES = 3
_EXAMPLE_CHARACTERS = 140


@dataclass(frozen=True, slots=True)
class Problem:
    """`option` is the field of ReadOptions that would mend it, if any would."""

    message: str
    option: str | None = None


@dataclass(frozen=True, slots=True)
class Preview:
    """`examples` has a few cells of every column. `columns` and `rivals` are the first file's, by role."""

    rows: int = 0
    is_saved: bool = False
    examples: dict[str, list[str]] = field(default_factory=dict)
    columns: dict[str, str] = field(default_factory=dict)
    rivals: dict[str, list[str]] = field(default_factory=dict)
    problem: Problem | None = None


def preview(files: list[Path], options: ReadOptions) -> Preview:
    problem = None
    # Where the dates or the choice of text stop the reading, the columns are still shown, to choose from.
    for how in ({}, {"text_only": True}, {"roles": ()}):
        try:
            with open_tables(files, options, **how) as tables:  # type: ignore[arg-type]
                return replace(_describe(tables), problem=problem)
        except DataError as error:
            problem = problem or as_problem(error, files[0].parent)
    return Preview(problem=problem)


def as_problem(error: Exception, folder: Path) -> Problem:
    """Drop the service's paths, and any advice about flags: the page points at its own control instead."""
    message, option = (error.cause, error.option) if isinstance(error, OptionError) else (str(error), None)
    return Problem(message.replace(f"{folder}{os.sep}", ""), option)


def _describe(tables: Tables) -> Preview:
    if not tables.tables:
        return Preview(is_saved=tables.saved)
    table, rows = tables.tables[0], list(islice(tables, _ROWS_SEARCHED))
    guess = table.guess
    examples = {}
    for name in dict.fromkeys([*table.kinds, *guess.columns.values(), *(n for r in guess.rivals.values() for n in r)]):
        cells = (cell_at(row.input, name) for row in rows)
        texts = dict.fromkeys(as_text(cell)[:_EXAMPLE_CHARACTERS] for cell in cells if not is_blank(cell))
        examples[name] = list(texts)[:_EXAMPLES]
    return Preview(tables.row_count, tables.saved, examples, guess.columns, guess.rivals)

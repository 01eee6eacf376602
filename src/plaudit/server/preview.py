"""What the page shows of one file, so that a person can confirm how it is read."""

from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from plaudit.errors import DataError
from plaudit.runtime.analyzer import Analyzer
from plaudit.server.doubts import doubts_about
from plaudit.server.problems import Problem, as_problem
from plaudit.tables.cells import as_text, is_blank
from plaudit.tables.reader import Tables, open_tables
from plaudit.tables.rows import ReadOptions

_ROWS_PASSED, _ROWS_SAMPLED = 20_000, 300
_EXAMPLES = 3
_EXAMPLE_CHARACTERS = 140


@dataclass(frozen=True, slots=True)
class Preview:
    """`examples` has a few cells of every column. `columns` and `rivals` go by role, and `texts` make up the review.

    A `problem` stops the report. `warnings` only say that it would be poorer than the person may expect.
    """

    rows: int = 0
    is_saved: bool = False
    examples: dict[str, list[str]] = field(default_factory=dict)
    columns: dict[str, str] = field(default_factory=dict)
    rivals: dict[str, list[str]] = field(default_factory=dict)
    texts: list[str] = field(default_factory=list)
    sheets: list[str] = field(default_factory=list)
    sheets_read: list[str] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
    problem: Problem | None = None


def preview(file: Path, options: ReadOptions, analyzer: Analyzer) -> Preview:
    problem = None
    # Where the dates or the choice of text stop the reading, the columns are still shown, to choose from.
    for how in ({}, {"text_only": True}, {"roles": ()}):
        try:
            with open_tables(file, options, **how) as tables:  # type: ignore[arg-type]
                return replace(_describe(tables, analyzer), problem=problem)
        except DataError as error:
            problem = problem or as_problem(error, file.parent)
    return Preview(problem=problem)


def _describe(tables: Tables, analyzer: Analyzer) -> Preview:
    """An archive or a saved analysis may hold several tables. The first speaks for them."""
    if not tables.tables:
        return Preview(is_saved=tables.saved)
    table, step = tables.tables[0], max(1, min(tables.row_count, _ROWS_PASSED) // _ROWS_SAMPLED)
    rows = [row for row in islice(tables, 0, _ROWS_PASSED, step) if row.file == table.name and not row.malformed]
    guess, examples = table.guess, {}
    for name in dict.fromkeys([*table.kinds, *guess.columns.values(), *(n for r in guess.rivals.values() for n in r)]):
        texts = (as_text(cell)[:_EXAMPLE_CHARACTERS] for row in rows if not is_blank(cell := row.cell(name)))
        examples[name] = list(dict.fromkeys(texts))[:_EXAMPLES]
    source = tables.exports[0].source
    return Preview(
        rows=tables.row_count,
        is_saved=tables.saved,
        examples=examples,
        columns=guess.columns,
        rivals=guess.rivals,
        texts=guess.texts,
        sheets=source.sheet_names,
        sheets_read=[sheet.name for sheet in getattr(source, "sheets", ())],
        warnings=doubts_about(table, rows, list(examples), analyzer),
    )

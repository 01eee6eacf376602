"""Reviews with their statements marked, as `plaudit analyze` writes them."""

from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from typing import Any

from plaudit.corpora.aspects import records_with_text
from plaudit.corpora.examples import Corpus, StatementReview
from plaudit.corpora.opinions import Mention, NotInTextError, locate_mention
from plaudit.errors import DataError
from plaudit.results import STATEMENT_KINDS, Statement
from plaudit.support.wording import listed
from plaudit.tables.paths import Paths
from plaudit.tables.reader import Tables, open_tables
from plaudit.tables.rows import DEFAULT_OPTIONS, ReadOptions


def read_statements(
    paths: Paths, options: ReadOptions = DEFAULT_OPTIONS, *, on_open: Callable[[Tables], None] | None = None
) -> Corpus[StatementReview]:
    """A row with a statement that cannot be used is dropped whole, or its words would be learned as being none."""
    corpus: Corpus[StatementReview] = Corpus()
    with open_tables(paths, options, roles=("text",)) as tables:
        if on_open:
            on_open(tables)
        for export in tables.exports:
            if not export.saved and "statements" not in (columns := list(export.tables[export.name].kinds)):
                raise DataError(
                    f"{export.name} marks no statements: its columns are {listed(columns)}. It needs `statements` as "
                    "`plaudit analyze` writes it to JSON Lines or Parquet."
                )
            for text, record in records_with_text(export, corpus.dropped):
                if (statements := _checked(text, record.get("statements"), corpus.dropped)) is not None:
                    corpus.examples.append(StatementReview(text, statements))
    return corpus


def _checked(text: str, marked: Any, dropped: Counter[str]) -> tuple[Statement, ...] | None:
    if not isinstance(marked, list) or not all(isinstance(entry, dict) for entry in marked):
        dropped["statements not marked" if marked is None else "statements is not a list of objects"] += 1
        return None
    statements = []
    for entry in marked:
        try:
            span = locate_mention(text, Mention.of(entry), [])
        except NotInTextError:
            span = None
        kind = str(entry.get("kind")).strip().lower()
        if span is None or kind not in STATEMENT_KINDS:
            dropped["kind is not problem, safety or request" if span else "statement is not in the text"] += 1
            return None
        statements.append(Statement(kind, span.text, span.start, span.end))
    statements.sort(key=lambda statement: statement.start)
    if any(first.end > second.start for first, second in pairwise(statements)):
        dropped["statements overlap"] += 1
        return None
    return tuple(statements)

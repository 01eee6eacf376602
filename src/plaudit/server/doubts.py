"""Signs, in a sample of rows, that a file is not being read as its owner means."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from plaudit.runtime.analyzer import Analyzer
from plaudit.server.problems import Problem
from plaudit.tables.cells import as_text, is_blank
from plaudit.tables.rows import Row, option_for
from plaudit.tables.schema.layout import Layout

_SHOWN_ROLES = ("text", "title", "rating", "date", "product")
_TEXTS_TRIED, _CHARACTERS_TRIED, _COLUMNS_TRIED = 40, 300, 4
_WORDS_OF_PROSE = 3
_FAULTS = {
    "rating": ("Some cells of “{rating}” are not ratings, so those reviews will have no stars.", "rating_column"),
    "date": ("Some cells of “{date}” cannot be read as dates, so those reviews will have none.", "date_column"),
    "relative": ("“{date}” has dates such as “3 weeks ago”, which need the day of the export.", "as_of"),
}


def doubts_about(table: Layout, rows: Sequence[Row], columns: Sequence[str], analyzer: Analyzer) -> list[Problem]:
    """`table` must have filled `rows`, and so counted their faults."""
    if not rows:
        return []
    faults = [
        Problem(message.format_map(table.guess.columns), option)
        for kind, (message, option) in _FAULTS.items()
        if table.faults[kind]
    ]
    return [*_mostly_empty(table, rows), *_unreadable(table, rows, columns, analyzer), *faults]


def _mostly_empty(table: Layout, rows: Sequence[Row]) -> Iterator[Problem]:
    for role in _SHOWN_ROLES:
        if name := table.guess.columns.get(role):
            share = fmean(is_blank(row.text if role == "text" else row.cell(name)) for row in rows)
            if share > 0.5:
                how_often = "every row looked at" if share == 1 else f"about {min(share, 0.99):.0%} of the rows"
                yield Problem(f"“{name}” is empty in {how_often}.", option_for(role))


def _unreadable(table: Layout, rows: Sequence[Row], columns: Sequence[str], analyzer: Analyzer) -> Iterator[Problem]:
    if not table.guess.texts or (share := _readable_share([row.text or "" for row in rows], analyzer)) >= 0.5:
        return
    others = {name: [as_text(row.cell(name)) for row in rows] for name in columns if name not in table.guess.texts}
    words = {name: fmean(len(cell.split()) for cell in cells) for name, cells in others.items()}
    prose = [name for name in sorted(words, key=words.__getitem__, reverse=True) if words[name] >= _WORDS_OF_PROSE]
    better = next((name for name in prose[:_COLUMNS_TRIED] if _readable_share(others[name], analyzer) >= 0.5), None)
    yield Problem(
        f"The model can read {f'only about {share:.0%}' if share else 'none'} of the reviews in "
        f"“{table.guess.texts[0]}” that were tried: they may be in another language."
        + (f" It can read “{better}”; choose that if it holds a translation." if better else ""),
        "text_column",
    )


def _readable_share(texts: Sequence[str], analyzer: Analyzer) -> float:
    """Of the texts that have words; 1 if none has."""
    filled = [text[:_CHARACTERS_TRIED] for text in texts if text.strip()]
    results = analyzer.analyze(filled[:: max(1, len(filled) // _TEXTS_TRIED)], ["aspects", "statements"])
    return fmean([result.status == "ok" for result in results if result.status != "empty"] or [True])

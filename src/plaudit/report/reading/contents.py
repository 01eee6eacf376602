"""Run the models over some rows, and make of each row the content that a report keeps."""

import re
from collections.abc import Sequence
from math import nan
from typing import NamedTuple

from plaudit.report.privacy import safe_name
from plaudit.report.reading.models import LANGUAGE, Models, Reading, found_by, status_of
from plaudit.report.reading.showing import Shown, one_line
from plaudit.report.reviews import Content, Opinion, Stretch
from plaudit.text.markup import plain
from plaudit.text.titles import title_words

_WORD = re.compile(r"\w+")
_LONGEST_TITLE = 1000


class Unread(NamedTuple):
    """What a report needs of a row. `reading` starts as the row's saved result, if it has one."""

    text: str
    title: str
    stars: float
    review_id: str | None
    country: str | None
    sheet: str | None
    sheet_row: int
    reading: Reading


class Read(NamedTuple):
    status: str
    content: Content
    predicted: float
    has_statements: bool


def says_something(title: str | None) -> bool:
    """False of a title that a shop made from the stars."""
    return bool(title and title_words(title[:_LONGEST_TITLE], ()))


def read_rows(rows: Sequence[Unread], models: Models, *, rate_all: bool) -> list[Read]:
    """The rating model costs as much as the others, so it reads only the rows that need it."""
    tasks = ["rating"] * rate_all + ["aspects", "statements"]
    models.complete([row.text for row in rows], [row.reading for row in rows], tasks)
    statuses = [status_of(row.reading) for row in rows]
    adds = [status == "ok" and _adds_to_text(row) for row, status in zip(rows, statuses, strict=True)]
    titles: dict[str, Reading] = {row.title: {} for row, is_new in zip(rows, adds, strict=True) if is_new}
    models.complete(list(titles), list(titles.values()), ["statements"])
    contents = [_content(row, titles[row.title] if is_new else {}) for row, is_new in zip(rows, adds, strict=True)]
    doubted = [row for row, content in zip(rows, contents, strict=True) if contradicts(content, row.stars)]
    models.complete([row.text for row in doubted], [row.reading for row in doubted], ["rating"])
    return [
        Read(status, content, found_by(row.reading, "rating", nan), not isinstance(row.reading["statements"], str))
        for row, status, content in zip(rows, statuses, contents, strict=True)
    ]


def contradicts(content: Content, stars: float) -> bool:
    """Whether all that the models found in a review is on the other side from its stars."""
    sides = {opinion.is_praise for opinion in content.opinions}
    if stars <= 2:
        return sides == {True} and not content.statements
    return stars >= 4 and sides == {False}


def _words(text: str) -> str:
    return " ".join(_WORD.findall(plain(text).lower()))


def _adds_to_text(row: Unread) -> bool:
    """Shops make titles of the text's start, which they may cut in the middle of a word."""
    return says_something(row.title) and _words(row.title) not in _words(row.text[:_LONGEST_TITLE])


def _content(row: Unread, of_title: Reading) -> Content:
    text, title = Shown(row.text), Shown(row.title)
    cells = _cell(row.review_id), _cell(row.country), row.sheet, row.sheet_row
    content = Content(text.text, title.text, [], [], *cells, _cell(row.reading.get(LANGUAGE)))
    said: set[str] = set()
    for shown, reading in ((text, row.reading), (title, of_title)):
        for start, end, kind, probability in found_by(reading, "statements", ()):
            statement = Stretch(*shown.span(start, end), kind, probability, shown is title)
            if (words := _words(content.quote(statement))) and words not in said:
                said.add(words)
                content.statements.append(statement)
    for *offsets, is_praise, confidence in found_by(row.reading, "aspects", ()):
        opinion = Opinion(*text.span(*offsets[:2]), *text.span(*offsets[2:]), is_praise, confidence)
        if not (is_praise and _is_in_statement(opinion, content.statements)):
            content.opinions.append(opinion)
    return content


def _is_in_statement(opinion: Opinion, statements: list[Stretch]) -> bool:
    """What a review reports as wrong, or wishes for, is not what it praises."""
    start, end = opinion[2:4] if opinion.phrase_end else opinion[:2]
    return any(not said.in_title and said.start < end and start < said.end for said in statements)


def _cell(text: str | None) -> str | None:
    return one_line(safe_name(text)) if text else None

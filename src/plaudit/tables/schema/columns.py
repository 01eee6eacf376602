"""Guess which column plays which role, from its header and from what fills it."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from plaudit.errors import DataError
from plaudit.support.wording import listed
from plaudit.tables.cells import as_text, is_blank
from plaudit.tables.rows import ROLES, ReadOptions
from plaudit.tables.schema.header_names import HINTED, name_fit, squeezed
from plaudit.tables.schema.stars import parse_rating

# Each column's cells in the same sample of rows.
Sample = Mapping[str, list[Any]]

_MOST_NAMED_LABELS = 20


@dataclass(frozen=True, slots=True)
class Guess:
    """The column for each role that has one, and the other columns that might have been meant."""

    columns: dict[str, str] = field(default_factory=dict)
    rivals: dict[str, list[str]] = field(default_factory=dict)


def guess_columns(sample: Sample, options: ReadOptions, roles: Collection[str], file: str) -> Guess:
    guess = Guess()
    given = {role: asked for role in roles if (asked := options.column(role)) is not None}
    guess.columns.update({role: _resolve(asked, role, sample, file) for role, asked in given.items() if asked})
    for role in ROLES:
        if role in roles and role not in given:
            free = {name: cells for name, cells in sample.items() if name not in guess.columns.values()}
            if ranked := _rank(free, role) or (_rank_by_length(free, file) if role == "text" else []):
                guess.columns[role] = ranked[0]
                guess.rivals[role] = ranked[1:]
    if "text" in roles and "text" not in guess.columns:
        raise DataError(
            f"{file} has no column of review text among {listed(list(sample))}. Name it with --text-column."
        )
    taken = set(guess.columns.values())
    rivals = {role: [name for name in names if name not in taken] for role, names in guess.rivals.items()}
    return Guess(
        {role: guess.columns[role] for role in ROLES if role in guess.columns},
        {role: names for role, names in rivals.items() if names},
    )


def _resolve(asked: str, role: str, sample: Sample, file: str) -> str:
    if asked in sample:
        return asked
    alike = [name for name in sample if squeezed(name) == squeezed(asked)]
    if len(alike) != 1:
        raise DataError(f"{file} has no column {asked!r}. Give --{role}-column one of: {listed(list(sample))}.")
    return alike[0]


def _rank(sample: Sample, role: str) -> list[str]:
    """The best column, then those that come close to it or fill rows that it leaves blank."""
    scores = {}
    for name, cells in sample.items():
        if fit := name_fit(name, role):
            filled = [cell for cell in cells if not is_blank(cell)]
            if filled and _suits(filled, role, is_known=fit > HINTED):
                # Half full is full enough: many reviews have stars only.
                scores[name] = fit * (0.1 + min(1, 2 * len(filled) / len(cells)))
            elif not filled and role == "text" and fit > HINTED:
                scores[name] = fit * 0.1
    if not scores:
        return []
    best, *others = sorted(scores, key=lambda name: -scores[name])

    def fills_gaps(name: str) -> bool:
        pairs = list(zip(sample[best], sample[name], strict=True))
        alone = sum(is_blank(chosen) and not is_blank(other) for chosen, other in pairs)
        return alone > sum(not is_blank(other) for _, other in pairs) / 2

    return [best, *(name for name in others if scores[name] >= 0.85 * scores[best] or fills_gaps(name))]


def _suits(cells: list[Any], role: str, *, is_known: bool) -> bool:
    texts = [as_text(cell) or "" for cell in cells if not isinstance(cell, list | dict | bool)]
    if len(texts) < len(cells) / 2:
        return False
    if role == "rating":
        labels = [label for text in texts if (label := parse_rating(text)) is not None]
        names = [label for label in labels if isinstance(label, str)]
        if len(names) <= len(labels) / 2:
            return bool(labels)
        return is_known and len(set(names)) <= _MOST_NAMED_LABELS and all(len(name.split()) <= 3 for name in names)
    if role == "date":
        return _share(texts, r"\d.*\d") >= 0.5
    if role in ("text", "title"):
        return _share(texts, r"^[\d\s.,:/+-]*$") <= (0.9 if is_known else 0.5)
    return True


def _share(texts: list[str], pattern: str) -> float:
    return sum(bool(re.search(pattern, text)) for text in texts) / len(texts)


def _rank_by_length(sample: Sample, file: str) -> list[str]:
    """With no telling header, the text is the one column of prose."""
    if len(sample) == 1 and all(isinstance(cell, str | None) for cells in sample.values() for cell in cells):
        return list(sample)
    words = {
        name: sum(len(re.findall(r"[\u3040-\u9fff]|[^\W\d]\S*", cell)) for cell in cells if isinstance(cell, str))
        / max(len(cells), 1)
        for name, cells in sample.items()
        if not name_fit(name, "product") and not re.search("name|mail|address|reply|response", name, re.IGNORECASE)
    }
    prose = sorted((name for name in words if words[name] >= 2), key=lambda name: -words[name])
    close = [name for name in prose if words[name] > words[prose[0]] / 2]
    if len(close) > 1:
        raise DataError(f"{file}: the review text may be in any of {listed(close)}. Choose with --text-column.")
    return prose

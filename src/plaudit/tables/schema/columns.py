"""Guess which column plays which role, from its header and from what fills it."""

import re
from collections.abc import Collection, Mapping
from typing import Any

from plaudit.errors import DataError, OptionError
from plaudit.support.wording import listed
from plaudit.tables.cells import as_text, is_blank
from plaudit.tables.rows import ROLES, ReadOptions, option_for
from plaudit.tables.schema.dates import is_relative
from plaudit.tables.schema.header_names import HINTED, holds, name_fit, squeezed
from plaudit.tables.schema.stars import THUMBS, parse_rating

# Each column's cells in the same sample of rows.
Sample = Mapping[str, list[Any]]

_MOST_NAMED_LABELS = 20
_PROS = "pros?|positives?|likes?|liked|advantages?|good|best|vorteile|avantages"
_CONS = "cons?|negatives?|dislikes?|disliked|disadvantages?|bad|worst|improve\\w*|nachteile|inconvenients"


class Guess:
    """`columns` has the column of each role that has one, and `rivals` the others that might have been meant.

    `texts` are the columns that make up the text: usually one, or pros and cons.
    """

    def __init__(
        self, sample: Sample, captions: Mapping[str, str], options: ReadOptions, roles: Collection[str], file: str
    ) -> None:
        self._sample, self._captions, self._file = sample, captions, file
        chosen = {
            role: [self._resolve(name, role) for name in asked if name]
            for role in roles
            if (asked := options.columns(role))
        }
        ranked: dict[str, list[str]] = {}
        # The product goes early, as stars are judged by whether they vary within it.
        for role in sorted(roles, key=lambda role: (role != "text", role != "product", ROLES.index(role))):
            if role not in chosen:
                free = [name for name in sample if not any(name in names for names in chosen.values())]
                ranked[role] = self._rank(free, role, chosen)
                chosen[role] = self._texts(free, ranked[role][:1]) if role == "text" else ranked[role][:1]
                if role == "product" and not chosen[role]:
                    chosen[role] = [name for name in free if self._names_a_place(name)][:1]
        self.texts = chosen.get("text", [])
        if "text" in roles and not self.texts:
            if not any(sample.values()):
                raise DataError(f"{file} has a header and no rows. Check the step that made it.")
            cause = f"{file} has no column of review text among {listed(list(sample))}."
            raise OptionError(cause, "Name it with --text-column.", "text_column")
        self.columns = {role: chosen[role][0] for role in ROLES if chosen.get(role)}
        taken = {*self.columns.values(), *self.texts}
        rivals = {role: [name for name in ranked.get(role, ()) if name not in taken] for role in ROLES}
        self.rivals = {role: names for role, names in rivals.items() if names}
        del self._sample

    def _resolve(self, asked: str, role: str) -> str:
        alike = [name for name in self._sample if squeezed(asked) in map(squeezed, self._names(name))]
        if asked not in self._sample and len(alike) != 1:
            remedy = f"Give --{option_for(role).replace('_', '-')} one of: {listed(list(self._sample))}."
            raise OptionError(f"{self._file} has no column {asked!r}.", remedy, option_for(role))
        return asked if asked in self._sample else alike[0]

    def _names(self, column: str) -> list[str]:
        return [column, self._captions.get(column, column)]

    def _rank(self, free: list[str], role: str, chosen: dict[str, list[str]]) -> list[str]:
        """The best column, then those that come close to it or fill rows that it leaves blank."""
        sample, scores = self._sample, {}
        others = chosen.get("product") if role == "rating" else chosen.get("text") or chosen.get("date")
        beside = [sample[name] for name in (others or [])[:1]]
        for name in free:
            if fit := max(name_fit(called, role) for called in self._names(name)):
                rows = [row for row in zip(sample[name], *beside, strict=True) if not is_blank(row[0])]
                if rows:  # half full is full enough: many reviews have stars only
                    scores[name] = fit * _suits(rows, role, fit) * (0.1 + min(1, 2 * len(rows) / len(sample[name])))
                elif role == "text" and fit > HINTED:
                    scores[name] = fit * 0.1
        ranked = sorted(filter(scores.get, scores), key=lambda name: -scores[name])

        def fills_gaps(name: str) -> bool:
            pairs = zip(sample[ranked[0]], sample[name], strict=True)
            return _share([is_blank(best) for best, other in pairs if not is_blank(other)]) > 0.5

        return [name for name in ranked if scores[name] >= 0.85 * scores[ranked[0]] or fills_gaps(name)]

    def _names_a_place(self, column: str) -> bool:
        """Scrapers call a place's name "name" or "title", and repeat its count of reviews beside it."""
        if squeezed(column) not in ("name", "title"):
            return False
        names = list(map(as_text, self._sample[column]))
        counts = (cells for name, cells in self._sample.items() if re.search("^reviews$|reviews?count", squeezed(name)))
        return 3 * len(set(names)) <= len(names) and any(
            len(set(zip(names, map(as_text, cells), strict=True))) == len(set(names)) for cells in counts
        )

    def _texts(self, free: list[str], named: list[str]) -> list[str]:
        """Pros and cons are read together. With no telling header, the text is the one column of prose."""
        words = {
            name: _share([len(re.findall(r"[\u3040-\u9fff]|[^\W\d]\S*", as_text(cell))) for cell in self._sample[name]])
            for name in free
            if (not named or any(holds(called, f"{_PROS}|{_CONS}") for called in self._names(name)))
            and all(isinstance(cell, str | int | float | None) for cell in self._sample[name])
            and not name_fit(name, "product")
            and not re.search("name|mail|address|reply|response|parent_", name, re.IGNORECASE)
        }
        pros, cons = (
            {name for name in words if words[name] > 1 and any(holds(called, side) for called in self._names(name))}
            for side in (_PROS, _CONS)
        )
        if pros and cons and len(pros | cons) > 1:
            return list(dict.fromkeys([*named, *(name for name in free if name in pros | cons)]))
        if named or (len(free) == 1 and all(isinstance(cell, str | None) for cell in self._sample[free[0]])):
            return named or free
        close = [name for name in words if words[name] >= 2 and words[name] > max(words.values()) / 2]
        if len(close) > 1:
            cause = f"{self._file}: the review text may be in any of {listed(close)}."
            raise OptionError(cause, "Choose with --text-column, or repeat it to read several.", "text_column")
        return close


def _share(flags: Collection[Any]) -> float:
    return sum(flags) / max(len(flags), 1)


def _suits(rows: list[tuple[Any, ...]], role: str, fit: float) -> float:
    """From 0 to 1. Each row is a filled cell, then the product for a rating or else the text or date."""
    pairs = [(as_text(cell), *map(as_text, rest)) for cell, *rest in rows if not isinstance(cell, list | dict)]
    texts = [text for text, *_ in pairs]
    if len(texts) < len(rows) / 2 or (role != "rating" and isinstance(rows[0][0], bool)):
        return 0
    varies = 1 if len(set(texts)) > 1 or len(texts) == 1 else 0.3
    if role == "rating":
        products = {pair[1:] for pair in pairs}
        return _suits_rating(texts, fit, varies=len(set(pairs)) > len(products) or len(pairs) < 2 * len(products))
    if role == "date":
        if _share([is_relative(text) for text in texts[:5]]) > 0.5:
            return 0.3
        return varies * (_share([bool(re.search(r"\d.*\d", text)) for text in texts]) >= 0.5)
    if role in ("text", "title"):
        return _share([bool(re.fullmatch(r"[\d\s.,:/+-]*", text)) for text in texts]) <= (0.9 if fit > HINTED else 0.5)
    return role != "review_id" or len(set(texts)) > len(set(pairs)) / 2


def _suits_rating(texts: list[str], fit: float, *, varies: bool) -> float:
    labels = [label for text in texts if (label := parse_rating(text)) is not None]
    names = {label for label in labels if isinstance(label, str)}
    numbers = [label for label in labels if not isinstance(label, str)]
    if len(numbers) < len(labels) / 2 or not labels:
        is_few = 0 < len(names) <= _MOST_NAMED_LABELS and all(len(name.split()) <= 3 for name in names)
        return is_few and (fit > HINTED or all(name.casefold() in THUMBS for name in names))
    # People give whole or half stars. An average or a helpfulness score has other fractions, and a count no top.
    if _share([number % 0.5 == 0 and number <= 100 for number in numbers]) <= 0.7:
        return 0.3 if fit > HINTED and varies else 0
    return 1 if varies else 0.3

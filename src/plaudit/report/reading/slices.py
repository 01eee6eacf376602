"""Which rows a report is about, and which two sides of a column it compares."""

import re
from array import array
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import PureWindowsPath
from typing import Any, NamedTuple

import numpy as np

from plaudit.errors import DataError
from plaudit.report.privacy import safe_name
from plaudit.report.reviews import Flags, Indices
from plaudit.runtime.english import language_of
from plaudit.support.wording import listed
from plaudit.tables.cells import as_text
from plaudit.tables.reader import Tables
from plaudit.tables.rows import Row
from plaudit.text.language_names import name_of

Where = Mapping[str, Any] | Iterable[str] | str
Compare = str | tuple[str, str, str]
Day = date | str | None

# These name a role, whatever its column is called, unless the export has a column of that name.
_ROLES = ("product", "version", "country", "language", "stars", "file")
# Exports often have a column "language" that gives the shop's or the phone's. This name is always the text's own.
_LANGUAGE = "plaudit_language"
_WHOLE_NUMBER = re.compile(r"(\d+)\.0+")


@dataclass(frozen=True, kw_only=True)
class Slice:
    """The rows that were asked for. A column's values are alternatives."""

    where: dict[str, list[str]]
    since: date | None
    until: date | None


class Sides(NamedTuple):
    column: str
    names: tuple[str, str]
    reviews: tuple[Indices, Indices]


def version_key(version: str) -> list[tuple[int, int, str]]:
    """2.10 follows 2.9, and 2.9 follows 2.9-beta."""
    parts = re.findall(r"([0-9]+)|([^\W\d_]+)", re.sub(r"^[vV](?=\d)", "", version))
    numbers = [(2, len(digits.lstrip("0")), digits.lstrip("0")) if digits else (0, 0, w.lower()) for digits, w in parts]
    return [*numbers, (1, 0, version)]


class _Column:
    """One column's values, with a number for each row."""

    def __init__(self, name: str, tables: Tables, flag: str) -> None:
        present = list(tables.column_kinds())
        alike = [column for column in present if column.strip().casefold() == name.casefold()]
        self.name, self._flag, self._role = name if name in present or not alike else alike[0], flag, None
        if not alike and name.split(".")[0] not in present and name not in present:
            if name.lower() not in (*_ROLES, _LANGUAGE):
                raise DataError(
                    f"{flag}: there is no column {name!r}. The columns are {listed(present)}. "
                    f"You may also name {', '.join(_ROLES[:-1])} or {_ROLES[-1]}."
                )
            self._role = name.lower().removeprefix("plaudit_")
        is_rating = any(table.guess.columns.get("rating") == self.name for table in tables.tables)
        self._is_number = is_rating or self._role == "stars"
        self._values: dict[str, int] = {}
        self._of_row = array("i")

    def add(self, row: Row) -> None:
        value = " ".join(as_text(self._cell(row)).split())
        self._of_row.append(self._values.setdefault(value, len(self._values)))

    def _cell(self, row: Row) -> Any:
        if self._role == "language":
            return language_of(row.text if row.text and row.text.strip() else row.title or "").code
        return getattr(row, self._role) if self._role else row.cell(self.name)

    def find(self, wanted: str) -> list[int]:
        wanted = self._folded(wanted)
        return [number for value, number in self._values.items() if wanted in self._spellings(value)]

    def rows_with(self, wanted: str) -> Flags:
        if not (numbers := self.find(wanted)):
            present = sorted(filter(None, self._values), key=version_key)
            has = f"Its values are {listed(present)}" if present else "It is empty"
            raise DataError(f"{self._flag}: no row has {wanted!r} in {self.name!r}. {has}.")
        return np.isin(self._of_row, numbers)

    def _folded(self, value: str) -> str:
        whole = self._is_number and _WHOLE_NUMBER.fullmatch(value)
        return whole[1] if whole else " ".join(value.split()).casefold()

    def _spellings(self, value: str) -> list[str]:
        short = [PureWindowsPath(value).name, PureWindowsPath(value).stem] if self._role == "file" else []
        short += [name_of(value)] if self._role == "language" else []
        return [self._folded(spelling) for spelling in (value, *short)]


class Selection:
    """What was asked for. It is checked in three steps: its form, its columns once open, its values once read."""

    def __init__(self, where: Where | None, since: Day, until: Day, compare: Compare | None) -> None:
        self._where = _conditions(where or {})
        self._since, self._until = _day(since, "--since"), _day(until, "--until")
        if self._since and self._until and self._since > self._until:
            raise DataError(f"--since {self._since} is after --until {self._until}. Swap them.")
        self._compare = _split(compare, "--compare", "COLUMN=A,B") if isinstance(compare, str) else compare
        self._columns: list[_Column] = []
        self._compared: _Column | None = None

    def open(self, tables: Tables) -> None:
        self._columns = [_Column(name, tables, "--where") for name in self._where]
        self._compared = _Column(self._compare[0], tables, "--compare") if self._compare else None

    def add(self, row: Row) -> None:
        for column in (*self._columns, self._compared):
            if column:
                column.add(row)

    def chosen(self, days: np.ndarray) -> Flags:
        """Which of the rows added pass, given their dates."""
        passes = np.ones(len(days), bool)
        wanted: dict[str, Flags] = {}
        for column, values in zip(self._columns, self._where.values(), strict=True):
            for value in values:
                wanted[column.name] = wanted.get(column.name, False) | column.rows_with(value)
        for flags in wanted.values():
            passes &= flags
        if self._since or self._until:
            if np.isnat(days).all():
                raise DataError("--since and --until need dates, and no row has one. Name them with --date-column.")
            passes &= (days >= np.datetime64(self._since or date.min)) & (
                days <= np.datetime64(self._until or date.max)
            )
        if len(days) and not passes.any():
            known = days[~np.isnat(days)]
            dates = f" The dates run from {known.min()} to {known.max()}." if len(known) else ""
            raise DataError(f"No row passes all of --where, --since and --until.{dates} Ask for less.")
        return passes

    def sides(self, review_of_row: Indices) -> Sides | None:
        """`review_of_row` is negative for a row that does not count. A review may be on both sides."""
        if not (self._compare and self._compared):
            return None
        names = self._two_names(self._compared, self._compare[1:])
        first, second = (review_of_row[self._compared.rows_with(name) & (review_of_row >= 0)] for name in names)
        for name, reviews in zip(names, (first, second), strict=True):
            if not len(reviews):
                raise DataError(f"--compare: no review with {name!r} is left to analyze. Choose another value.")
        shown = safe_name(names[0]), safe_name(names[1])
        return Sides(safe_name(self._compared.name), shown, (np.unique(first), np.unique(second)))

    def _two_names(self, column: _Column, given: Sequence[str]) -> tuple[str, str]:
        """A product's name may hold commas, so the comma that parts two values that are present is the one."""
        text = given[0]
        cuts = [(text[: cut.start()].strip(), text[cut.end() :].strip()) for cut in re.finditer(",", text)]
        pairs = cuts if len(given) == 1 else [(str(given[0]), str(given[1]))]
        present = [pair for pair in pairs if all(map(column.find, pair))]
        if not present and len(pairs) != 1:
            raise DataError(
                f"--compare takes two values of {column.name!r}, as COLUMN=A,B. {text!r} is not two of them."
            )
        first, second = (present or pairs)[0]
        if present and column.find(first) == column.find(second):
            raise DataError(f"--compare names {first!r} twice. Give two different values.")
        return first, second

    def describe(self) -> Slice | None:
        where = {safe_name(name): list(map(safe_name, values)) for name, values in self._where.items()}
        return Slice(where=where, since=self._since, until=self._until) if where or self._since or self._until else None


def _conditions(where: Where) -> dict[str, list[str]]:
    if isinstance(where, Mapping):
        many = {name: values if isinstance(values, list | tuple | set) else [values] for name, values in where.items()}
        return {name: list(map(as_text, values)) for name, values in many.items()}
    conditions: dict[str, list[str]] = {}
    for condition in [where] if isinstance(where, str) else where:
        name, value = _split(condition, "--where", "COLUMN=VALUE")
        conditions.setdefault(name, []).append(value)
    return conditions


def _split(text: str, flag: str, form: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise DataError(f"{flag} {text} has no value. Write it as {form}.")
    return name.strip(), value.strip()


def _day(day: Day, flag: str) -> date | None:
    try:
        day = date.fromisoformat(day) if isinstance(day, str) else day
    except ValueError as error:
        raise DataError(f"{flag} {day} is not a date. Write the year first, as in 2025-10-31.") from error
    return day.date() if isinstance(day, datetime) else day

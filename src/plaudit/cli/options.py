"""Options that several commands share, and what they print about the tables they read."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from plaudit.cli.console import note
from plaudit.errors import DataError
from plaudit.tables.rows import ReadOptions

if TYPE_CHECKING:
    from plaudit.tables.reader import Tables
    from plaudit.tables.schema.layout import Layout

_MOST_GUESSES_SHOWN = 10


def _column(role: str, what: str) -> Any:
    return typer.Option(f"--{role}-column", metavar="NAME", help=f"The column with {what}. Guessed by default.")


TextColumn = Annotated[str | None, _column("text", "the review's text")]
TitleColumn = Annotated[str | None, _column("title", "the review's title")]
RatingColumn = Annotated[str | None, _column("rating", "the rating, as numbers or names")]
DateColumn = Annotated[str | None, _column("date", "the date")]
ProductColumn = Annotated[str | None, _column("product", "the product")]
DateFormat = Annotated[
    str | None,
    typer.Option(
        "--date-format",
        metavar="FORMAT",
        help="day-first, month-first, or a pattern such as %d/%m/%Y.",
        autocompletion=lambda: ["day-first", "month-first"],
    ),
]
Encoding = Annotated[
    str | None,
    typer.Option("--encoding", metavar="NAME", help="The files' encoding. Bytes that do not fit it are counted."),
]
# Not Path, which would fold the two slashes in hf://owner/name into one.
Models = Annotated[
    list[str] | None,
    typer.Option(
        "--model",
        metavar="DIR",
        help="A model folder or hf://owner/name, to replace the bundled model of its kind. Repeatable.",
    ),
]
Threads = Annotated[int | None, typer.Option("--threads", min=1, metavar="N", help="Cores to use. All by default.")]


def read_options(arguments: Mapping[str, Any]) -> ReadOptions:
    """Pick the reader's flags out of a command's `locals()`."""
    return ReadOptions(**{field.name: arguments.get(field.name) for field in fields(ReadOptions)})


def read_changes(changes: list[str] | None) -> dict[str, Any]:
    """The values of `--set`, by name."""
    if malformed := [change for change in changes or () if "=" not in change]:
        raise DataError(f"--set {malformed[0]} has no value. Write it as NAME=VALUE.")
    return dict(change.split("=", 1) for change in changes or ())


def print_guess(tables: Tables) -> None:
    """Say which columns are read, once for files that agree, with any rival and the flag that picks it."""
    alike: dict[str, list[str]] = {}
    for table in tables.tables:
        if table.guess.columns:
            alike.setdefault(_describe(table), []).append(table.name)
    for description, (first, *others) in list(alike.items())[:_MOST_GUESSES_SHOWN]:
        name = "Standard input" if first == "-" else Path(first).name or first
        note(f"{name}{f' and {len(others):,} more' if others else ''}: {description}")


def _describe(table: Layout) -> str:
    columns = table.guess.columns
    scale = f" (out of {table.scale})" if table.scale != 5 else ""
    found = (
        f"{role.replace('_', ' ')} = {column!r}{scale if role == 'rating' else ''}" for role, column in columns.items()
    )
    rivals = (
        f"  The {role} may instead be in {' or '.join(map(repr, names))}; choose with --{role}-column."
        for role, names in table.guess.rivals.items()
        if role != "review_id"
    )
    return "\n".join([", ".join(found), *rivals])


def print_notes(tables: Tables) -> None:
    for line in tables.notes():
        note(line)

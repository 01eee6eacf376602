"""Options that several commands share, and what they print about the tables they read."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, Signature, signature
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


def _flag(flag: str, metavar: str, description: str, kind: Any = str, **more: Any) -> Any:
    return Annotated[kind | None, typer.Option(flag, metavar=metavar, help=description, **more)]


def _column(role: str, what: str) -> Any:
    return _flag(f"--{role}-column", "NAME", f"The column with {what}. Guessed by default.")


# By the field of ReadOptions that each sets.
_READ_FLAGS = {
    "text_column": _flag(
        "--text-column", "NAME", "The column with the review's text. Repeat it for pros and cons.", list[str]
    ),
    "title_column": _column("title", "the review's title"),
    "rating_column": _column("rating", "the rating, as numbers or names"),
    "date_column": _column("date", "the date"),
    "product_column": _column("product", "the product"),
    "id_column": _column("id", "the review's id"),
    "date_format": _flag(
        "--date-format",
        "FORMAT",
        "day-first, month-first, year-first, or a pattern such as %d/%m/%Y.",
        autocompletion=lambda: ["day-first", "month-first", "year-first"],
    ),
    "as_of": _flag("--as-of", "DATE", 'The day of the export, from which "3 months ago" counts back.'),
    "separator": _flag("--separator", "MARK", "What stands between cells, such as ';' or tab. Guessed by default."),
    "sheet": _flag("--sheet", "NAME", "The one sheet of a workbook to read."),
    "records": _flag("--records", "PATH", "Where the reviews are in JSON, such as feed.entry."),
    "encoding": _flag("--encoding", "NAME", "The files' encoding. Bytes that do not fit it are counted."),
}
# Not Path, which would fold the two slashes in hf://owner/name into one.
Models = Annotated[
    list[str] | None,
    typer.Option(
        "--model",
        metavar="DIR",
        help="A model folder or hf://owner/name, to replace the bundled model of its kind. Repeatable.",
    ),
]
Multilingual = Annotated[
    bool, typer.Option("--multilingual", help="Read other languages too. The first run downloads 480 MB.")
]
EncoderFolder = Annotated[
    str | None,
    typer.Option(
        "--encoder-folder", metavar="DIR", help="As --multilingual, with the encoder's files from this folder."
    ),
]
Threads = Annotated[int | None, typer.Option("--threads", min=1, metavar="N", help="Cores to use. All by default.")]


def with_read_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the reader's flags, which reach it as its argument `options`."""

    @wraps(command)
    def with_flags(**arguments: Any) -> None:
        given = {name: arguments.pop(name) for name in _READ_FLAGS}
        if len(given["text_column"] or ()) < 2:  # a job's folder records one column by its bare name
            given["text_column"] = next(iter(given["text_column"] or ()), None)
        command(**arguments, options=ReadOptions(**given))

    own = [parameter for name, parameter in signature(command, eval_str=True).parameters.items() if name != "options"]
    flags = [Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=f) for name, f in _READ_FLAGS.items()]
    with_flags.__signature__ = Signature([*own, *flags])  # type: ignore[attr-defined]
    with_flags.__annotations__ = {parameter.name: parameter.annotation for parameter in [*own, *flags]}
    return with_flags


def languages(multilingual: bool, encoder_folder: str | None) -> dict[str, Any]:
    """The keyword argument that these two flags amount to, if either was given."""
    return {"multilingual": encoder_folder or True} if multilingual or encoder_folder else {}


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
    shown = {role: repr(column) for role, column in table.guess.columns.items() if role != "writer"}
    if table.guess.texts:
        shown["text"] = " + ".join(map(repr, table.guess.texts))
    if table.scale != 5:
        shown["rating"] += " (thumbs)" if table.scale == 1 else f" (out of {table.scale})"
    rivals = (
        f"  The {role} may instead be in {' or '.join(map(repr, names))}; choose with --{role}-column."
        for role, names in table.guess.rivals.items()
        if role in ("text", "title", "rating", "date", "product")
    )
    return "\n".join([", ".join(f"{role.replace('_', ' ')} = {column}" for role, column in shown.items()), *rivals])


def print_notes(tables: Tables) -> None:
    for line in tables.notes():
        note(line)

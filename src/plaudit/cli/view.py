"""Results as a person reads them on a terminal."""

from pathlib import Path

from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from plaudit.cli.console import inert
from plaudit.results import Aspect, Label, Rating, Result, Statement
from plaudit.tables.rows import Row
from plaudit.text.language_names import ENGLISH, name_of

SHOWN_CHARACTERS = 1500
# A sign goes with each colour, for those who cannot tell the colours apart.
_SENTIMENTS = {"positive": ("+", "green"), "negative": ("-", "red"), "neutral": ("~", "dim")}
_KINDS = {"problem": "red", "safety": "bold reverse red", "request": "cyan"}
_STATUSES = {
    "empty": "No text",
    "unreadable": "Unreadable: the model knows too few of these words",
    "too_long": "Too long to analyze",
    "malformed": "Malformed",
}


def draw(console: Console, row: Row, result: Result, labels: list[Label]) -> None:
    has_names = any(isinstance(label, str) for label in labels)
    body: list[RenderableType] = [_review(result, has_names)] if result.text and result.text.strip() else []
    if result.highlights:
        words = (
            Text(f"{inert(word.text)} {word.weight:+.2f}", _weight_colour(word.weight, has_names))
            for word in result.highlights[:5]
        )
        body.append(Text.assemble(("Deciding words  ", "dim"), Text("  ").join(words)))
    if result.aspects:
        body.append(_aspects(result.aspects))
    if result.statements:
        body.append(_statements(result.statements))
    if result.skipped:
        reasons = (f"{task} ({reason.replace('_', ' ')})" for task, reason in result.skipped.items())
        body.append(Text(f"Skipped: {', '.join(reasons)}", "dim"))
    console.print(Group(_heading(row, result, labels), Padding(Group(*body), (0, 0, 1, 2), expand=False)))


def _heading(row: Row, result: Result, labels: list[Label]) -> Text:
    pieces = []
    if result.status != "ok":
        cause = f": {row.malformed}" if row.malformed else ""
        is_foreign = result.status == "unreadable" and result.language not in (None, ENGLISH)
        status = (
            f"Unreadable: in {name_of(str(result.language))} (see --multilingual)"
            if is_foreign
            else _STATUSES.get(result.status)
        )
        pieces.append(Text(inert((status or result.status) + cause), "yellow"))
    if result.rating:
        pieces.append(_rating(result.rating, labels))
    if result.title:
        pieces.append(Text(inert(result.title), "bold"))
    if row.file:
        pieces.append(Text(f"{inert(Path(row.file).name)}, row {row.row}".removeprefix("-, "), "dim"))
    return Text("  ").join(pieces)


def _rating(rating: Rating, labels: list[Label]) -> Text:
    if isinstance(rating.label, int) and set(labels) <= {1, 2, 3, 4, 5} and 5 in labels:
        shown = Text("★" * rating.label + "☆" * (5 - rating.label), "yellow")
    else:
        shown = Text(inert(str(rating.label)), "bold yellow")
    sureness = f"{max(rating.probabilities.values()):.0%}"
    return Text.assemble(shown, (f" {sureness if rating.expected is None else f'{rating.expected:.1f}'}", "dim"))


def _review(result: Result, has_names: bool) -> Text:
    whole = result.text or ""
    shown = SHOWN_CHARACTERS if result.status == "ok" else SHOWN_CHARACTERS // 10
    text = Text(inert(whole[:shown]))
    for aspect in result.aspects or ():
        if aspect.term:
            text.stylize("underline", aspect.term.start, aspect.term.end)
    for word in result.highlights or ():
        text.stylize(f"bold {_weight_colour(word.weight, has_names)}", word.start, word.end)
    return Text.assemble(text, (f" … {len(whole) - shown:,} more characters", "dim")) if len(whole) > shown else text


def _weight_colour(weight: float, has_names: bool) -> str:
    """Names need not run from bad to good, so their words get neither praise's colour nor a complaint's."""
    if has_names:
        return "cyan" if weight > 0 else "magenta"
    return "green" if weight > 0 else "red"


def _aspects(aspects: list[Aspect]) -> Table:
    table = Table.grid(padding=(0, 2))
    for aspect in aspects:
        sign, colour = _SENTIMENTS[aspect.sentiment]
        term = Text.assemble(
            (f"{sign} ", colour), (inert(aspect.term.text), "bold") if aspect.term else ("(overall)", "dim")
        )
        table.add_row(term, Text(inert(aspect.phrase.text) if aspect.phrase else aspect.sentiment, colour))
    return table


def _statements(statements: list[Statement]) -> Table:
    table = Table.grid(padding=(0, 2))
    for statement in statements:
        table.add_row(Text(statement.kind.capitalize(), _KINDS[statement.kind]), Text(inert(statement.text)))
    return table

"""Write the lower part of reference.md from the commands and the docstrings: python docs/make_reference.py"""

import ast
import inspect
import textwrap
from collections.abc import Iterator
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import typer

import plaudit
from plaudit.cli.app import build_app

PAGE = Path(__file__).with_name("reference.md")
MARK = "<!-- make_reference.py writes all that follows. -->\n"
WIDTH = 116

SECTIONS = {
    "Analyzing": ["load", "Analyzer", "to_arrow", "describe_labels", "spark.analyze"],
    "Results": ["Result", *(f"results.{name}" for name in ("Rating", "Highlight", "Aspect", "Statement", "Span"))],
    "Reports": ["make_report", "report.Findings", "ReadOptions"],
    "Training and evaluating": [
        *("train_rating", "train_aspects", "train_statements", "training.api.Choices", "training.api.TrainedModel"),
        *("evaluate", "evaluation.scores.Evaluation", "evaluation.scores.Score"),
    ],
    "Errors": ["PlauditError", "DataError", "ModelError"],
}
# Users get these from a function, and only the members named here are theirs.
MEMBERS = {
    "Analyzer": {"analyze", "labels", "describe_models"},
    "report.Findings": {"summary", "notes", "to_dict", "document", "complaint_rows"},
    "ReadOptions": {*plaudit.ReadOptions.__dataclass_fields__},
}


def page() -> str:
    parts = [PAGE.read_text("utf-8").partition(MARK)[0] + MARK.rstrip(), "## Commands", *_commands()]
    for title, names in SECTIONS.items():
        parts += [f"## {title}", *(part for name in names for part in _entry(name))]
    return "\n\n".join(parts) + "\n"


def _commands() -> Iterator[str]:
    group: Any = typer.main.get_command(build_app())
    yield "`plaudit COMMAND --help` explains each flag."
    for name, command in group.commands.items():
        flags = [flag for parameter in command.params for flag in parameter.opts if flag.startswith("--")]
        yield f"### `plaudit {name}`"
        yield inspect.cleandoc(command.help)
        yield textwrap.fill(f"Flags: {', '.join(f'`{flag}`' for flag in flags)}.", WIDTH, break_on_hyphens=False)


def _entry(name: str) -> Iterator[str]:
    node: Any = ast.parse(inspect.getsource(resolve_name(f"plaudit.{name}"))).body[0]
    yield f"### `plaudit.{name}`"
    if isinstance(node, ast.FunctionDef):
        yield from _function(node)
        return
    members = {
        own: member
        for member in node.body
        if isinstance(member, ast.AnnAssign | ast.FunctionDef)
        for own in [ast.unparse(member.target) if isinstance(member, ast.AnnAssign) else member.name]
        if own in MEMBERS.get(name, [own]) and not own.startswith("_")
    }
    yield from filter(None, [ast.get_docstring(node)])
    fields = [(own, member.annotation) for own, member in members.items() if isinstance(member, ast.AnnAssign)]
    if fields:
        yield _code("\n".join(f"{own}: {ast.unparse(kind)}" for own, kind in fields))
    for member in members.values():
        if isinstance(member, ast.FunctionDef) and (ast.get_docstring(member) or name in MEMBERS):
            yield from _function(member, f"{node.name}.")


def _function(node: ast.FunctionDef, owner: str = "") -> Iterator[str]:
    """The signature names no types but what it returns: many are aliases, which would mean nothing here."""
    for argument in ast.walk(node.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    node.args.args = [argument for argument in node.args.args if argument.arg not in ("self", "cls")]
    returns = ast.unparse(node.returns) if node.returns else "None"
    is_property = any("property" in ast.unparse(decorator) for decorator in node.decorator_list)
    signature = f": {returns}" if is_property else f"({ast.unparse(node.args)}) -> {returns}"
    yield _code(textwrap.fill(f"{owner}{node.name}{signature}", WIDTH, subsequent_indent="    "))
    yield from filter(None, [ast.get_docstring(node)])


def _code(lines: str) -> str:
    return f"```text\n{lines}\n```"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")

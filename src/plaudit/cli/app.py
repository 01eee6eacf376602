"""The `plaudit` command."""

import importlib
import pkgutil
import sys

import typer

from plaudit.cli import commands
from plaudit.cli.console import note
from plaudit.errors import PlauditError


def build_app() -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)

    @app.callback()
    def plaudit() -> None:
        """Read customer reviews and say what people think and why."""

    for module in pkgutil.iter_modules(commands.__path__):
        command = importlib.import_module(f"{commands.__name__}.{module.name}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=module.name)
        else:
            app.command(module.name)(command)
    return app


def main() -> None:
    try:
        build_app()(prog_name="plaudit")
    except (PlauditError, OSError) as error:
        note(f"Error: {_in_words(error)}")
        sys.exit(2)


def _in_words(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return ": ".join(str(part) for part in (error.filename2 or error.filename, error.strerror) if part) + "."
    return str(error)

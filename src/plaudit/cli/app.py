"""The `plaudit` command."""

import importlib
import io
import pkgutil
import sys

import typer

from plaudit.cli import commands
from plaudit.cli.console import note
from plaudit.errors import PlauditError


def build_app() -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)

    @app.callback()
    def plaudit(
        version: bool = typer.Option(False, "--version", callback=_show_version, help="Show the version and exit."),
    ) -> None:
        """Read customer reviews and say what people think and why."""

    for module in pkgutil.iter_modules(commands.__path__):
        command = importlib.import_module(f"{commands.__name__}.{module.name}").command
        # Left to itself, Typer cuts a summary off at the line's end.
        app.command(module.name, short_help=(command.__doc__ or "").partition(".")[0])(command)
    return app


def _show_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"plaudit {version('plaudit')}")
        raise typer.Exit


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a legacy encoding has no stars or emoji
    try:
        build_app()(prog_name="plaudit")
    except (PlauditError, OSError) as error:
        note(f"Error: {_in_words(error)}")
        sys.exit(2)


def _in_words(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return ": ".join(str(part) for part in (error.filename2 or error.filename, error.strerror) if part) + "."
    return str(error)

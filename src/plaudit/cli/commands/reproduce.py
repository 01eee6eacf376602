"""`plaudit reproduce`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from plaudit.cli import options as opt
from plaudit.cli.console import inert, note
from plaudit.cli.progress import progress
from plaudit.errors import needs_extra


def _option(metavar: str, description: str, *names: str, **checks: Any) -> Any:
    return typer.Option(*names, metavar=metavar, help=description, **checks)


def command(
    table: Annotated[str | None, typer.Argument(metavar="TABLE", help="A name from --list.")] = None,
    list_tables: Annotated[bool, typer.Option("--list", help="Name every table and figure.")] = False,
    data: Annotated[Path | None, _option("DIR", "A folder with the corpora and vectors, at any depth.")] = None,
    seeds: Annotated[int | None, _option("N", "Runs of each system. By default 1 to 5, by table.", min=1)] = None,
    preset: Annotated[str, _option("NAME", "reduced, standard as in the docs, paper, or toy.")] = "reduced",
    changes: Annotated[list[str] | None, _option("NAME=VALUE", "Change a setting for all systems.", "--set")] = None,
    variant: Annotated[list[Path] | None, _option("FILE", "A Python file of more rows to add. Repeatable.")] = None,
    text: Annotated[str | None, _option("TEXT", "The text of a heat map.")] = None,
    term: Annotated[str | None, _option("WORDS", "The target in --text, for the poster's heat maps.")] = None,
    runs: Annotated[Path, _option("DIR", "Where finished runs are kept.")] = Path("runs/papers"),
    output: Annotated[Path | None, _option("DIR", "Where the JSON and PNG go. By default --runs.", "-o")] = None,
    train: Annotated[bool, typer.Option(help="Make the missing runs, or only draw the finished ones.")] = True,
    device: Annotated[str, _option("auto|cpu|cuda", "Where to train.")] = "auto",
    mirror: Annotated[str | None, _option("URL", "Another place to download the LGDSC paper's files from.")] = None,
) -> None:
    """Make a table or figure of the LGDSC paper or the LAC-Pos poster. After a kill, the same command resumes."""
    settings = opt.read_changes(changes)
    with needs_extra("papers"):
        from plaudit.papers.catalog import TABLES, reproduce
        from plaudit.papers.study import Study

    if list_tables or table is None:
        for name, entry in TABLES.items():
            print(f"{name:<20}{entry.draw.__doc__}")
        return
    study = Study(
        data=data,
        folder=runs,
        preset=preset,
        changes=settings,
        device=device,
        trains=train,
        log=note,
        mirror=mirror,
        progress=progress,
    )
    sheet = reproduce(table, study, seeds=seeds, variants=variant or (), text=text, term=term)
    print(inert(sheet.markdown()))
    note(f"Wrote {' and '.join(map(str, sheet.save(output or runs, table)))}.")

"""Every table by name, and the one call that makes any of them."""

import hashlib
import runpy
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from plaudit.errors import DataError
from plaudit.papers.lac_pos import tables as lac_pos
from plaudit.papers.lgdsc import tables as lgdsc
from plaudit.papers.request import Request, Table
from plaudit.papers.sheet import Sheet
from plaudit.papers.study import Study
from plaudit.papers.system import System

TABLES = lgdsc.TABLES | lac_pos.TABLES


def reproduce(
    name: str,
    study: Study,
    *,
    seeds: int | None = None,
    variants: Sequence[Path] = (),
    text: str | None = None,
    term: str | None = None,
) -> Sheet:
    """Make the runs that the table lacks, and draw it."""
    if name not in TABLES:
        raise DataError(f"There is no table {name!r}. Choose one of: {', '.join(TABLES)}.")
    table = TABLES[name]
    given = {"seeds": seeds, "variant": variants or None, "text": text, "term": term}
    if unused := [option for option, value in given.items() if value is not None and option not in table.takes]:
        raise DataError(f"{name} has no use for --{unused[0]}. Leave it out.")
    systems = [system for path in variants for system in read_variants(path, table)]
    if study.preset == "standard":
        seeds = seeds or table.standard_seeds
    return table.draw(study, Request(seeds or table.seeds, systems, text, term))


def read_variants(path: Path, table: Table) -> list[System]:
    """Run a Python file, and take the systems in its `SYSTEMS`."""
    if not path.is_file():
        raise DataError(f"There is no file {path}. Give --variant a Python file that defines SYSTEMS.")
    systems = runpy.run_path(str(path)).get("SYSTEMS")
    if not (isinstance(systems, list | tuple) and systems and all(isinstance(system, System) for system in systems)):
        raise DataError(f"{path} must define SYSTEMS, a list of one or more System. docs/papers.md has an example.")
    for system in systems:
        if not (isinstance(system.network, type) and issubclass(system.network, table.network)):
            raise DataError(
                f"{path}: {system.name} does not fit this table. Give it a subclass of {table.network.__name__}."
            )
    revision = hashlib.sha256(path.read_bytes()).hexdigest()[:16]
    return [replace(system, revision=revision) for system in systems]

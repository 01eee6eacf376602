"""What reading costs, and whether it gives the same rows, beside an earlier version. Runs no model. Linux only.

git worktree add ../earlier COMMIT
python -m benchmarks.reading EXPORTS --earlier ../earlier

The earlier version's dependencies must be installed too.
"""

import argparse
import gzip
import io
import json
import os
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from typing import Any, NamedTuple

import xlsxwriter
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

HERE = Path(__file__).parent.parent
ROLES = ("text", "title", "rating", "date", "product")
# Hashing costs more than reading, so it is a run of its own.
_READ = f"""
import hashlib, json, resource, sys
from plaudit import DataError, ReadOptions
from plaudit.tables.reader import open_tables
digest = hashlib.sha256()
try:
    with open_tables(sys.argv[1], ReadOptions(encoding=sys.argv[2] or None)) as tables:
        for row in tables:
            if sys.argv[3]:
                digest.update(ascii([row.row, row.input, row.stars, *(getattr(row, r) for r in {ROLES})]).encode())
        columns = [tables.tables[0].guess.columns.get(role) for role in {ROLES}]
        print(json.dumps([tables.row_count, columns, digest.hexdigest()]))
except DataError as error:
    print(json.dumps(str(error).removeprefix(sys.argv[1])))
own = int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
print(own + resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Reading(NamedTuple):
    outcome: Any
    cpu_seconds: float
    megabytes: float


def read(source: Path, path: Path, *, encoding: str = "", hashed: bool = False) -> Reading:
    """In a new process, so that imports count. Memory is its peak plus that of any process that it starts."""
    command = [sys.executable, "-c", _READ, str(path), encoding, "yes" * hashed]
    environment = os.environ | {"PYTHONPATH": str(source / "src")}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as process:
        outcome, kilobytes = process.stdout.read().splitlines()
        usage = os.wait4(process.pid, 0)[2]
    return Reading(json.loads(outcome), usage.ru_utime + usage.ru_stime, int(kilobytes) / 1000)


def compare(exports: Path, earlier: Path, repeats: int) -> None:
    totals = [0.0, 0.0]
    for path in sorted(exports.iterdir()):
        encoding = "utf-8" * isinstance(read(earlier, path).outcome, str)  # a file with damaged bytes
        before, after = (read(source, path, encoding=encoding, hashed=True).outcome for source in (earlier, HERE))
        runs = [[read(s, path, encoding=encoding).cpu_seconds for s in (earlier, HERE)] for _ in range(repeats)]
        seconds = [min(column) for column in zip(*runs, strict=True)]
        totals = [total + spent for total, spent in zip(totals, seconds, strict=True)]
        verdict = "same rows and columns" if before == after else f"differs: {before} and {after}"
        print(f"{path.name}: {seconds[0]:.2f} s, now {seconds[1]:.2f} s; {verdict}", flush=True)
    print(f"CPU time in all: {totals[0]:.1f} s, now {totals[1]:.1f} s, {totals[1] / totals[0]:.2f} times")


def growth(packed_csv: Path, folder: Path) -> None:
    (tenfold := folder / "tenfold.csv.gz").write_bytes(packed_csv.read_bytes() * 10)
    for path in (packed_csv, tenfold):
        reading = read(HERE, path)
        print(f"{reading.outcome[0]:,} rows: {reading.megabytes:.0f} MB, {reading.cpu_seconds:.1f} s", flush=True)


def _workbook(cells: list[tuple[int, int]], text_megabytes: int) -> bytes:
    plain, swollen = io.BytesIO(), io.BytesIO()
    with xlsxwriter.Workbook(plain) as book:
        sheet = book.add_worksheet()
        for row, column in [(0, 0), *cells]:
            sheet.write_string(row, column, "REVIEW" if row else "text")
    with zipfile.ZipFile(plain) as old, zipfile.ZipFile(swollen, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            with new.open(name, "w") as part:
                first, found, rest = old.read(name).partition(b"REVIEW")
                part.writelines([first, found, *[b"a" * 10**6] * (text_megabytes if found else 0), rest])
    return swollen.getvalue()


def _swelling_files() -> Iterator[tuple[str, bytes]]:
    yield "gigabyte-line.csv.gz", gzip.compress(b"a" * 10**6) * 1000
    yield "shared-string.xlsx", _workbook([(row, 0) for row in range(1, 10_000)], 10)
    yield "last-cell.xlsx", _workbook([(1_048_575, 16_383)], 0)
    packed = io.BytesIO()
    with (
        zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("a.csv", "w") as a,
    ):
        a.writelines([b"Good\n" * 200_000] * 1000)
    yield "gigabyte.zip", packed.getvalue()


def limits(folder: Path) -> None:
    for name, content in _swelling_files():
        (folder / name).write_bytes(content)
        reading = read(HERE, folder / name)
        print(f"{name}: {reading.cpu_seconds:.1f} s, {reading.megabytes:.0f} MB:{reading.outcome}", flush=True)


def installed_megabytes(source: Path) -> float:
    """The files of the base dependencies and of theirs, as they are installed here."""
    wanted, sizes = tomllib.loads((source / "pyproject.toml").read_text())["project"]["dependencies"], {}
    while wanted:
        requirement = Requirement(wanted.pop())
        name = canonicalize_name(requirement.name)
        if name not in sizes and (not requirement.marker or requirement.marker.evaluate({"extra": ""})):
            sizes[name] = sum(file.locate().stat().st_size for file in metadata.files(name) if file.locate().exists())
            wanted += metadata.requires(name) or []
    return sum(sizes.values()) / 1e6


def sizes(earlier: Path) -> None:
    for label, source in (("Earlier", earlier), ("Now", HERE)):
        files = [file for part in ("tables", "corpora") for file in (source / "src/plaudit" / part).rglob("*.py")]
        lines = sum(len(file.read_text().splitlines()) for file in files)
        print(f"{label}: {lines:,} lines in tables/ and corpora/; {installed_megabytes(source):.0f} MB of dependencies")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exports", type=Path, help="a folder of exports, with a .csv.gz among them")
    parser.add_argument("--earlier", type=Path, required=True, help="a checkout of the version to compare with")
    parser.add_argument("--repeats", type=int, default=3, help="timed runs of each file; the quickest counts")
    parser.add_argument("--only", choices=["compare", "growth", "limits", "sizes"])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name, measure in {
            "compare": lambda: compare(arguments.exports, arguments.earlier, arguments.repeats),
            "growth": lambda: growth(next(arguments.exports.glob("*.csv.gz")), Path(folder)),
            "limits": lambda: limits(Path(folder)),
            "sizes": lambda: sizes(arguments.earlier),
        }.items():
            if arguments.only in (None, name):
                measure()


if __name__ == "__main__":
    main()

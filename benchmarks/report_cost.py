"""What a report costs in CPU time and memory on one thread, against another checkout of Plaudit. Linux only.

    python -m benchmarks.report_cost phones.csv.gz --against ../release [--saved]

Each report is a process of its own. It is also run on a tenth of the rows, to see that its time grows in step.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path
from typing import NamedTuple

from plaudit.tables.reader import open_tables

HERE = Path(__file__).parents[1]
MOST_MEGABYTES, MOST_PAGE_MEGABYTES, MOST_RATIO, MOST_GROWTH = 1000, 15, 1.5, 12


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def write_tenth(data: Path, target: Path) -> Path:
    """Rows are chosen by their text, so that repeated reviews stay as common as in the whole."""
    with open_tables(data) as tables, target.open("w", encoding="utf-8") as file:
        for row in tables:
            if zlib.crc32(repr(row.text).encode()) % 10 == 0:
                print(json.dumps(row.input, default=str), file=file)
    return target


def measure(name: str, checkout: Path, folder: str, *arguments: object) -> Cost:
    """Run the `plaudit` command of a checkout, in `folder`."""
    settings = {"PYTHONPATH": str(checkout.resolve() / "src"), "OMP_NUM_THREADS": "1", "XDG_CACHE_HOME": folder}
    command = [sys.executable, "-m", "plaudit", *map(str, arguments), "--threads", "1"]
    with subprocess.Popen(command, cwd=folder, env=os.environ | settings, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{name}: plaudit failed.")
    cost = Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)
    print(f"{name}: {cost.seconds:.1f} s of CPU time, {cost.megabytes:.0f} MB at the peak", flush=True)
    return cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=lambda name: Path(name).resolve(), help="an export")
    parser.add_argument("--against", type=Path, help="a checkout to compare with, whose dependencies are installed")
    parser.add_argument("--saved", action="store_true", help="also time two reports on a saved analysis")
    arguments = parser.parse_args()
    data = arguments.data
    with tempfile.TemporaryDirectory() as folder:
        tenth = measure("A tenth", HERE, folder, "report", write_tenth(data, Path(folder, "tenth.jsonl")))
        whole = measure("The whole", HERE, folder, "report", data)
        figures = [
            ("Peak memory, MB", whole.megabytes, MOST_MEGABYTES),
            ("Page, MB", Path(folder, "report.html").stat().st_size / 1e6, MOST_PAGE_MEGABYTES),
            ("Time for ten times the rows", whole.seconds / tenth.seconds, MOST_GROWTH),
        ]
        if arguments.against:
            other = measure("The other checkout", arguments.against, folder, "report", data)
            figures.append(("Time against the other checkout", whole.seconds / other.seconds, MOST_RATIO))
        if arguments.saved:
            measure("Saving", HERE, folder, "analyze", data, "--tasks", "aspects,statements", "-o", "saved.parquet")
            for name in ("A first report on it", "A second report on it"):
                measure(name, HERE, folder, "report", "saved.parquet")
    for name, figure, limit in figures:
        print(f"{name}: {figure:.2f} (limit {limit})")
    sys.exit(any(figure > limit for _, figure, limit in figures))


if __name__ == "__main__":
    main()

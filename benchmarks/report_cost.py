"""What a report costs beside its models, in CPU time on one thread, for a tenth of a file and for all. Linux only.

    python -m benchmarks.report_cost phones.csv.gz

Given saved output of `plaudit analyze`, it runs no model and measures the rest alone.
"""

import argparse
import json
import resource
import sys
import tempfile
import time
import zlib
from pathlib import Path
from typing import Any

import plaudit
from plaudit.report import make_report
from plaudit.results import RESULT_FORMAT, Result
from plaudit.tables.reader import open_tables

MOST_MEGABYTES, MOST_PAGE_MEGABYTES, MOST_SHARE, MOST_GROWTH = 2000, 5, 0.25, 12


class Timed:
    def __init__(self, analyzer: Any) -> None:
        self._analyzer = analyzer
        self.seconds = 0.0

    def analyze(self, texts: Any, tasks: Any = None) -> list[Result]:
        started = time.process_time()
        results = self._analyzer.analyze(texts, tasks=tasks)
        self.seconds += time.process_time() - started
        return results


def write_tenth(data: str, target: Path) -> Path:
    """Rows are chosen by their text, so that repeated reviews stay as common as in the whole."""
    with open_tables(data) as tables, target.open("w", encoding="utf-8") as file:
        for row in tables:
            if zlib.crc32(repr(row.text).encode()) % 10 == 0:
                origin = {"format": RESULT_FORMAT, "file": row.file, "row": row.row, "input": row.input}
                print(json.dumps(origin | row.result.to_dict() if row.result else row.input, default=str), file=file)
    return target


def measure(data: str | Path, analyzer: Any, page: Path) -> tuple[float, float]:
    """The seconds spent in the models, and in all else: reading, the findings and the page."""
    timed, started = Timed(analyzer), time.process_time()
    counts = make_report(data, html=page, analyzer=timed).document["reviews"]
    rest = time.process_time() - started - timed.seconds
    print(f"{counts['total']:,} rows, {counts['analyzed']:,} reviews: models {timed.seconds:.1f} s, rest {rest:.1f} s")
    return timed.seconds, rest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", help="an export, or saved output of plaudit analyze")
    data = parser.parse_args().data
    analyzer = plaudit.load(threads=1)
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "report.html")
        tenth = sum(measure(write_tenth(data, Path(folder, "tenth.jsonl")), analyzer, page))
        models, rest = measure(data, analyzer, page)
        size = page.stat().st_size / 1e6
    figures = [
        ("Peak memory, MB", resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6, MOST_MEGABYTES),
        ("Page, MB", size, MOST_PAGE_MEGABYTES),
        ("Time for ten times the rows", (models + rest) / tenth, MOST_GROWTH),
        *([("The rest as a share of the models' time", rest / models, MOST_SHARE)] if models else []),
    ]
    for name, figure, limit in figures:
        print(f"{name}: {figure:.2f} (limit {limit})")
    sys.exit(any(figure > limit for _, figure, limit in figures))


if __name__ == "__main__":
    main()

"""Input of any length for the file-to-file benchmarks, made by repeating real reviews."""

import argparse
import csv
import shlex
import sys
from itertools import cycle, islice
from pathlib import Path

from plaudit.tables.reader import open_tables


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", help="a file of reviews, repeated to make the rows")
    parser.add_argument("--tasks", default="rating")
    parser.add_argument("--threads")
    parser.add_argument("--model", action="append", default=[])
    parser.add_argument("--plaudit", type=shlex.split, default=[sys.executable, "-m", "plaudit"], help="the command")
    return parser


def analyze_command(arguments: argparse.Namespace, source: Path, output: str) -> list[str]:
    options = [f"--model={model}" for model in arguments.model]
    options += [f"--threads={arguments.threads}"] if arguments.threads else []
    return [*arguments.plaudit, "analyze", str(source), "-o", output, f"--tasks={arguments.tasks}", *options]


def write_repeated(data: str, count: int, target: Path) -> Path:
    with open_tables(data, text_only=True) as tables:
        texts = [row.text for row in islice(tables, 10_000)]
    with target.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "text"])
        writer.writerows(enumerate(islice(cycle(texts), count)))
    return target

"""The library's results and speed, against which the service and Spark are measured."""

import math
import os
import time
from itertools import islice
from typing import Any, NamedTuple

import plaudit
from plaudit.tables.reader import open_tables

TOLERANCE = 1e-4
ROWS_AT_ONCE = 2000


class Reference(NamedTuple):
    results: list[dict[str, Any]]
    per_second: float
    per_cpu_second: float


def read_texts(path: str, count: int) -> list[str | None]:
    with open_tables(path, text_only=True) as tables:
        return [row.text for row in islice(tables, count)]


def run_library(texts: list[str | None], *, threads: int | None, tasks: list[str] | None = None) -> Reference:
    """The library at its best: warm, in large calls, with nothing converted or sent."""
    analyzer = plaudit.load(threads=threads)
    analyzer.analyze(texts[:100], tasks)
    began, cpu = time.perf_counter(), time.process_time()
    calls = [analyzer.analyze(texts[at : at + ROWS_AT_ONCE], tasks) for at in range(0, len(texts), ROWS_AT_ONCE)]
    speeds = len(texts) / (time.perf_counter() - began), len(texts) / (time.process_time() - cpu)
    print(f"library: {speeds[0]:.0f} texts/s, {speeds[1]:.0f} per CPU second; load average {os.getloadavg()[0]:.1f}")
    return Reference([result.to_dict() for results in calls for result in results], *speeds)


def agree(one: Any, other: Any) -> bool:
    """The same labels, titles and spans in the same order, and every fraction within the tolerance."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(agree(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(agree, one, other))
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, abs_tol=TOLERANCE)
    return one == other

"""Spark's results and speed per core against the library's, on two executor processes bound to loopback.

python -m benchmarks.spark reviews.parquet
"""

import argparse
import math
import os
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import SparkSession

from benchmarks.reference import agree, read_texts, run_library
from plaudit.spark import analyze

CORES, LEAST_SHARE, FLEET_ROWS = 2, 0.7, 100_000_000


def cluster_cpu_seconds() -> float:
    """Of the driver's JVM, the executors and their Python workers."""
    total = 0.0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def measure(spark: SparkSession, texts: list[str | None], tasks: list[str], seconds: float, scratch: Path) -> bool:
    """Parquet to Parquet. A short job first starts the workers and loads their models."""

    def write_input(name: str, rows: list[int]) -> str:
        (scratch / name).mkdir()
        for part in range(CORES):
            own = rows[part::CORES]
            pq.write_table(
                pa.table({"id": own, "text": [texts[row] for row in own]}), scratch / name / f"{part}.parquet"
            )
        return str(scratch / name)

    def run(source: str) -> None:
        analyze(spark.read.parquet(source), "text", tasks=tasks).write.parquet(f"{source}-out")

    print(f"tasks: {','.join(tasks)}")
    run(write_input("warm", list(range(len(texts)))[:1000]))
    library = run_library(texts, threads=1, tasks=tasks)
    # Sized by time, since any job costs Spark a few seconds, which would swamp a quick task on a fixed number of rows.
    rows = list(range(len(texts))) * math.ceil(seconds * CORES * library.per_second / len(texts))
    source = write_input("rows", rows)
    began, cpu = time.perf_counter(), cluster_cpu_seconds()
    run(source)
    speed, cpu_speed = len(rows) / (time.perf_counter() - began) / CORES, len(rows) / (cluster_cpu_seconds() - cpu)
    saved = pq.read_table(f"{source}-out").to_pylist(maps_as_pydicts="strict")
    differing = sum(not agree(row["plaudit"], library.results[row["id"]]) for row in saved)
    print(f"spark: {differing} of {len(saved):,} results differ; load average {os.getloadavg()[0]:.1f}")
    print(f"  {speed:.0f} texts/s per core, {speed / library.per_second:.0%} of the library's")
    print(f"  {cpu_speed:.0f} per CPU second, {cpu_speed / library.per_cpu_second:.0%} of the library's")
    print(f"  an estimate for {FLEET_ROWS:,} reviews: {FLEET_ROWS / speed / 3600:.0f} core-hours")
    is_whole = sorted(row["id"] for row in saved) == sorted(rows)
    return is_whole and not differing and speed >= LEAST_SHARE * library.per_second


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", help="a file of reviews")
    parser.add_argument("--rows", type=int, default=4000)
    parser.add_argument("--seconds", type=float, default=45, help="how long a job would take at the library's speed")
    parser.add_argument("--tasks", nargs="+", default=["rating,title,highlights,aspects", "rating"], help="a run each")
    arguments = parser.parse_args()
    texts = read_texts(arguments.data, arguments.rows)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(SPARK_LOCAL_IP="127.0.0.1", SPARK_LOCAL_HOSTNAME="localhost")
        os.environ.update(SPARK_WORKER_DIR=scratch, PYSPARK_PYTHON=sys.executable)
        settings = {"spark.ui.enabled": "false", "spark.ui.showConsoleProgress": "false", "spark.cores.max": CORES}
        settings["spark.scheduler.minRegisteredResourcesRatio"] = 1
        with SparkSession.builder.master(f"local-cluster[{CORES},1,1024]").config(map=settings).getOrCreate() as spark:
            passed = [
                measure(spark, texts, tasks.split(","), arguments.seconds, Path(tempfile.mkdtemp(dir=scratch)))
                for tasks in arguments.tasks
            ]
    sys.exit(0 if all(passed) else "A bar was missed.")


if __name__ == "__main__":
    main()

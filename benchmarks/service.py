"""Load `plaudit serve` on loopback: throughput, agreement with the library, memory, latency and overload.

python -m benchmarks.service reviews.parquet
python -m benchmarks.service reviews.parquet --hang-ups
python -m benchmarks.service --schemathesis
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from itertools import count, cycle, islice
from typing import Any, NamedTuple

import numpy as np
import psutil

from benchmarks.reference import Reference, agree, read_texts, run_library

CLIENTS, TEXTS_PER_REQUEST = 32, 32
IMPATIENT_CLIENTS, TEXTS_ABANDONED, PATIENCE_SECONDS = 4, 400, 0.5
LEAST_SHARE, MOST_GROWTH = 0.6, 1.1
JSON = {"Content-Type": "application/json"}


class Reply(NamedTuple):
    rows: list[int]
    status: int
    seconds: float
    body: bytes


class Service(NamedTuple):
    process: psutil.Process
    port: int
    tasks: list[str] | None


@contextmanager
def running(tasks: list[str] | None) -> Iterator[Service]:
    command = [sys.executable, "-m", "plaudit", "serve", "--port", "0"]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, env=os.environ | {"PLAUDIT_API_KEY": ""}
    ) as child:
        try:
            line = child.stderr.readline()
            yield Service(psutil.Process(child.pid), int((re.search(r":(\d+)/", line) or sys.exit(line))[1]), tasks)
        finally:
            child.terminate()
            print(child.stderr.read(), end="")


def load(
    service: Service, texts: list[Any], *, clients: int, size: int, seconds: float
) -> tuple[list[Reply], list[int]]:
    """Each client sends its next request as soon as it is answered. Also gives the service's memory each second."""
    deadline, starts = time.monotonic() + seconds, count(step=size)

    def client() -> list[Reply]:
        replies = []
        with closing(HTTPConnection("127.0.0.1", service.port, timeout=600)) as connection:
            while time.monotonic() < deadline:
                start = next(starts)
                rows = [row % len(texts) for row in range(start, start + size)]
                body = json.dumps({"texts": [texts[row] for row in rows], "tasks": service.tasks}).encode()
                began = time.perf_counter()
                connection.request("POST", "/v1/analyze", body, JSON)
                response = connection.getresponse()
                body = response.read()
                replies.append(Reply(rows, response.status, time.perf_counter() - began, body))
                if response.status == 429:
                    time.sleep(int(response.headers["Retry-After"]))
        return replies

    with ThreadPoolExecutor(clients) as pool:
        started, memory = [pool.submit(client) for _ in range(clients)], []
        while wait(started, 1).not_done:
            memory.append(service.process.memory_info().rss)
    return [reply for one in started for reply in one.result()], memory


def report(name: str, replies: list[Reply], library: Reference, statuses: set[int]) -> bool:
    """Print a phase's figures, and say whether it had just these statuses and the library's results."""
    seen = Counter(reply.status for reply in replies)
    same = [
        agree(result, library.results[row])
        for reply in replies
        if reply.status == 200
        for row, result in zip(reply.rows, json.loads(reply.body)["results"], strict=True)
    ]
    print(f"{name}: {same.count(False)} of {len(same):,} results differ; load average {os.getloadavg()[0]:.1f}")
    for status, number in sorted(seen.items()):
        p50, p99 = np.percentile([1000 * reply.seconds for reply in replies if reply.status == status], [50, 99])
        print(f"  {status}: {number:,} replies, p50 {p50:.0f} ms, p99 {p99:.0f} ms")
    return all(same) and set(seen) == statuses


def measure(service: Service, texts: list[Any], seconds: float) -> bool:
    library = run_library(texts, threads=None, tasks=service.tasks)
    began, cpu = time.perf_counter(), sum(service.process.cpu_times()[:2])
    replies, memory = load(service, texts, clients=CLIENTS, size=TEXTS_PER_REQUEST, seconds=seconds)
    done = sum(len(reply.rows) for reply in replies if reply.status == 200)
    speed, cpu_speed = done / (time.perf_counter() - began), done / (sum(service.process.cpu_times()[:2]) - cpu)
    peaks = [round(quarter.max() / 1e6) for quarter in np.array_split(memory, 4)]
    passed = [report(f"{CLIENTS} clients, {TEXTS_PER_REQUEST} texts a request", replies, library, {200})]
    print(f"  {speed:.0f} texts/s, {speed / library.per_second:.0%} of the library's")
    print(f"  {cpu_speed:.0f} per CPU second, {cpu_speed / library.per_cpu_second:.0%} of the library's")
    print(f"  peak memory in each quarter: {peaks} MB")
    passed += [speed >= LEAST_SHARE * library.per_second, peaks[3] <= MOST_GROWTH * peaks[1]]
    for name, clients, size, statuses in [
        ("one client, single texts", 1, 1, {200}),
        (f"{CLIENTS} clients, single texts", CLIENTS, 1, {200}),
        (f"overload: {CLIENTS} clients, 500 texts a request", CLIENTS, 500, {200, 429}),
        ("after the overload: one client, single texts", 1, 1, {200}),
    ]:
        replies, _ = load(service, texts, clients=clients, size=size, seconds=seconds / 12)
        passed.append(report(name, replies, library, statuses))
    return all(passed)


def measure_hang_ups(service: Service, texts: list[Any], seconds: float) -> bool:
    """The queue has room for all that is awaited, so a 429 means that abandoned work was left in it."""
    library, deadline = run_library(texts, threads=None, tasks=service.tasks), time.monotonic() + seconds
    body = json.dumps({"texts": list(islice(cycle(texts), TEXTS_ABANDONED)), "tasks": service.tasks})

    def hang_up_again_and_again() -> int:
        times = 0
        while time.monotonic() < deadline:
            with closing(HTTPConnection("127.0.0.1", service.port, timeout=600)) as connection:
                connection.request("POST", "/v1/analyze", body, JSON)
                time.sleep(PATIENCE_SECONDS)
            times += 1
        return times

    patient = CLIENTS - IMPATIENT_CLIENTS
    with ThreadPoolExecutor(IMPATIENT_CLIENTS) as pool:
        impatient = [pool.submit(hang_up_again_and_again) for _ in range(IMPATIENT_CLIENTS)]
        replies, _ = load(service, texts, clients=patient, size=TEXTS_PER_REQUEST, seconds=seconds)
    name = f"{patient} clients, beside {sum(one.result() for one in impatient)} abandoned requests"
    after, _ = load(service, texts, clients=1, size=1, seconds=2)
    return report(name, replies, library, {200}) & report("afterwards: one client", after, library, {200})


def run_schemathesis(service: Service) -> bool:
    if not shutil.which("schemathesis"):
        sys.exit("Schemathesis is not on the PATH. Install it, in any environment, with `pip install schemathesis`.")
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    command = ["schemathesis", "run", f"http://127.0.0.1:{service.port}/openapi.json"]
    with tempfile.TemporaryDirectory() as scratch:
        options = ["--checks", checks, "--max-examples", "100", "--seed", "1"]
        return subprocess.run([*command, *options], cwd=scratch, timeout=600).returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("data", nargs="?", help="a file of reviews")
    what.add_argument("--schemathesis", action="store_true", help="send generated requests instead of a load")
    parser.add_argument("--hang-ups", action="store_true", help="have some of the clients abandon their requests")
    parser.add_argument("--tasks", type=lambda names: names.split(","), help="all by default")
    parser.add_argument("--rows", type=int, default=4000)
    parser.add_argument("--seconds", type=float, default=120)
    arguments = parser.parse_args()
    with running(arguments.tasks) as service:
        if arguments.schemathesis:
            passed = run_schemathesis(service)
        else:
            run = measure_hang_ups if arguments.hang_ups else measure
            passed = run(service, read_texts(arguments.data, arguments.rows), arguments.seconds)
    sys.exit(0 if passed else "A bar was missed.")


if __name__ == "__main__":
    main()

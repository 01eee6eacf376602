"""Speed and peak memory of one system, in a process of its own. Linux only.

python -m benchmarks.peers.timing NAME WORK < texts.json
"""

import json
import sys
import time
from pathlib import Path

from benchmarks.peers.systems import SYSTEMS, Rate

BATCH_SIZES = (1, 4, 16)
TRIAL_TEXTS = 48
LEAST_SECONDS = 5


def texts_a_second(rate: Rate, texts: list[str]) -> float:
    rate(texts[:2])
    began, done = time.perf_counter(), 0
    while time.perf_counter() - began < LEAST_SECONDS:
        done += len(rate(texts))
    return done / (time.perf_counter() - began)


def main() -> None:
    name, work, texts = sys.argv[1], Path(sys.argv[2]), json.load(sys.stdin)
    options = {}
    if name == "BERT":
        # Neighbours in length, as its batches will be.
        trial = sorted(texts, key=len)[(len(texts) - TRIAL_TEXTS) // 2 :][:TRIAL_TEXTS]
        options["batch_size"] = max(BATCH_SIZES, key=lambda size: texts_a_second(SYSTEMS[name](work, size), trial))
    speed = texts_a_second(SYSTEMS[name](work, **options), texts)
    peak_kilobytes = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
    print(json.dumps({"reviews_a_second": speed, "megabytes": peak_kilobytes * 1024 / 1e6, **options}))


if __name__ == "__main__":
    main()

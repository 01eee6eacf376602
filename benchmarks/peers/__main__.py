"""python -m benchmarks.peers DATA/reviews: accuracy, speed and memory beside BERT, fastText and TF-IDF."""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

from benchmarks.peers.accuracy import accuracy_of
from benchmarks.peers.arithmetic import matrix_gflops, rating_gflops
from benchmarks.peers.building import BUILT, build_peers
from benchmarks.peers.chart import draw
from benchmarks.peers.start_up import start_up_seconds
from benchmarks.peers.systems import SYSTEMS
from recipes.texts import read_reviews

ONE_THREAD = {"OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}


def timing_of(name: str, texts: list[str], work: Path) -> dict[str, float]:
    command = [sys.executable, "-m", "benchmarks.peers.timing", name, str(work)]
    return json.loads(subprocess.check_output(command, input=json.dumps(texts), text=True, env=os.environ | ONE_THREAD))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reviews", type=Path, help="the folder with train-*.parquet and test.parquet")
    parser.add_argument("--rows", type=int, default=1000, help="the first test rows, to score on")
    parser.add_argument("--timed-rows", type=int, default=300, help="the first test rows, to time on")
    parser.add_argument("--work", type=Path, default=Path("runs/peers"), help="keeps the peers and their answers")
    parser.add_argument("--chart", type=Path, default=Path("docs/accuracy-speed.png"))
    parser.add_argument("--without", nargs="*", default=[], choices=BUILT, metavar="PEER", help="peers to leave out")
    given = parser.parse_args()
    names = [name for name in SYSTEMS if name not in given.without]
    build_peers(given.reviews, given.work, names)
    rows = read_reviews(given.reviews, "test.parquet")
    texts = [row["text"] for row in rows[: given.timed_rows]]

    found = {name: accuracy_of(name, rows[: given.rows], given.work) for name in names}
    for name in names:
        found[name] |= timing_of(name, texts, given.work)
    for name, figures in found.items():
        figures["times_bert"] = figures["reviews_a_second"] / found["BERT"]["reviews_a_second"]
        print(f"{name}: " + ", ".join(f"{key} {value:,.1f}" for key, value in figures.items()))
    draw(found, given.rows, given.chart)

    ours, peak = rating_gflops(texts, found["Plaudit, rating"]["reviews_a_second"]), matrix_gflops()
    print(f"Rating runs at {ours:.0f} GFLOP/s, {ours / peak:.0%} of a matrix product's {peak:.0f}.")
    plaudit, bert = start_up_seconds().values()
    print(f"One review from a cold start: {plaudit:.2f} s against BERT's {bert:.2f} s, {bert / plaudit:.1f} times.")


if __name__ == "__main__":
    main()

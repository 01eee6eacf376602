"""CPU time on one thread, against another checkout of Plaudit whose dependencies are installed.

    python -m benchmarks.speed DATA/reviews/test.parquet --against ../release

The two take turns, each in a process of its own, and the median of their ratios is given.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import median

from recipes.texts import read_reviews

TASKS = {"Rating": ["rating"], "Every task but statements": ["rating", "title", "highlights", "aspects"]}
TIMED = """
import json, sys, time, plaudit
texts, tasks = json.load(sys.stdin)
analyzer = plaudit.load(threads=1)
analyzer.analyze(texts[-200:], tasks)
start = time.process_time()
analyzer.analyze(texts[:-200], tasks)
print(time.process_time() - start)
"""


def seconds(checkout: Path, texts: list[str], tasks: list[str]) -> float:
    settings = os.environ | {"PYTHONPATH": str(checkout.resolve() / "src"), "OMP_NUM_THREADS": "1"}
    given = json.dumps([texts, tasks])
    return float(subprocess.check_output([sys.executable, "-c", TIMED], input=given, text=True, env=settings))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="a Parquet file with a column `text`")
    parser.add_argument("--against", type=Path, required=True)
    parser.add_argument("--rows", type=int, default=4_000)
    parser.add_argument("--turns", type=int, default=3)
    given = parser.parse_args()
    texts = [row["text"] for row in read_reviews(given.file.parent, given.file.name)][: given.rows + 200]
    for name, tasks in TASKS.items():
        checkouts = Path(__file__).parents[1], given.against
        turns = [[seconds(checkout, texts, tasks) for checkout in checkouts] for _ in range(given.turns)]
        pace = (len(texts) - 200) / median(ours for ours, _ in turns)
        ratios = sorted(round(theirs / ours, 2) for ours, theirs in turns)
        print(f"{name}: {pace:,.0f} reviews a second, {median(ratios):.2f} times as fast {ratios}", flush=True)


if __name__ == "__main__":
    main()

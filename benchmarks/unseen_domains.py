"""python -m benchmarks.unseen_domains DATA/reviews: macro-F1 on kinds of product that training left out."""

import argparse
import random
from pathlib import Path

from benchmarks.peers.accuracy import accuracy_of
from benchmarks.peers.building import build_peers
from benchmarks.peers.systems import SYSTEMS
from plaudit.runtime.folder import BUNDLED
from recipes.texts import HELD_OUT, read_reviews


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reviews", type=Path, help="the folder with train-*.parquet")
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=["Plaudit, rating", "TF-IDF", "fastText"])
    parser.add_argument("--work", type=Path, default=Path("runs/peers"), help="keeps the peers and their answers")
    parser.add_argument("--rows", type=int, default=3_000, help="how many to draw, at most")
    given = parser.parse_args()
    if f"--without {' '.join(HELD_OUT)}" not in (BUNDLED / "rating" / "README.md").read_text("utf-8"):
        parser.error("by its card, the bundled model was trained on these domains")
    build_peers(given.reviews, given.work, given.systems)
    # No system has read any row of these domains, so the training files may supply them.
    unseen = [row for row in read_reviews(given.reviews, "train-*.parquet") if row["domain"] in HELD_OUT]
    rows = random.Random(0).sample(unseen, min(given.rows, len(unseen)))
    for name in given.systems:
        figures = accuracy_of(name, rows, given.work)
        print(f"{name}: " + ", ".join(f"{key} {value:.1f}" for key, value in figures.items()), flush=True)


if __name__ == "__main__":
    main()

"""python -m benchmarks.fine_tuning EXPORT: what --init bundled is worth on a few hundred rows of one's own."""

import argparse
import csv
import random
import tempfile
from pathlib import Path
from typing import Any

import plaudit
from benchmarks.scoring import show
from plaudit.corpora.examples import RatedReview
from plaudit.corpora.rated_reviews import read_rated

STARTS: dict[str, dict[str, Any]] = {
    "From nothing": {"vectors": "word2vec"},
    "From the bundled word vectors": {"vectors": "bundled"},
    # Its log says how the trained model fared on the validation rows, and so which model plain --init would keep.
    "--init bundled --keep-trained": {"init": "bundled", "keep_trained": True, "log": print},
}


def write_table(reviews: list[RatedReview], path: Path) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("text", "rating"), *((review.text, review.label) for review in reviews)])
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("export", type=Path, help="reviews with 1 to 5 stars")
    parser.add_argument("--rows", type=int, default=400, help="to train on; the other distinct texts are scored")
    parser.add_argument("--only-init", action="store_true", help="leave out the starts from word vectors")
    parser.add_argument("--seed", type=int, default=0, help="draws the rows")
    given = parser.parse_args()
    reviews = list({review.text.casefold(): review for review in read_rated(given.export).examples}.values())
    random.Random(given.seed).shuffle(reviews)
    with tempfile.TemporaryDirectory() as folder:
        own = write_table(reviews[: given.rows], Path(folder, "own.csv"))
        others = write_table(reviews[given.rows :], Path(folder, "others.csv"))
        show("Bundled, untouched", plaudit.evaluate(others))
        for name, start in STARTS.items():
            if given.only_init and "init" not in start:
                continue
            show(name, plaudit.evaluate(others, plaudit.train_rating(own, Path(folder, "model"), **start).path))


if __name__ == "__main__":
    main()

"""python -m benchmarks.unseen_domains DATA/reviews MODEL: macro-F1 on kinds of product that training left out."""

import argparse
import random
from pathlib import Path
from typing import Any

import numpy as np

import plaudit
from benchmarks.peers.accuracy import corrected_f1, f1_of
from benchmarks.peers.building import fit_tfidf
from benchmarks.peers.systems import STARS
from recipes.distilled_rating import HELD_OUT
from recipes.texts import read_reviews

ROWS = 3_000


def unseen_rows(reviews: Path) -> list[dict[str, Any]]:
    """Neither system has read any row of these domains, so the training files may supply them."""
    rows = [row for row in read_reviews(reviews, "train-*.parquet") if row["domain"] in HELD_OUT]
    return random.Random(0).sample(rows, ROWS)


def plaudit_f1(model: Path, rows: list[dict[str, Any]]) -> float:
    ratings = [result.rating for result in plaudit.load(model).analyze([row["text"] for row in rows], ["rating"])]
    return f1_of(np.array([[one.probabilities[str(star)] if one else 0 for star in STARS] for one in ratings]), rows)


def tfidf_f1(reviews: Path, rows: list[dict[str, Any]]) -> float:
    return corrected_f1(fit_tfidf(reviews, HELD_OUT).predict_proba([row["text"] for row in rows]), rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reviews", type=Path, help="the folder with train-*.parquet")
    parser.add_argument("model", type=Path, help=f"made by the rating recipe with --without {' '.join(HELD_OUT)}")
    given = parser.parse_args()
    rows = unseen_rows(given.reviews)
    print(f"Plaudit: {plaudit_f1(given.model, rows):.1f}", flush=True)
    print(f"TF-IDF, at its best prior correction: {tfidf_f1(given.reviews, rows):.1f}")


if __name__ == "__main__":
    main()

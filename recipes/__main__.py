"""Train a bundled model: python -m recipes rating|aspects DATA -o DIR."""

import argparse
from dataclasses import replace
from pathlib import Path

from plaudit.examples import RatedReview
from plaudit.runtime.folder import BUNDLED
from plaudit.training.job import Job
from plaudit.training.saving import save_model
from recipes import aspects, distilled_aspects, distilled_rating, rating
from recipes.corpora import read_corpora, validation_rows
from recipes.texts import read_reviews


def read_ratings(data: Path, without: list[str]) -> tuple[list[RatedReview], list[RatedReview]]:
    training, validation = (
        rating.rated(read_reviews(data / "reviews", files, without)) for files in ("train-*.parquet", "valid.parquet")
    )
    return training, validation


def make_rating(given: argparse.Namespace, job: Job, command: str) -> None:
    reviews, validation = read_ratings(given.data, given.without)
    if given.teacher:
        seen = read_ratings(given.data, [*given.without, *distilled_rating.HELD_OUT])
        teacher = distilled_rating.fit_teacher(*seen, given.teacher, job)
        fitted = distilled_rating.fit_student(distilled_rating.teach(teacher, reviews, job.seed), validation, job)
        rows = distilled_rating.ABOUT.format(teacher=given.teacher)
    else:
        fitted, rows = rating.fit(reviews, validation, job), rating.ROWS
    save_model(fitted, given.output, validation, [rating.ABOUT, rows, command])


def make_aspects(given: argparse.Namespace, job: Job, command: str) -> None:
    corpora = read_corpora(given.data / "aspects")
    if given.teacher:
        teacher = distilled_aspects.fit_teacher(corpora, given.teacher, job)
        reviews = read_reviews(given.data / "reviews", "train-*.parquet", given.without)
        fitted = distilled_aspects.fit_student(corpora, distilled_aspects.teach(teacher, reviews, job.seed), job)
        rows = distilled_aspects.ABOUT.format(teacher=given.teacher)
    else:
        fitted, rows = aspects.fit(corpora, replace(job, init=BUNDLED / "rating")), aspects.ROWS
    save_model(fitted, given.output, validation_rows(corpora), [aspects.ABOUT, rows, command])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["rating", "aspects"])
    parser.add_argument("data", type=Path, help="the folder that holds reviews/, aspects/ and vectors/")
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--teacher", metavar="ENCODER", help="distil from this encoder, as FacebookAI/roberta-base")
    parser.add_argument("--without", nargs="*", default=[], metavar="DOMAIN", help="domains of reviews to leave out")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()

    job = Job(
        seed=given.seed,
        vectors=given.data / "vectors" / "glove-840b-300d-reviews.bin",
        checkpoints=Path("runs", given.kind),
        log=print,
    )
    command = f"    python -m recipes {given.kind} DATA -o DIR --seed {given.seed}"
    command += f" --teacher {given.teacher}" if given.teacher else ""
    command += f" --without {' '.join(given.without)}" if given.without else ""
    (make_rating if given.kind == "rating" else make_aspects)(given, job, command)


if __name__ == "__main__":
    main()

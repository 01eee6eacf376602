"""Train a bundled model: python -m recipes rating|aspects DATA -o DIR."""

import argparse
from pathlib import Path

from plaudit.training.job import Job
from plaudit.training.saving import save_model
from recipes import aspects, rating
from recipes.texts import read_reviews


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["rating", "aspects"])
    parser.add_argument("data", type=Path, help="the folder that holds reviews/, aspects/ and vectors/")
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--teacher", default="FacebookAI/roberta-base")
    parser.add_argument("--without", nargs="*", default=[], metavar="DOMAIN", help="domains of reviews to leave out")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()

    job = Job(
        seed=given.seed,
        vectors=given.data / "vectors" / "glove-840b-300d-reviews.bin",
        checkpoints=Path("runs", given.kind),
        log=print,
    )
    rows = read_reviews(given.data / "reviews", "train-*.parquet", given.without)
    command = f"    python -m recipes {given.kind} DATA -o DIR --seed {given.seed}"
    if given.kind == "rating":
        reviews = rating.rated(rows)
        validation = rating.rated(read_reviews(given.data / "reviews", "valid.parquet", given.without))
        taught = rating.teach(rating.fit_teacher(reviews, validation, given.teacher, job), reviews, job.seed)
        save_model(rating.fit_student(taught, validation, job), given.output, validation, [rating.ABOUT, command])
    else:
        corpora = aspects.read_corpora(given.data / "aspects")
        marked = aspects.teach(aspects.fit_teacher(corpora, given.teacher, job), rows, job.seed)
        student = aspects.fit_student(corpora, marked, job)
        save_model(student, given.output, aspects.validation_rows(corpora), [aspects.ABOUT, command])


if __name__ == "__main__":
    main()

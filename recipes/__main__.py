"""Train a bundled model: python -m recipes rating|aspects|statements|multilingual DATA -o DIR."""

import argparse
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from plaudit.training.job import Job
from plaudit.training.saving import save_model
from recipes import aspects, distilled_aspects, distilled_rating, rating
from recipes.corpora import read_corpora, validation_rows
from recipes.multilingual import bundle as multilingual
from recipes.narrowing import narrowed
from recipes.rating_rounds import Rounds, kept
from recipes.statements import bundle
from recipes.texts import HELD_OUT, read_reviews


def make_rating(given: argparse.Namespace, job: Job, command: str) -> None:
    rounds = Rounds(given.data, given.without, job)
    if given.teacher:
        reviews, validation = rounds.products + rounds.services, rounds.validation
        teacher = distilled_rating.fit_teacher(reviews, validation, given.teacher, job)
        fitted = distilled_rating.fit_student(distilled_rating.teach(teacher, reviews, job.seed), validation, job)
        rows = distilled_rating.ABOUT.format(teacher=given.teacher)
    else:
        fitted, rows = rounds.last(), rating.ROWS
    save_model(fitted, given.output, rounds.validation, [rating.ABOUT, rows, command])


def make_aspects(given: argparse.Namespace, job: Job, command: str) -> None:
    corpora = read_corpora(given.data / "aspects")
    taught, about = [], [aspects.ABOUT, aspects.ROWS]
    if given.teacher:
        teacher = distilled_aspects.fit_teacher(corpora, given.teacher, job)
        files = ("reviews/train-*", "services/services-train.*")
        reviews = [row for pattern in files for row in read_reviews(given.data, pattern, given.without)]
        taught = distilled_aspects.teach(teacher, reviews, job.seed)
        about.append(distilled_aspects.ABOUT.format(teacher=given.teacher))
    rounds = Rounds(given.data, HELD_OUT, job)
    start, rated = rounds.second(), rounds.products + rounds.services
    with TemporaryDirectory() as scratch:
        wide = kept(Path(scratch, "wide"), lambda: aspects.fit_wide(corpora, taught, replace(job, init=start)))
        cut = kept(Path(scratch, "cut"), lambda: narrowed(wide, aspects.NARROW_WIDTH))
        narrow = kept(Path(scratch, "narrow"), lambda: aspects.fit_narrow(corpora, taught, replace(job, init=cut)))
        fitted = aspects.fit_last(corpora, taught, rated, replace(job, init=narrow))
    save_model(fitted, given.output, validation_rows(corpora), [*about, command])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["rating", "aspects", "statements", "multilingual"])
    parser.add_argument("data", type=Path, help="the folder that holds reviews/, aspects/, statements/ and so on")
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--teacher", metavar="ENCODER", help="a Hugging Face encoder to distil from")
    parser.add_argument("--without", nargs="*", metavar="DOMAIN", help=f"to leave out; for rating, {HELD_OUT}")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    if given.without is None:
        given.without = HELD_OUT if given.kind == "rating" else ()

    job = Job(
        seed=given.seed,
        vectors=given.data / "vectors" / "glove-840b-300d-reviews.bin",
        checkpoints=Path("runs", given.kind),
        log=print,
    )
    command = f"    python -m recipes {given.kind} DATA -o DIR --seed {given.seed}"
    if given.kind in ("statements", "multilingual"):
        (bundle if given.kind == "statements" else multilingual).make(given.data, given.output, job, command)
        return
    command += f" --teacher {given.teacher}" if given.teacher else ""
    command += " ".join([" --without", *given.without]) if given.without or given.kind == "rating" else ""
    (make_rating if given.kind == "rating" else make_aspects)(given, job, command)


if __name__ == "__main__":
    main()

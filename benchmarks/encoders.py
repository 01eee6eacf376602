"""python -m benchmarks.encoders RUN DATA: train with a pretrained encoder, and score the exported model."""

import argparse
from dataclasses import replace
from pathlib import Path

import plaudit
from benchmarks.scoring import show
from plaudit.corpora.aspects import read_aspects
from plaudit.corpora.examples import Corpus
from plaudit.corpora.rated_reviews import read_rated
from plaudit.evaluation.ratings import score_ratings
from plaudit.training.aspects import fit_aspects, split_aspects
from plaudit.training.job import Job
from plaudit.training.rating import fit_rating, split_ratings
from plaudit.training.saving import save_model

ROBERTA = "FacebookAI/roberta-base"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def semeval14(data: Path, output: Path, job: Job) -> None:
    """One model for both domains. It is for polarity, so sentences with no term are left out, at the tagger's cost."""
    folder = data / "aspects"
    rows = read_aspects(sorted(folder.glob("semeval14/*_Train.xml"))).examples
    split = split_aspects(Corpus([row for row in rows if row.aspects]), None, job.seed)
    settings = {"epochs": 3, "frozen_layers": 5, "encoder_rate": 6e-5, "tagger_weight": 1}
    save_model(fit_aspects(split, replace(job, encoder=ROBERTA, settings=settings)), output, split.validation, [])
    for test in [*sorted(folder.glob("semeval14/*_Test.xml")), *sorted(folder.glob("arts/*.json"))]:
        show(test.name, plaudit.evaluate(test, output))


def spanish(data: Path, output: Path, job: Job) -> None:
    train, test = (data / "aspects" / "semeval16" / f"restaurants_{part}_spanish.xml" for part in ("train", "test"))
    settings = {"epochs": 4, "frozen_layers": 4, "encoder_rate": 1.5e-4}
    plaudit.train_aspects(train, output, encoder=MULTILINGUAL, settings=settings, log=job.log)
    show(test.name, plaudit.evaluate(test, output))


def german(data: Path, output: Path, job: Job) -> None:
    """The file comes unsplit, so test rows are drawn first."""
    rest_and_test = split_ratings(read_rated(data / "reviews" / "german.parquet"), None, job.seed)
    split = split_ratings(Corpus(rest_and_test.training), None, job.seed)
    settings = {"epochs": 1, "frozen_layers": 8, "encoder_rate": 1.5e-4, "training_tokens": 96}
    fitted = fit_rating(split, replace(job, encoder=MULTILINGUAL, settings=settings))
    save_model(fitted, output, split.validation, [])
    show("german.parquet", score_ratings(plaudit.load(output), rest_and_test.validation))


RUNS = {run.__name__: run for run in (semeval14, spanish, german)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", choices=RUNS)
    parser.add_argument("data", type=Path, help="the folder that holds reviews/ and aspects/")
    given = parser.parse_args()
    work = Path("runs", "encoders")
    work.mkdir(parents=True, exist_ok=True)
    RUNS[given.run](given.data, work / given.run, Job(checkpoints=work, log=print))


if __name__ == "__main__":
    main()

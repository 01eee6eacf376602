"""From files to a model folder."""

import shutil
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, TypedDict, Unpack

import numpy as np

from plaudit.corpora.aspects import read_aspects
from plaudit.corpora.rated_reviews import read_rated
from plaudit.corpora.statements import read_statements
from plaudit.errors import DataError
from plaudit.evaluation.labels import beats_chance
from plaudit.evaluation.scores import Evaluation
from plaudit.results import Label
from plaudit.support.atomic import replacing
from plaudit.tables.paths import Paths, path_names
from plaudit.tables.reader import Tables
from plaudit.tables.rows import DEFAULT_OPTIONS, ReadOptions
from plaudit.tables.schema.stars import parse_rating
from plaudit.training.aspects import fit_aspects, split_aspects
from plaudit.training.contest import keep_better, score_holder
from plaudit.training.fitting import uses_gpu
from plaudit.training.job import Fitted, Job
from plaudit.training.rating import fit_rating, split_ratings
from plaudit.training.saving import check_output, inert_markdown, save_model
from plaudit.training.splits import Split
from plaudit.training.statements import fit_statements, split_statements
from plaudit.training.threads import using_threads


class Choices(TypedDict, total=False):
    """The keyword arguments that all kinds of training take; docs/training.md explains each."""

    preset: str | None
    settings: Mapping[str, Any]
    encoder: str | None
    init: str | Path | None
    keep_trained: bool
    vectors: str | Path | None
    seed: int
    device: str
    threads: int | None
    compact: bool
    command: str
    log: Callable[[str], None]


@dataclass(frozen=True)
class TrainedModel:
    """`validation` scores the model at `path`. With `kept_start`, that is a copy of the one that `init` named.

    `start` scores the starting model on the same rows, if it could answer them.
    """

    path: Path
    validation: Evaluation
    warnings: list[str]
    start: Evaluation | None = None
    kept_start: bool = False


def train_rating(
    files: Paths,
    output: str | Path,
    *,
    valid: Paths | None = None,
    labels: Sequence[Label] | None = None,
    options: ReadOptions = DEFAULT_OPTIONS,
    on_open: Callable[[Tables], None] | None = None,
    **choices: Unpack[Choices],
) -> TrainedModel:
    """Train a rating model on tables of reviews, and write its folder. Called again after a kill, it resumes."""
    job = _job(Path(output), choices)
    labels = labels and _parsed(labels)
    corpus = read_rated(files, options, labels, on_open=on_open)
    held = read_rated(valid, options, labels, on_open=on_open) if valid else None
    split = split_ratings(corpus, held, job.seed)
    return _train("rating", partial(fit_rating, labels=labels), split, Path(output), job, files, choices, labels)


def train_aspects(
    files: Paths,
    output: str | Path,
    *,
    valid: Paths | None = None,
    options: ReadOptions = DEFAULT_OPTIONS,
    on_open: Callable[[Tables], None] | None = None,
    **choices: Unpack[Choices],
) -> TrainedModel:
    """Train an aspects model on marked opinions, and write its folder. Called again after a kill, it resumes."""
    job = _job(Path(output), choices)
    corpus = read_aspects(files, options, on_open=on_open)
    split = split_aspects(corpus, read_aspects(valid, options, on_open=on_open) if valid else None, job.seed)
    return _train("aspects", fit_aspects, split, Path(output), job, files, choices)


def train_statements(
    files: Paths,
    output: str | Path,
    *,
    valid: Paths | None = None,
    options: ReadOptions = DEFAULT_OPTIONS,
    on_open: Callable[[Tables], None] | None = None,
    **choices: Unpack[Choices],
) -> TrainedModel:
    """Train a statements model on marked statements, and write its folder. Called again after a kill, it resumes."""
    job = _job(Path(output), choices)
    corpus = read_statements(files, options, on_open=on_open)
    split = split_statements(corpus, read_statements(valid, options, on_open=on_open) if valid else None, job.seed)
    return _train("statements", fit_statements, split, Path(output), job, files, choices)


def _parsed(labels: Sequence[Label]) -> list[Label]:
    """All numbers if all can be read as numbers, and otherwise all names."""
    names: list[Label] = [str(label).strip() for label in labels]
    if "" in names:
        raise DataError("--labels has an empty label. Separate them with single commas, as in low,mid,high.")
    numbers: list[Label] = [number for number in map(parse_rating, names) if isinstance(number, int | float)]
    return numbers if len(numbers) == len(names) else names


def _job(output: Path, choices: Choices) -> Job:
    check_output(output)
    for_saving = ("compact", "command", "keep_trained")
    given: dict[str, Any] = {key: value for key, value in choices.items() if key not in for_saving}
    job = Job(**given)
    if not 0 <= job.seed < 2**32:
        raise DataError(f"The seed is {job.seed}. Give one from 0 to {2**32 - 1}.")
    if job.threads is not None and job.threads < 1:
        raise DataError(f"threads is {job.threads}. Give 1 or more.")
    # What would fail hours later fails now.
    uses_gpu(job.device)
    output = output.absolute()
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=output.parent).close()
    except OSError as error:
        raise DataError(f"Cannot write into {output.parent}: {error.strerror}. Choose another folder.") from None
    return replace(job, checkpoints=output.with_name(f".{output.name}.checkpoints"))


def _train(
    kind: str,
    fit: Callable[[Split[Any], Job], Fitted],
    split: Split[Any],
    output: Path,
    job: Job,
    files: Paths,
    choices: Choices,
    labels: Sequence[Label] | None = None,
) -> TrainedModel:
    names = ", ".join(Path(name).name for name in path_names(files))
    about = [f"Trained on {inert_markdown(names)}. The terms of that data apply to this model too."]
    if command := choices.get("command"):
        about.append("    " + " ".join(command.splitlines()))
    warnings, kept_start = [], False
    with using_threads(job.threads):
        holder = score_holder(kind, split, job, labels)
        fitted = fit(split, job)
        job.log("Exporting, and scoring the exported graphs.")
        check_output(output)
        # The output may be the starting model's own folder, so it stays as it is until the two have been compared.
        with replacing(output.absolute()) as draft:
            evaluation = save_model(fitted, draft, split.validation, about, choices.get("compact", True), job.threads)
            keep_trained = choices.get("keep_trained", False)
            if holder and not keep_better(holder, draft, evaluation, split.validation, job, keep_trained):
                evaluation, kept_start = holder.evaluation, True
                warnings.append(
                    "Training did not clearly help, so the folder holds the starting model. Add rows, or validate on "
                    "more with --valid, or take the trained model anyway with --keep-trained."
                )
    if job.checkpoints and job.checkpoints.exists():
        shutil.rmtree(job.checkpoints)

    if fault := _failure(evaluation):
        remedy = "Add rows, above all of the rare labels, or start from a trained model with --init bundled."
        warnings.append(f"On the validation rows the model {fault}. {remedy}")
    return TrainedModel(output, evaluation, warnings, holder.evaluation if holder else None, kept_start)


def _failure(evaluation: Evaluation) -> str | None:
    if evaluation.kind == "statements":
        return None if evaluation.scores["statement_f1"].low else "finds next to no statement"
    confusion = np.array(evaluation.confusion)
    truth, answers = np.divmod(np.repeat(np.arange(confusion.size), confusion.ravel()), confusion.shape[1])
    if len(truth) and not beats_chance(truth, answers, len(confusion)):
        return "is no better than the majority label, beyond chance"
    return None

"""`plaudit train rating|aspects|statements`."""

import shlex
import sys
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from plaudit.cli import options as opt
from plaudit.cli.console import note
from plaudit.errors import DataError, needs_extra


def _option(metavar: str, description: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=description)


@opt.with_read_options
def command(
    kind: Annotated[
        Literal["rating", "aspects", "statements"], typer.Argument(metavar="KIND", help="The kind of model.")
    ],
    files: Annotated[list[str], typer.Argument(metavar="FILE", help="Reviews with ratings, or with marks.")],
    output: Annotated[Path, _option("DIR", "The model folder to write.", "-o", "--output")],
    valid: Annotated[list[str] | None, _option("FILE", "Validation data. By default a tenth is held out.")] = None,
    labels: Annotated[str | None, _option("A,B,C", "A rating model's labels, lowest first.")] = None,
    preset: Annotated[str | None, _option("NAME", "default, or paper for the paper's sizes and settings.")] = None,
    encoder: Annotated[str | None, _option("NAME", "A Hugging Face encoder's name or folder.")] = None,
    init: Annotated[str | None, _option("DIR", "A model to fine-tune: its folder, or bundled.")] = None,
    keep_trained: Annotated[
        bool, typer.Option("--keep-trained", help="Write the trained model even if --init's model is as good.")
    ] = False,
    vectors: Annotated[
        str | None, _option("FILE", "Word vectors: a file, a model folder, bundled or word2vec.")
    ] = None,
    epochs: Annotated[float | None, _option("N", "Passes over the data. By default 4 to 20, by its size.")] = None,
    changes: Annotated[list[str] | None, _option("NAME=VALUE", "Change one setting. Repeatable.", "--set")] = None,
    seed: Annotated[int, _option("N", "Fixes the split, the first weights and the batches.")] = 0,
    device: Annotated[str, _option("auto|cpu|cuda", "Where to train.")] = "auto",
    threads: opt.Threads = None,
    full_precision: Annotated[bool, typer.Option("--full-precision", help="Store float32 weights.")] = False,
    *,
    options: opt.ReadOptions,
) -> None:
    """Train a model and write its folder. After a kill, the same command resumes."""
    if labels and kind != "rating":
        raise DataError(f"--labels is for rating models. The labels of {kind} are fixed, so leave it out.")
    settings = opt.read_changes(changes)
    with needs_extra("train"):
        from plaudit.cli.scores import evaluation_text
        from plaudit.training.api import train_aspects, train_rating, train_statements

    shared: dict[str, Any] = {
        "valid": valid,
        "options": options,
        "on_open": opt.print_guess,
        "preset": preset,
        "settings": settings if epochs is None else settings | {"epochs": epochs},
        "encoder": encoder,
        "init": init,
        "keep_trained": keep_trained,
        "vectors": vectors,
        "seed": seed,
        "device": device,
        "threads": threads,
        "compact": not full_precision,
        "command": shlex.join(["plaudit", *sys.argv[1:]]),
        "log": note,
    }
    if kind == "rating":
        trained = train_rating(files, output, labels=labels.split(",") if labels else None, **shared)
    else:
        trained = (train_aspects if kind == "aspects" else train_statements)(files, output, **shared)
    note(f"\nValidation {evaluation_text(trained.validation)}\n")
    for warning in trained.warnings:
        note(f"Warning: {warning}")
    note(f"Wrote {output}. Use it with --model {shlex.quote(str(output))}.")

"""`plaudit evaluate`."""

import json
from typing import Annotated

import typer

from plaudit.cli import options as opt
from plaudit.cli.console import note


@opt.with_read_options
def command(
    files: Annotated[list[str], typer.Argument(metavar="FILE", help="Reviews with ratings, or with marks.")],
    model: Annotated[str | None, typer.Option(metavar="DIR", help="The model folder. Bundled by default.")] = None,
    kind: Annotated[
        str | None, typer.Option(metavar="NAME", help="rating, aspects or statements. Guessed by default.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, with shares from 0 to 1.")] = False,
    threads: opt.Threads = None,
    multilingual: opt.Multilingual = False,
    encoder_folder: opt.EncoderFolder = None,
    *,
    options: opt.ReadOptions,
) -> None:
    """Score a model on labelled reviews, with bootstrap intervals and the majority baseline."""
    from plaudit.cli.scores import evaluation_text
    from plaudit.evaluation.api import evaluate

    evaluation = evaluate(
        files,
        model,
        kind=kind,
        options=options,
        threads=threads,
        on_open=opt.print_guess,
        **opt.languages(multilingual, encoder_folder),
    )
    for reason, count in evaluation.dropped.items():
        note(f"Dropped: {count:,} ({reason}).")
    for line in evaluation.notes:
        note(line)
    print(json.dumps(evaluation.to_dict(), indent=2) if as_json else evaluation_text(evaluation))

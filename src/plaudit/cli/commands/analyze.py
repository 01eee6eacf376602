"""`plaudit analyze`"""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Generator, Iterable
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import plaudit
from plaudit.cli import options as opt
from plaudit.cli.console import note
from plaudit.cli.progress import progress, track
from plaudit.errors import DataError
from plaudit.jobs.stream import analyze_rows
from plaudit.results import TASKS, Result
from plaudit.runtime.arguments import checked_tasks
from plaudit.support.wording import counted
from plaudit.tables.output import writers
from plaudit.tables.rows import Row
from plaudit.text.language_names import many_in_other_languages

if TYPE_CHECKING:
    from plaudit.jobs.parts import Job

MOST_ROWS_DRAWN = 200


def _next_tasks(incomplete: str) -> list[str]:
    *chosen, _ = incomplete.split(",")
    return [",".join([*chosen, task]) for task in TASKS if task not in chosen]


@opt.with_read_options
def command(
    files: Annotated[
        list[str] | None, typer.Argument(metavar="FILE", help="Exports to read, or - for standard input.")
    ] = None,
    text: Annotated[
        list[str] | None, typer.Option("--text", metavar="REVIEW", help="A review to analyze. Repeatable.")
    ] = None,
    output: Annotated[
        str | None,
        typer.Option(
            "--output",
            "-o",
            metavar="OUT",
            help="A .jsonl, .parquet, .csv or .xlsx file, or FOLDER/ for a job that uses every core and can resume.",
        ),
    ] = None,
    tasks: Annotated[
        str | None,
        typer.Option(metavar="LIST", help=f"Any of {','.join(TASKS)}. All by default.", autocompletion=_next_tasks),
    ] = None,
    model: opt.Models = None,
    threads: opt.Threads = None,
    multilingual: opt.Multilingual = False,
    encoder_folder: opt.EncoderFolder = None,
    mix_models: Annotated[
        bool, typer.Option("--mix-models", help="Finish a job in FOLDER/ that other models began, keeping its parts.")
    ] = False,
    *,
    options: opt.ReadOptions,
) -> None:
    """Give each review a rating, a title, its deciding words and the sentiment toward each aspect.

    A terminal gets a readable view, and a pipe gets JSON Lines.
    """
    asked = checked_tasks(None if tasks is None else tasks.lower().replace(",", " ").split())
    names = _input_names(files, text)
    is_job = output is not None and (output.endswith(("/", "\\")) or Path(output).is_dir())
    _check_output(output, names, is_job=is_job)
    load = partial(plaudit.load, *(model or ()), **opt.languages(multilingual, encoder_folder))
    unreadable: Counter[str] = Counter()
    if text:
        rows = [Row("", number, {}, review) for number, review in enumerate(text)]
        _stream(rows, len(rows), None, load(threads=threads), asked, output, unreadable)
        return

    from plaudit.tables.reader import open_tables

    analyzer = load(threads=threads)
    with open_tables(names, options, text_only=True) as tables:
        opt.print_guess(tables)
        if output and is_job:
            from plaudit.jobs.parts import Job, holding

            chosen = None if tasks is None else asked
            with holding(folder := Path(output)):
                job = Job(folder, tables, analyzer, load, tasks=chosen, options=options, mix_models=mix_models)
                statuses = _run_job(job, tables.row_count, threads)
                unreadable = job.unreadable_languages()
        else:
            statuses = _stream(tables, tables.row_count, tables.column_kinds(), analyzer, asked, output, unreadable)
        opt.print_notes(tables)
    counts = ", ".join(f"{count:,} {status}" for status, count in statuses.most_common())
    written = f" Wrote {output}" if output and output != "-" else ""
    note(f"{counted(statuses.total(), 'row')}{': ' if counts else ''}{counts}.{written}")
    if not (multilingual or encoder_folder):
        for line in many_in_other_languages(unreadable, statuses["ok"] + statuses["unreadable"]):
            note(line)


def _input_names(files: list[str] | None, text: list[str] | None) -> list[str]:
    if files and text:
        raise DataError("Give either files or --text, not both. Put a review of several words in quotes.")
    if not files and not text and sys.stdin.isatty():
        raise DataError('There is nothing to analyze. Give a file, - for standard input, or --text "A review."')
    return [] if text else files or ["-"]


def _check_output(output: str | None, names: list[str], *, is_job: bool) -> None:
    if output is None or output == "-":
        writers.refuse_appending(sys.stdout, names)
        return
    writers.refuse_overwrite(output, names)
    if not is_job:
        writers.check_ending(Path(output))
    elif not names:
        raise DataError("A folder of parts is for files. With --text, write to a .jsonl, .parquet, .csv or .xlsx file.")


def _run_job(job: Job, row_count: int, threads: int | None) -> Counter[str]:
    from plaudit.runtime.analyzer import core_count

    if job.rows_done:
        note(f"Resuming: {job.rows_done:,} of {row_count:,} rows are done already.")
    with progress(row_count, "Analyzing", done=job.rows_done) as advance:
        statuses = job.run(threads or core_count(), advance)
    for line in job.notes():
        note(line)
    return statuses


def _stream(
    rows: Iterable[Row],
    count: int,
    columns: dict[str, set[Any]] | None,
    analyzer: Any,
    tasks: list[str],
    output: str | None,
    unreadable: Counter[str],
) -> Counter[str]:
    """Return the count of each status, and count in `unreadable` the languages of those rows."""
    statuses: Counter[str] = Counter()

    def analyzed(rows: Iterable[Row]) -> Generator[tuple[Row, Result], None, None]:
        for row, result in analyze_rows(rows, analyzer, tasks):
            statuses[result.status] += 1
            if result.status == "unreadable" and result.language:
                unreadable[result.language] += 1
            yield row, result

    if output is None and sys.stdout.isatty():
        _draw(analyzed(islice(rows, MOST_ROWS_DRAWN)), analyzer.labels)
        if count > MOST_ROWS_DRAWN:
            note(f"These are the first {MOST_ROWS_DRAWN} of {count:,} rows. Add -o results.xlsx to analyze them all.")
        return statuses
    wants_progress = columns is not None and not (output == "-" and sys.stdout.isatty())
    with closing(track(analyzed(rows), count, "Analyzing") if wants_progress else analyzed(rows)) as pairs:
        if output is None or output == "-":
            writers.write_json_lines(sys.stdout.buffer, pairs)
        else:
            for line in writers.write_results(
                Path(output), pairs, columns=columns, labels=analyzer.labels, row_count=count
            ):
                note(line)
    return statuses


def _draw(pairs: Iterable[tuple[Row, Result]], labels: list[Any]) -> None:
    from rich.console import Console

    from plaudit.cli.view import draw

    console = Console(width=min(Console().width, 110))
    for row, result in pairs:
        draw(console, row, result, labels)

"""Files in, a report out."""

import json as json_format
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from functools import cache
from pathlib import Path

from plaudit.errors import DataError
from plaudit.report.analysis.findings import Findings, find
from plaudit.report.analysis.sentences import what_was_read
from plaudit.report.collect import Analyzes, Progress, collect
from plaudit.report.grouping.topics import format_topics, read_topics
from plaudit.report.render.page import write_page
from plaudit.report.render.workbook import write_workbook
from plaudit.report.spool import open_spool
from plaudit.support.atomic import replacing
from plaudit.tables.output.writers import refuse_overwrite
from plaudit.tables.paths import path_names
from plaudit.tables.reader import Tables, open_tables
from plaudit.tables.rows import ReadOptions

File = str | Path
Writer = Callable[[Findings, Path], object]


def make_report(
    paths: File | Iterable[File],
    *,
    html: File | None = None,
    json: File | None = None,
    xlsx: File | None = None,
    topics: File | None = None,
    write_topics: File | None = None,
    options: ReadOptions | None = None,
    analyzer: Analyzes | None = None,
    models: Sequence[File] = (),
    threads: int | None = None,
    progress: Progress | None = None,
    on_open: Callable[[Tables], None] | None = None,
) -> Findings:
    """Find what to fix, and whether it is getting worse, in exports or in the saved output of `analyze`.

    `html`, `json`, `xlsx` and `write_topics` name the files to write; `topics` names a topics file to follow.
    Without an `analyzer`, `models` or the bundled ones are loaded, and only if some row has no saved result.
    `progress(stage, done, total)` is called as the work goes on, and `on_open(tables)` once the columns are known.
    """
    inputs = path_names(paths)
    asked: list[tuple[File | None, Writer]] = [
        (html, write_page),
        (json, _write_json),
        (xlsx, write_workbook),
        (write_topics, _write_topics),
    ]
    outputs = [(Path(path), write) for path, write in asked if path is not None]
    _check_outputs([path for path, _ in outputs], inputs + ([str(topics)] if topics else []))
    given = read_topics(Path(topics)) if topics is not None else None
    progress = progress or (lambda stage, done, total: None)

    @cache
    def load_analyzer() -> Analyzes:
        import plaudit

        return analyzer or plaudit.load(*models, threads=threads)

    with ExitStack() as stack:
        # Made first, so that a folder that cannot be written to is found before the work and not after it.
        drafts = [(stack.enter_context(replacing(path)), write) for path, write in outputs]
        spool = stack.enter_context(open_spool())
        tables = stack.enter_context(open_tables(inputs, options or ReadOptions()))
        if on_open:
            on_open(tables)
        collected = collect(tables, tables.row_count, load_analyzer, spool, progress)
        if not len(collected.reviews):
            counts = {"total": collected.total, "analyzed": 0, "duplicates": 0, "skipped": collected.skipped}
            cause = what_was_read(counts, stars=None)[-1] if collected.total else "There are no rows."
            raise DataError(
                f"No review could be analyzed. {cause} Name the reviews' column with --text-column, "
                "or pass --model for reviews in another language."
            )
        findings = find(collected, given, tables, progress)
        for draft, write in drafts:
            write(findings, draft)
    return findings


def _check_outputs(outputs: list[Path], inputs: list[str]) -> None:
    for place, output in enumerate(outputs):
        refuse_overwrite(output, inputs)
        if output.is_dir():
            raise DataError(f"{output} is a folder. Name a file in it, such as {output / 'report.html'}.")
        if output.resolve() in (earlier.resolve() for earlier in outputs[:place]):
            raise DataError(f"{output} is named for two outputs. Give each its own file.")


def _write_json(findings: Findings, path: Path) -> None:
    # Each topic's rows are listed only when the encoder reaches them.
    topics = [
        {**topic, "complaint_rows": findings.complaint_rows(topic["name"])} for topic in findings.document["topics"]
    ]
    with path.open("w", encoding="utf-8", errors="replace") as file:
        json_format.dump(
            {**findings.document, "topics": topics}, file, ensure_ascii=False, allow_nan=False, default=list
        )
        file.write("\n")


def _write_topics(findings: Findings, path: Path) -> None:
    path.write_text(format_topics(findings.topics), encoding="utf-8")

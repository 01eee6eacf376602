"""Files in, a report out."""

import json as json_format
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from plaudit.errors import DataError, OptionError
from plaudit.report.analysis.assembly import find
from plaudit.report.analysis.findings import Findings, json_fields
from plaudit.report.analysis.sentences import what_languages_were_left_out, what_was_read
from plaudit.report.grouping.previous import read_previous
from plaudit.report.grouping.topics_file import TopicSet, format_topics, read_topics, refuse_to_lose_edits
from plaudit.report.reading.collect import Progress, collect
from plaudit.report.reading.models import Analyzes, Models
from plaudit.report.reading.slices import Compare, Day, Selection, Where
from plaudit.report.render.digest import write_digest
from plaudit.report.render.page import write_page
from plaudit.report.render.workbook import write_workbook
from plaudit.runtime.analyzer import Multilingual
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
    markdown: File | None = None,
    topics: File | None = None,
    write_topics: File | None = None,
    where: Where | None = None,
    since: Day = None,
    until: Day = None,
    compare: Compare | None = None,
    previous: File | None = None,
    options: ReadOptions | Mapping[str, ReadOptions] | None = None,
    analyzer: Analyzes | None = None,
    models: Sequence[File] = (),
    threads: int | None = None,
    multilingual: Multilingual = False,
    progress: Progress | None = None,
    on_open: Callable[[Tables], None] | None = None,
) -> Findings:
    """Find what to fix, and whether it is getting worse, in exports or in the saved output of `analyze`.

    `html`, `json`, `xlsx`, `markdown` and `write_topics` name the files to write; `topics` names one to follow.
    `where` maps columns to a value or a list of alternatives; `since` and `until` are inclusive dates; `compare` is
    a column and two of its values; `previous` names earlier findings. Each also takes what its flag does.
    Without an `analyzer`, `models` or the bundled ones are loaded, with `multilingual` as in `load`. None runs on a
    row that has its result saved.
    `progress(stage, done, total)` is called as the work goes on, and `on_open(tables)` once the columns are known.
    """
    if multilingual and analyzer and not getattr(analyzer, "multilingual", False):
        raise DataError("multilingual has no effect on a given analyzer. Load that with multilingual=True.")
    inputs = path_names(paths)
    asked: list[tuple[File | None, Writer]] = [
        (html, write_page),
        (json, _write_json),
        (xlsx, write_workbook),
        (markdown, write_digest),
        (write_topics, _write_topics),
    ]
    outputs = [(Path(path), write) for path, write in asked if path is not None]
    _check_outputs([path for path, _ in outputs], inputs + ([str(topics)] if topics else []))
    # New findings may replace the previous ones, and nothing else may.
    for path in (path for path, write in outputs if previous and write is not _write_json):
        refuse_overwrite(path, [str(previous)])
    if write_topics is not None:
        refuse_to_lose_edits(Path(write_topics))
    given = read_topics(Path(topics)) if topics is not None else TopicSet()
    before = read_previous(Path(previous)) if previous is not None else None
    selection = Selection(where, since, until, compare)
    progress = progress or (lambda stage, done, total: None)

    def load() -> Any:
        import plaudit

        return plaudit.load(*models, threads=threads, multilingual=multilingual)

    with ExitStack() as stack:
        # Made first, so that a folder that cannot be written to is found before the work and not after it.
        drafts = [(stack.enter_context(replacing(path)), write) for path, write in outputs]
        tables = stack.enter_context(open_tables(inputs, options or ReadOptions()))
        if on_open:
            on_open(tables)
        loaded = Models(analyzer, load, multilingual=bool(multilingual))
        if multilingual:
            loaded.encoder  # noqa: B018  # any download, and any fault in it, comes before the work
        collected = collect(tables, selection, loaded, progress)
        if not len(collected.reviews):
            cause = what_was_read(collected.counts, stars=None)[-1] if collected.counts.total else "There are no rows."
            cause = " ".join([cause, *what_languages_were_left_out(collected.counts, collected.languages)])
            remedy = (
                "Name the reviews' column with --text-column, or add --multilingual for reviews in another language."
            )
            raise OptionError(f"No review could be analyzed. {cause}", remedy, "text_column")
        findings = find(
            collected,
            tables,
            loaded.encoder,
            asked=selection.describe(),
            given=given,
            previous=before,
            progress=progress,
        )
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
    text = json_format.dumps(findings.report, ensure_ascii=False, allow_nan=False, default=json_fields)
    path.write_text(text + "\n", encoding="utf-8", errors="replace")


def _write_topics(findings: Findings, path: Path) -> None:
    path.write_text(format_topics(findings.topics), encoding="utf-8", errors="replace")

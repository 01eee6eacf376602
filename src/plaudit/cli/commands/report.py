"""`plaudit report`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated

import typer

from plaudit.cli import options as opt
from plaudit.cli.console import inert, note
from plaudit.cli.progress import progress
from plaudit.errors import DataError


@opt.with_read_options
def command(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE", help="Exports, saved output of analyze, or - for standard input.")
    ],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="The page. report.html, unless another output is named."),
    ] = None,
    json: Annotated[Path | None, typer.Option("--json", metavar="FILE", help="Write the findings as JSON.")] = None,
    xlsx: Annotated[Path | None, typer.Option("--xlsx", metavar="FILE", help="Write the findings for Excel.")] = None,
    markdown: Annotated[
        Path | None, typer.Option("--markdown", metavar="FILE", help="Write a digest of one screen, for chat.")
    ] = None,
    where: Annotated[
        list[str] | None,
        typer.Option("--where", metavar="COLUMN=VALUE", help="Only these rows. Values of one column are alternatives."),
    ] = None,
    since: Annotated[str | None, typer.Option("--since", metavar="DATE", help="The first day, as 2025-10-01.")] = None,
    until: Annotated[str | None, typer.Option("--until", metavar="DATE", help="The last day, as 2025-10-31.")] = None,
    compare: Annotated[
        str | None,
        typer.Option("--compare", metavar="COLUMN=A,B", help="Say which issues differ between two values of a column."),
    ] = None,
    previous: Annotated[
        Path | None,
        typer.Option("--previous", metavar="FILE", help="Earlier findings: keep their issues, and say what changed."),
    ] = None,
    topics: Annotated[
        Path | None, typer.Option("--topics", metavar="FILE", help="Follow this file of issues and topics.")
    ] = None,
    write_topics: Annotated[
        Path | None, typer.Option("--write-topics", metavar="FILE", help="Write the issues and topics, to edit.")
    ] = None,
    model: opt.Models = None,
    threads: opt.Threads = None,
    multilingual: opt.Multilingual = False,
    encoder_folder: opt.EncoderFolder = None,
    *,
    options: opt.ReadOptions,
) -> None:
    """Say what to fix first, and whether it is getting worse, on one page."""
    from plaudit.report import make_report

    if output and output.suffix.lower() in (".json", ".xlsx", ".csv", ".pdf", ".md"):
        raise DataError(
            f"-o writes a web page, so {output} would not open. Name it .html; see also --json, --xlsx, --markdown."
        )
    if not (output or json or xlsx or markdown or write_topics):
        output = Path("report.html")
    with _stages() as show_progress:
        findings = make_report(
            files,
            html=output,
            json=json,
            xlsx=xlsx,
            markdown=markdown,
            where=where,
            since=since,
            until=until,
            compare=compare,
            previous=previous,
            topics=topics,
            write_topics=write_topics,
            options=options,
            models=model or (),
            threads=threads,
            progress=show_progress,
            on_open=opt.print_guess,
            **opt.languages(multilingual, encoder_folder),
        )
    for line in findings.notes:
        note(line)
    summary, charset = inert("\n".join(findings.summary)), sys.stdout.encoding or "utf-8"
    print(summary.encode(charset, "replace").decode(charset))
    note(f"Wrote {', '.join(str(path) for path in (output, json, xlsx, markdown, write_topics) if path)}")


@contextmanager
def _stages() -> Iterator[Callable[[str, int, int], None]]:
    """Yield a progress callback that shows one bar for each stage in turn."""
    current, counted, advance = "", 0, None
    with ExitStack() as bar:

        def show(stage: str, done: int, total: int) -> None:
            nonlocal current, counted, advance
            if advance is None or stage != current:
                bar.close()
                current, counted, advance = stage, 0, bar.enter_context(progress(total, stage))
            advance(done - counted)
            counted = done

        yield show

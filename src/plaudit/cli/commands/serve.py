"""`plaudit serve`"""

from typing import Annotated

import typer

from plaudit.cli import options as opt
from plaudit.cli.console import note
from plaudit.errors import needs_extra
from plaudit.server.limits import MEGABYTE, Limits

_USUAL = Limits()


def command(
    model: opt.Models = None,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="The port; 0 takes a free one.")] = 8000,
    open_page: Annotated[bool, typer.Option("--open", help="Open the page in a browser.")] = False,
    threads: opt.Threads = None,
    multilingual: opt.Multilingual = False,
    encoder_folder: opt.EncoderFolder = None,
    allow_no_key: Annotated[
        bool, typer.Option("--allow-no-key", help="Listen beyond this machine even though no API key is set.")
    ] = False,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="With no key, a name to answer to besides localhost. Repeatable."),
    ] = None,
    max_texts: Annotated[int, typer.Option(min=1, metavar="N", help="Texts in a request.")] = _USUAL.texts_per_request,
    max_queue: Annotated[int, typer.Option(min=1, metavar="N", help="Texts waiting, in all.")] = _USUAL.queued_texts,
    max_body_mb: Annotated[int, typer.Option(min=1, metavar="N", help="A request's size.")] = (
        _USUAL.body_bytes // MEGABYTE
    ),
    max_upload_mb: Annotated[int, typer.Option(min=1, metavar="N", help="An export's size, on the page.")] = (
        _USUAL.upload_bytes // MEGABYTE
    ),
) -> None:
    """Serve the models over HTTP, with a page that analyzes a review or makes an export's report.

    If PLAUDIT_API_KEY is set, callers must send its value as a bearer token.
    """
    with needs_extra("serve"):
        from plaudit.server.run import serve

    def announce(url: str) -> None:
        note(f"Plaudit is at {url} (Ctrl+C stops it)")
        if open_page:
            typer.launch(url)

    limits = Limits(
        body_bytes=max_body_mb * MEGABYTE,
        texts_per_request=max_texts,
        queued_texts=max_queue,
        upload_bytes=max_upload_mb * MEGABYTE,
    )
    serve(
        model or (),
        host=host,
        port=port,
        threads=threads,
        limits=limits,
        allow_no_key=allow_no_key,
        allowed_hosts=allow_host or (),
        on_ready=announce,
        **opt.languages(multilingual, encoder_folder),
    )

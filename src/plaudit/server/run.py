"""Starts the service, and stops it cleanly."""

import os
import signal
import socket
from collections.abc import Callable, Sequence
from ipaddress import ip_address

import uvicorn

import plaudit
from plaudit.errors import DataError
from plaudit.runtime.analyzer import Multilingual
from plaudit.server.access import KEY_VARIABLE, Access
from plaudit.server.app import create_app
from plaudit.server.limits import Limits

GRACE_SECONDS = 60


def serve(
    models: Sequence[str],
    *,
    host: str,
    port: int,
    threads: int | None,
    limits: Limits,
    allow_no_key: bool,
    allowed_hosts: Sequence[str],
    on_ready: Callable[[str], None],
    multilingual: Multilingual = False,
) -> None:
    """Serve until a signal, then finish the requests in flight. `on_ready` is given the page's address."""
    try:
        family, kind, protocol, _, address = socket.getaddrinfo(host, port, socket.AF_UNSPEC, socket.SOCK_STREAM)[0]
    except (OSError, UnicodeError) as error:
        raise DataError(f"--host {host!r} is not an address ({error}). Give one such as 127.0.0.1.") from error
    access = access_for(str(address[0]), [host, *allowed_hosts], allow_no_key=allow_no_key)
    analyzer = plaudit.load(*models, threads=threads, multilingual=multilingual)
    # This opens the graphs and the identifier, which the first caller would otherwise wait for.
    analyzer.analyze(["The lid is good.", "La tapa es buena."])
    app = create_app(analyzer, access, limits, lanes=1 if threads == 1 else 2)
    # No access log: a path or a query may hold anything, and /metrics has the counts.
    config = uvicorn.Config(
        app, access_log=False, log_level="warning", ws="none", timeout_graceful_shutdown=GRACE_SECONDS
    )
    server = uvicorn.Server(config)

    with socket.socket(family, kind, protocol) as listener:
        if os.name == "posix":
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            listener.bind(address)
            listener.listen()
        except OSError as error:
            raise DataError(f"Cannot listen on {host}:{port} ({error.strerror}). Choose another --port.") from error
        # Uvicorn raises the signal again once it has stopped; these handlers make that a clean exit.
        for name in ("SIGINT", "SIGTERM", "SIGHUP"):
            if (number := getattr(signal, name, None)) and signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, lambda *_: setattr(server, "should_exit", True))
        shown = "localhost" if ip_address(address[0]).is_unspecified else f"[{host}]" if ":" in host else host
        on_ready(f"http://{shown}:{listener.getsockname()[1]}/")
        server.run([listener])


def access_for(address: str, names: Sequence[str], *, allow_no_key: bool) -> Access:
    """Who may use a service that listens on `address`, given the key in the environment."""
    if key := os.environ.get(KEY_VARIABLE, "").strip():
        if not (key.isascii() and key.isprintable()):
            raise DataError(f"{KEY_VARIABLE} holds characters that a header cannot carry. Use printable ASCII.")
        return Access(key=key)
    if ip_address(address).is_loopback:
        return Access(hosts={name.lower() for name in names})
    if not allow_no_key:
        raise DataError(
            f"On {address}, anyone who can reach this machine could use the service. Set an API key in "
            f"{KEY_VARIABLE}, or pass --allow-no-key if something else guards it."
        )
    return Access(hosts=None)

import os
import tempfile
import threading
import time
from contextlib import ExitStack
from copy import copy

import httpx
import pytest
import uvicorn

import plaudit
from plaudit.server.access import Access
from plaudit.server.app import create_app
from plaudit.server.limits import Limits


class Watched:
    """The bundled models, with their calls recorded. A call waits while `gate` is clear, and fails on "poison"."""

    def __init__(self, analyzer):
        self.analyzer, self.calls, self.embedded, self.gate = analyzer, [], [], threading.Event()
        self.gate.set()
        self.encoder = copy(analyzer.encoder)
        self.encoder.embed = lambda texts: (self.embedded.extend(texts), analyzer.encoder.embed(texts))[1]

    def __getattr__(self, name):
        return getattr(self.analyzer, name)

    def analyze(self, texts, tasks=None, terms=None):
        self.calls.append(texts := list(texts))
        assert self.gate.wait(60)
        if poisoned := [text for text in texts if "poison" in str(text)]:
            raise RuntimeError(poisoned)
        return self.analyzer.analyze(texts, tasks, terms)


@pytest.fixture(scope="session")
def library():
    return plaudit.load(threads=1)


@pytest.fixture
def watched(library):
    return Watched(library)


@pytest.fixture
def until():
    def wait(condition):
        deadline = time.monotonic() + 60
        while not (found := condition()):
            assert time.monotonic() < deadline
            time.sleep(0.01)
        return found

    return wait


@pytest.fixture
def stored(tmp_path, monkeypatch):
    """Lists what the service keeps on disk."""
    folder = tmp_path / "service"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    # os.walk, unlike glob, passes over a folder that the service deletes meanwhile.
    return lambda: sorted(name for place, _, names in os.walk(folder) if "plaudit-upload-" in place for name in names)


@pytest.fixture
def start(watched, stored, until):
    """Start a service on loopback, and return a client for it."""
    with ExitStack() as cleanup:

        def start(*, key=None, hosts=(), **limits):
            app = create_app(watched, Access(key=key, hosts=hosts), Limits(**limits), lanes=1)
            server = uvicorn.Server(uvicorn.Config(app, host="127.0.0.1", port=0, log_config=None, ws="none"))
            thread = threading.Thread(target=server.run)
            thread.start()
            cleanup.callback(thread.join)
            cleanup.callback(setattr, server, "should_exit", True)
            cleanup.callback(watched.gate.set)
            until(lambda: server.started)
            url = f"http://127.0.0.1:{server.servers[0].sockets[0].getsockname()[1]}"
            return cleanup.enter_context(httpx.Client(base_url=url, timeout=60, trust_env=False, verify=False))

        yield start


@pytest.fixture
def client(start):
    return start()

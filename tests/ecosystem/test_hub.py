import json
import socket
import subprocess
import sys
import threading
from hashlib import sha1
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import pytest

import plaudit
from plaudit.runtime.folder import BUNDLED
from plaudit.runtime.hub import resolve_model

constants = pytest.importorskip("huggingface_hub.constants")
COMMIT = "c0" * 20


class Hub(BaseHTTPRequestHandler):
    """One repository, me/stars, with the files in `server.files`."""

    def do_GET(self):
        path, files = urlsplit(self.path).path, self.server.files
        self.server.asked.append(path)
        if "/me/stars" not in path:
            self.answer(404, b"{}", {"X-Error-Code": "RepoNotFound"})
        elif "/revision/" in path and not path.endswith(("/main", "/v1", COMMIT)):
            self.answer(404, b"{}", {"X-Error-Code": "RevisionNotFound"})
        elif "/tree/" in path:
            tree = [{"type": "file", "path": name, "size": len(data), "oid": oid(data)} for name, data in files.items()]
            self.answer(200, json.dumps(tree).encode(), {})
        elif "/resolve/" in path:
            data = files[path.partition(f"{COMMIT}/")[2]]
            self.answer(200, data, {"X-Repo-Commit": COMMIT, "ETag": oid(data)})
        else:
            about = {"id": "me/stars", "sha": COMMIT, "siblings": [{"rfilename": name} for name in files]}
            self.answer(200, json.dumps(about).encode(), {})

    do_HEAD = do_GET

    def answer(self, status, body, headers):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body if self.command == "GET" else b"")

    def log_message(self, *_):
        pass


def oid(data):
    return sha1(data).hexdigest()


def files_of(kind, prefix=""):
    return {prefix + file.name: file.read_bytes() for file in (BUNDLED / kind).iterdir()}


@pytest.fixture
def hub(tmp_path, monkeypatch):
    look_up = socket.getaddrinfo

    def only_loopback(host, *rest, **named):
        if host != "127.0.0.1":
            pytest.fail(f"It tried to reach {host}.")
        return look_up(host, *rest, **named)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files, server.asked = files_of("rating") | {"huge.bin": b"not ours"}, []
        url = f"http://127.0.0.1:{server.server_port}"
        for name, value in {
            "ENDPOINT": url,
            "HUGGINGFACE_CO_URL_TEMPLATE": url + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "HF_HUB_OFFLINE": False,
            "HF_HUB_DISABLE_TELEMETRY": True,
            "HF_HUB_DISABLE_IMPLICIT_TOKEN": True,
        }.items():
            monkeypatch.setattr(constants, name, value)
        monkeypatch.setattr("huggingface_hub.utils._cache_assets.HF_ASSETS_CACHE", str(tmp_path / "assets"))
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_a_model_from_the_hub_runs_and_is_kept_for_offline_use(hub, tmp_path):
    analyzer = plaudit.load("hf://me/stars")
    assert analyzer.analyze(["The lid leaks."]) == plaudit.load().analyze(["The lid leaks."])
    assert analyzer.describe_models()[0]["name"] == "stars"
    assert not any("huge.bin" in path for path in hub.asked)
    folder = resolve_model("hf://me/stars")
    assert folder.is_relative_to(tmp_path)
    hub.shutdown()
    hub.server_close()
    assert resolve_model("hf://me/stars") == folder
    with pytest.raises(plaudit.ModelError, match=r"hf://me/other could not be downloaded.*connection"):
        resolve_model("hf://me/other")


def test_a_revision_and_a_subfolder_can_be_named(hub):
    hub.files |= files_of("aspects", "models/opinions/")
    models = plaudit.load("hf://me/stars@v1/models/opinions").describe_models()
    assert [model["name"] for model in models] == ["bundled", "opinions", "bundled"]
    assert "/api/models/me/stars/revision/v1" in hub.asked


@pytest.mark.parametrize(
    ("reference", "lost", "cause"),
    [
        ("hf://me/other", None, "is not on the Hub"),
        ("hf://me/stars@v9", None, "no branch, tag or commit 'v9'"),
        ("hf://me/stars", "manifest.json", "not a Plaudit model"),
        ("hf://me/stars", "rate.onnx", "lacks rate.onnx"),
        ("hf://stars", None, "not a Hub address"),
        ("hf://me/stars/../up", None, "not a Hub address"),
    ],
)
def test_a_wrong_address_gives_one_line(hub, reference, lost, cause):
    hub.files.pop(lost, None)
    with pytest.raises(plaudit.ModelError, match=cause) as raised:
        resolve_model(reference)
    assert "\n" not in str(raised.value)


@pytest.mark.parametrize("reference", ["me/stars", "hf:/me/stars", Path("hf://me/stars")])
def test_a_mistyped_path_never_becomes_a_request(hub, reference):
    with pytest.raises(plaudit.ModelError, match="me/stars"):
        plaudit.load(reference)
    assert hub.asked == []


def test_a_local_path_does_not_import_the_hub_client():
    code = "import sys, plaudit.runtime.hub; plaudit.runtime.hub.resolve_model('a/b'); print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "huggingface_hub" not in imported

"""The encoder's download, from a stand-in for the Hub on loopback."""

import errno
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha1
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import plaudit
from plaudit.runtime.multilingual.download import FOLDER_VARIABLE, pretrained_files
from plaudit.runtime.multilingual.folder import PRETRAINED_WEIGHTS, read_multilingual

constants = pytest.importorskip("huggingface_hub.constants")


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        *_, commit, name = self.path.split("/")
        body = self.server.files[name]
        self.server.asked.append((self.command, name))
        self.send_response(200)
        for header, value in {"X-Repo-Commit": commit, "ETag": sha1(name.encode()).hexdigest()}.items():
            self.send_header(header, value)
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body if self.command == "GET" else b"")

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tiny, tmp_path, monkeypatch):
    monkeypatch.delenv(FOLDER_VARIABLE)
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files, server.asked = {file.name: file.read_bytes() for file in tiny.encoder.iterdir()}, []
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
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def fetch(tiny):
    return lambda *folder: pretrained_files(read_multilingual(tiny.home).pretrained, *folder)


def test_only_the_flag_downloads_and_only_once(cli, hub):
    command = ["analyze", "--text", "La batería es muy mala.", "--tasks", "rating"]
    assert ('"unreadable"' in cli(*command).out, hub.asked) == (True, [])
    first = cli(*command, "--multilingual")
    assert '"ok"' in first.out and "Downloading 1 MB of me/encoder" in first.err
    hub.asked.clear()
    assert (cli(*command, "--multilingual"), hub.asked) == ((0, first.out, ""), [])


def test_a_broken_download_is_refused_and_the_next_run_mends_it(hub, fetch, capsys):
    whole = hub.files[PRETRAINED_WEIGHTS]
    hub.files[PRETRAINED_WEIGHTS] = whole[:-4] + b"oops"
    with pytest.raises(plaudit.ModelError, match="its hash is not the pinned one"):
        fetch()
    hub.files[PRETRAINED_WEIGHTS] = whole
    assert fetch()[PRETRAINED_WEIGHTS].read_bytes() == whole
    assert "the copy here is damaged" in capsys.readouterr().err


def test_two_first_runs_share_one_download(hub, fetch):
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: fetch(), range(2))
    assert first == second
    assert hub.asked.count(("GET", PRETRAINED_WEIGHTS)) == 1


def test_no_network_gives_the_remedies(cli, hub, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    done = cli("analyze", "--text", "Muy mala", "--multilingual")
    assert done.status == 2
    assert "could not be downloaded" in done.err and "--encoder-folder" in done.err


def test_a_full_disk_is_named(hub, fetch, monkeypatch):
    def fill_the_disk(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("huggingface_hub.file_download.http_get", fill_the_disk)
    with pytest.raises(plaudit.ModelError, match=r"No space left on device.*HF_HOME"):
        fetch()


def test_a_named_folder_is_checked_and_nothing_is_fetched(hub, fetch, tiny, tmp_path):
    folder = shutil.copytree(tiny.encoder, tmp_path / "mine")
    assert fetch(folder)[PRETRAINED_WEIGHTS] == folder / PRETRAINED_WEIGHTS
    (folder / PRETRAINED_WEIGHTS).write_bytes(b"another model")
    with pytest.raises(plaudit.ModelError, match="is damaged, or is another model's"):
        fetch(folder)
    with pytest.raises(plaudit.ModelError, match="is missing"):
        fetch(tmp_path / "nowhere")
    assert hub.asked == []

"""The papers' own sizes, and the LGDSC paper's files from a loopback server."""

import gzip
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest

from plaudit.errors import DataError
from plaudit.papers.lgdsc.corpus import DOMAINS, load_reviews
from plaudit.papers.lgdsc.download import download
from plaudit.papers.lgdsc.systems import LGDSC
from plaudit.papers.study import Run, Study

FILES = [f"reviews_{name}_5.json.gz" for name, _ in DOMAINS.values()]


@pytest.fixture
def server(reviews, tmp_path, monkeypatch):
    rows = ({"reviewText": row["text"], "summary": row["title"], "overall": float(row["rating"])} for row in reviews)
    body = gzip.compress("".join(json.dumps(row) + "\n" for row in rows).encode())
    site = SimpleNamespace(status=200, body=body, lost_bytes=0, asked=[], cache=tmp_path / "plaudit" / "papers")

    class Files(BaseHTTPRequestHandler):
        def do_GET(self):
            site.asked.append(self.path[1:])
            self.send_response(site.status)
            self.send_header("Content-Length", str(len(site.body) + site.lost_bytes))
            self.end_headers()
            self.wfile.write(site.body)

        def log_message(self, *arguments):
            pass

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Files) as listening:
        threading.Thread(target=listening.serve_forever, args=(0.01,), daemon=True).start()
        site.url = f"http://127.0.0.1:{listening.server_port}"
        yield site
        listening.shutdown()


def test_files_are_downloaded_once_unless_they_are_in_the_data_folder(reproduce, server, tmp_path):
    (given := tmp_path / "given").mkdir()
    (given / FILES[0]).write_bytes(server.body)
    command = ("lgdsc-table-1", "--preset", "paper", "--mirror", server.url, "--data", given)
    first, second = reproduce(*command), reproduce(*command)
    assert server.asked == FILES[1:]
    assert first.out == second.out
    assert "| Toys Train   | 32 " in first.out
    assert "104,296" in first.out


def test_progress_counts_every_byte(server):
    seen = []

    @contextmanager
    def progress(total, description):
        yield lambda amount: seen.append((amount, total))

    assert download(FILES[0], server.url, progress).read_bytes() == server.body
    assert seen == [(len(server.body),) * 2]


@pytest.mark.parametrize(
    ("fault", "message"),
    [({"status": 404}, "404"), ({"lost_bytes": 9}, "ended after"), ({"body": b"<html>Sign in"}, "not a gzip file")],
)
def test_a_failed_download_says_why_and_leaves_nothing(server, fault, message):
    vars(server).update(fault)
    with pytest.raises(DataError, match=f"{message}.*--data"):
        download(FILES[0], server.url, Study().progress)
    assert not list(server.cache.glob("*"))


def test_lgdsc_trains_for_a_few_steps_at_the_papers_size(server, tmp_path):
    study = Study(folder=tmp_path / "runs", preset="paper", changes={"epochs": 3}, device="cpu", mirror=server.url)
    study.complete([run := Run(LGDSC, study.load(load_reviews, "Home"), 0)])
    record = study.record(run)
    expected = {"embedding_width": 128, "width": 512, "batch_size": 32, "beam": 5, "description_words": 30}
    assert record.settings.items() >= expected.items()
    assert record.training.startswith("Trained for 3 steps")
    assert len(record.predictions["test"].titles) == 4
    assert not list(study.folder.rglob("*.checkpoints"))


def test_lac_pos_trains_for_a_few_steps_at_the_posters_size(reproduce, tmp_path):
    reproduce("lac-pos-mams", "--preset", "paper", "--set", "epochs=2", "--seeds", 1, "-o", tmp_path)
    found = json.loads((tmp_path / "lac-pos-mams.json").read_text())["datasets"]["MAMS"]
    assert (found["settings"]["embedding_width"], found["settings"]["filters"]) == (300, 150)
    assert found["systems"]["LAC-Pos-N-AD"]["seeds"] == [0]

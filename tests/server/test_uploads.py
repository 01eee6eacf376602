import math
from types import SimpleNamespace

import pytest

from plaudit.server import uploads

EXPORT = "Comment,Stars,Date\n" + "".join(f"The lid leaks after {day} days.,2,2025-01-{day}\n" for day in range(10, 30))


def upload(client, content=EXPORT, name="avis été.csv"):
    path = f"/uploads/{client.post('/uploads').json()['id']}"
    assert client.post(f"{path}/files", params={"name": name}, content=content).status_code == 204
    return path


@pytest.fixture
def finish(until):
    def finish(client, path, **choices):
        assert client.post(f"{path}/report", json=choices).status_code == 202
        return until(lambda: (status := client.get(path).json())["state"] != "working" and status)

    return finish


def test_an_export_becomes_a_report_and_is_deleted(client, stored, finish, tmp_path):
    path = upload(client, EXPORT + "Good lid.,2,never\n")
    client.post(f"{path}/files", params={"name": "more.csv"}, content=EXPORT)
    seen = client.post(f"{path}/preview", json={}).json()
    assert (seen["rows"], seen["columns"]) == (41, {"text": "Comment", "rating": "Stars", "date": "Date"})
    assert seen["examples"]["Date"] == ["2025-01-10", "2025-01-11", "2025-01-12"]
    assert client.get(f"{path}/outputs/report.html").status_code == 409

    assert finish(client, path)["state"] == "done"
    assert stored() == ["findings.xlsx", "report.html"]
    page = client.get(f"{path}/outputs/report.html").text
    assert "avis été.csv" in page
    assert str(tmp_path) not in page
    client.delete(path)
    assert (stored(), client.get(path).status_code) == ([], 404)


@pytest.mark.parametrize(
    ("content", "option", "remedy"),
    [
        ("text,date\nGood lid.,01/02/2025\nBad lid.,03/04/2025\n", "date_format", "day-first"),
        ("one,two\nThe lid is good,The lid is bad\nA fine pot,A poor pot\n", "text_column", "two"),
        ("text,stars\nThe café’s crêpe,5\n".encode() + b"Bad \x81 lid,1\n", "encoding", "utf-8"),
    ],
)
def test_a_problem_names_the_choice_that_mends_it(client, content, option, remedy):
    path = upload(client, content, "mine.csv")
    seen = client.post(f"{path}/preview", json={}).json()
    assert seen["problem"]["option"] == option
    assert seen["problem"]["message"].startswith("mine.csv") and "--" not in seen["problem"]["message"]
    assert seen["examples"] or option == "encoding"
    assert client.post(f"{path}/preview", json={option: remedy}).json()["problem"] is None


def test_a_failed_report_can_be_tried_with_other_columns(client, finish):
    path = upload(client, "text,note\n,Good lid.\n,Bad lid.\n")
    assert finish(client, path, text_column="text")["problem"]["option"] == "text_column"
    assert finish(client, path, text_column="note")["state"] == "done"


def test_a_files_name_cannot_leave_its_folder(client, stored):
    upload(client, name="../../up.csv")
    upload(client, name="é" * 500 + ".csv")
    assert stored() == ["_.._up.csv", "é" * 98 + ".csv"]


def test_uploads_are_limited_in_size_and_number(start, stored):
    client = start(upload_bytes=len(EXPORT) + 5, body_bytes=10, uploads=1)
    path = upload(client)
    assert client.post("/uploads").status_code == 429
    assert client.post(f"{path}/files", params={"name": "more.csv"}, content=EXPORT).status_code == 413
    assert (stored(), client.post("/uploads").status_code) == ([], 201)


def test_a_forgotten_upload_is_deleted(start, stored, until, monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 0)  # stopped, so that a slow upload is not taken for a forgotten one
    monkeypatch.setattr(uploads, "time", clock)
    client = start(upload_idle_seconds=1)
    path = upload(client)
    assert stored()
    clock.monotonic = lambda: math.inf
    until(lambda: not stored())
    assert client.get(path).status_code == 404


def test_deleting_an_upload_stops_its_report(client, watched, stored, finish, until, caplog):
    watched.gate.clear()
    path = upload(client, "text\n" + "".join(f"Good {number}\n" for number in range(2500)))
    client.post(f"{path}/report", json={})
    until(lambda: watched.calls)
    assert client.post(f"{path}/report", json={}).status_code == 409
    client.delete(path)
    watched.gate.set()
    finish(client, upload(client))
    assert sum(map(len, watched.calls)) < 2500
    assert (stored(), "failed" in caplog.text) == (["findings.xlsx", "report.html"], False)

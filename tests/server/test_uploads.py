import json
import math
import os
from datetime import date
from io import BytesIO
from types import SimpleNamespace
from zipfile import ZipFile

import pytest
from python_calamine import CalamineWorkbook
from xlsxwriter import Workbook

from plaudit.report.reading import vectors
from plaudit.server import uploads

EXPORT = "Comment,Stars,Date\n" + "".join(f"The lid leaks after {day} days.,2,2025-01-{day}\n" for day in range(10, 30))


def upload(client, content=EXPORT, name="avis été.csv"):
    path = f"/uploads/{client.post('/uploads').json()['id']}"
    assert client.post(f"{path}/files", params={"name": name}, content=content).status_code == 204
    return path


def preview(client, path, file=0, **choices):
    return client.post(f"{path}/preview", params={"file": file}, json=choices).json()


@pytest.fixture
def finish(until):
    def finish(client, path, *choices, topics=None):
        assert client.post(f"{path}/report", json={"files": choices, "topics": topics}).status_code == 202
        return until(lambda: (status := client.get(path).json())["state"] != "working" and status)

    return finish


def sheet_text(client, path):
    workbook = ZipFile(BytesIO(client.get(f"{path}/outputs/findings.xlsx").content))
    return "".join(workbook.read(name).decode() for name in workbook.namelist() if name.endswith(".xml"))


def test_an_export_becomes_a_report_that_names_no_folder_of_the_service(client, stored, finish, until):
    path = upload(client, EXPORT + "Good lid.,2,never\n")
    seen = preview(client, path)
    assert (seen["rows"], seen["columns"]) == (21, {"text": "Comment", "rating": "Stars", "date": "Date"})
    assert seen["examples"]["Date"] == ["2025-01-10", "2025-01-11", "2025-01-12"]
    assert [warning["option"] for warning in seen["warnings"]] == ["date_column"]
    assert client.get(f"{path}/outputs/report.html").status_code == 409

    client.post(f"{path}/files", params={"name": "more.csv"}, content=EXPORT)
    assert finish(client, path)["state"] == "done"
    page, digest = (client.get(f"{path}/outputs/{name}").text for name in ("report.html", "digest.md"))
    sheet = sheet_text(client, path)
    assert ("avis été.csv" in sheet, "plaudit-upload-" in page + digest + sheet) == (True, False)
    client.delete(path)
    assert (stored(), client.get(path).status_code) == ([], 404)


def test_a_report_is_remade_with_a_topics_file_and_no_model_reads_a_review_again(client, watched, finish):
    path = upload(client)
    finish(client, path)
    assert (len(watched.calls) > 0, "Wet counter" in sheet_text(client, path)) == (True, False)
    seen = set(watched.embedded)
    watched.calls.clear()
    watched.embedded.clear()

    topics = 'format = 2\n[[issue]]\nname = "Wet counter"\nexamples = ["water escapes under the lid"]'
    assert finish(client, path, topics=topics)["analyzed"] == 20
    assert ("Wet counter" in sheet_text(client, path), watched.calls) == (True, [])
    assert watched.embedded and seen.isdisjoint(watched.embedded)
    assert finish(client, path, topics="[[issue")["problem"]["message"].startswith("topics.toml")


def test_an_uploaded_analysis_leaves_no_vectors_in_the_cache(client, finish, library, monkeypatch):
    kept = []
    monkeypatch.setattr(vectors, "_STEP", 1)
    monkeypatch.setattr(vectors, "FEWEST_KEPT", 1)
    monkeypatch.setattr(vectors, "_save", lambda path, table: kept.append(path))
    results = library.analyze(["The lid leaks.", "The battery died in a week.", "It keeps crashing."])
    path = upload(client, "".join(json.dumps(result.to_dict()) + "\n" for result in results), "results.jsonl")
    assert (preview(client, path)["is_saved"], finish(client, path)["analyzed"], kept) == (True, 3, [])


def test_each_file_has_its_own_columns_and_date_order(client, finish):
    path = upload(client, "text,date\nThe lid leaks.,01/02/2025\n", "uk.csv")
    other = "one,two,date\nThe pot is good,The zip broke at once,03/04/2025\n"
    client.post(f"{path}/files", params={"name": "us.csv"}, content=other)
    assert [list(preview(client, path, file)["examples"]) for file in (0, 1)] == [
        ["text", "date"],
        ["one", "two", "date"],
    ]
    finish(client, path, {"date_format": "day-first"}, {"date_format": "month-first", "text_column": "two"})
    workbook = CalamineWorkbook.from_filelike(BytesIO(client.get(f"{path}/outputs/findings.xlsx").content))
    rows = workbook.get_sheet_by_name("Statements").to_python()
    assert {cell for row in rows for cell in row if isinstance(cell, date)} == {date(2025, 2, 1), date(2025, 3, 4)}
    assert client.post(f"{path}/report", json={"files": [{}]}).status_code == 422
    assert client.post(f"{path}/preview?file=2", json={}).status_code == 404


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
    seen = preview(client, path)
    assert seen["problem"]["option"] == option
    assert seen["problem"]["message"].startswith("mine.csv") and "--" not in seen["problem"]["message"]
    assert seen["examples"] or option == "encoding"
    assert preview(client, path, **{option: remedy})["problem"] is None


@pytest.mark.parametrize(
    ("content", "kind"),
    [(b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n" + bytes(range(256)), "PDF"), (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "PNG")],
)
def test_a_file_that_is_no_table_is_called_what_it_is(client, content, kind):
    problem = preview(client, upload(client, content, "reviews.csv"))["problem"]
    assert (problem["message"].startswith(f"reviews.csv is a {kind} file"), problem["option"]) == (True, None)


@pytest.mark.parametrize("option", ["text_column", "rating_column", "product_column"])
def test_a_mostly_empty_column_is_warned_of_wherever_its_cells_are(client, option):
    path = upload(client, "text,extra\n" + "Good lid.,4\n" * 300 + "Bad lid.,\n" * 900)
    assert preview(client, path)["warnings"] == []
    warning = {"message": "“extra” is empty in about 75% of the rows.", "option": option}
    assert warning in preview(client, path, **{option: "extra"})["warnings"]


def test_a_language_that_cannot_be_read_is_warned_of_before_and_after(client, finish):
    rows = "".join(
        f"Låget er utæt efter {day} dage og kundeservice svarer ikke,The lid leaks after {day} days\n"
        for day in range(9)
    )
    path = upload(client, "review,english\nThe lid is good.,The lid is good.\n" + rows)
    (warning,) = preview(client, path)["warnings"]
    assert "only about 10%" in warning["message"] and "It can read “english”" in warning["message"]
    status = finish(client, path)
    assert (status["analyzed"], status["unread"]) == (1, 9)
    assert preview(client, path, text_column="english")["warnings"] == []


def test_a_workbooks_other_sheets_and_the_day_of_an_export_can_be_chosen(client):
    with Workbook(content := BytesIO()) as workbook:
        workbook.add_worksheet("May").write_column(0, 0, ["review", "Good lid."])
        (june := workbook.add_worksheet("June")).write_column(0, 0, ["comment", "Bad lid."])
        june.write_column(0, 1, ["date", "3 weeks ago"])
    path = upload(client, content.getvalue(), "reviews.xlsx")
    seen = preview(client, path, sheet="May")
    assert (seen["sheets"], seen["sheets_read"], seen["texts"]) == (["May", "June"], ["May"], ["review"])
    assert [warning["option"] for warning in preview(client, path, sheet="June")["warnings"]] == ["as_of"]
    assert preview(client, path, sheet="June", as_of="2025-06-30")["warnings"] == []


def test_a_failed_report_can_be_tried_with_other_columns(client, finish):
    path = upload(client, "text,note\n,Good lid.\n,Bad lid.\n")
    assert finish(client, path, {"text_column": "text"})["problem"]["option"] == "text_column"
    assert finish(client, path, {"text_column": "note"})["state"] == "done"


def test_a_finished_upload_gives_way_to_a_new_one(start, finish):
    client = start(uploads=1)
    finish(client, path := upload(client))
    assert (client.post("/uploads").status_code, client.get(path).status_code) == (201, 404)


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


@pytest.mark.parametrize(("what", "answer"), [("/report", 200), ("", 404)])
def test_a_cancelled_report_stops_after_one_step(client, watched, finish, until, caplog, monkeypatch, what, answer):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0}, raising=False)
    watched.gate.clear()
    path = upload(client, "text\n" + "".join(f"Good {number}\n" for number in range(900)))
    client.post(f"{path}/report", json={})
    until(lambda: watched.calls)
    assert client.post(f"{path}/report", json={}).status_code == 409
    client.delete(path + what)
    watched.gate.set()
    finish(client, upload(client))
    assert len({text for call in watched.calls for text in call if text.startswith("Good")}) == 100
    assert (client.get(path).status_code, "failed" in caplog.text) == (answer, False)

import csv
import datetime as dt
import io
import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from python_calamine import CalamineWorkbook

from plaudit.cli import progress
from plaudit.results import Aspect, Rating, Result, Span, Statement
from plaudit.tables.output import flat
from plaudit.tables.output.arrow import to_arrow
from plaudit.tables.reader import open_tables

FIXTURES = Path(__file__).parents[1] / "fixtures"
EXPORT = 'id,Content,Stars,Date\n0042,"The lid\r\nleaks 😍",2,01/02/2024\n0043,,5,25/02/2024\n0044,a,b,c,d\n'
HOSTILE = [
    '=HYPERLINK("x")',
    "+1+1",
    " @SUM(A1)",
    "<r><t>x</t></r>",
    "<script>",
    "[bold]x",
    "\x1b[2Jx",
    "https://a.example",
]


def save(name, content):
    Path(name).write_bytes(content.encode())
    return name


def save_texts(texts, **more):
    return save("in.jsonl", "".join(json.dumps({"text": text, **more}) + "\n" for text in texts))


def read_back(path):
    with open_tables(path) as tables:
        assert tables.saved
        return list(tables)


def test_a_pipe_gets_one_json_line_per_row(cli, fake):
    status, out, err = cli("analyze", save("in.csv", EXPORT))
    first, *others = map(json.loads, out.splitlines())
    cells = {"id": "0042", "Content": "The lid\r\nleaks 😍", "Stars": "2", "Date": "01/02/2024"}
    assert first == {
        "format": 1,
        "file": "in.csv",
        "row": 0,
        **fake.result_of(cells["Content"]).to_dict(),
        "input": cells,
    }
    assert (status, [record["status"] for record in others]) == (0, ["empty", "malformed"])
    assert "text = 'Content', rating = 'Stars', date = 'Date'" in err
    assert "row 2 (line 5 has 5 cells for 4 columns)" in err
    assert "3 rows: 1 ok, 1 empty, 1 malformed." in err


@pytest.mark.parametrize("arguments", [["-"], []])
@pytest.mark.parametrize("content", [b"Good, I think.\nBad\n", b'id,Customer Review Text\n1,"Good, I think."\n2,Bad\n'])
def test_standard_input(cli, arguments, content):
    out = cli("analyze", *arguments, stdin=content).out
    assert [json.loads(line)["text"] for line in out.splitlines()] == ["Good, I think.", "Bad"]


def test_text_gives_a_bare_result_for_the_chosen_tasks(cli, fake):
    out = cli("analyze", "--text", "Fine", "--tasks", "title, rating").out
    assert json.loads(out) == fake.result_of("Fine", ["rating", "title"]).to_dict()


def test_text_imports_no_table_library(fake):
    command = [sys.executable, "-X", "importtime", fake.__file__, "analyze", "--text", "Fine"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "typer" in imports
    assert [name for name in ("chardet", "pyarrow", "calamine", "xlsxwriter") if name in imports] == []


@pytest.mark.parametrize("output", ["out.jsonl", "out.parquet", "out/"])
def test_saved_results_lose_nothing(cli, fake, output):
    mixed = [
        {"text": "One", "id": 1, "tags": ["a"], "n": 2**70},
        {"text": "Two", "id": "007", "tags": {"b": 1.5}, "n": 1},
    ]
    inputs = [save("a.csv", EXPORT), save("b.jsonl", "\n".join(map(json.dumps, mixed)))]
    assert cli("analyze", *inputs, "-o", output).status == 0
    with open_tables(inputs) as tables:
        for before, after in zip(tables, read_back(output), strict=True):
            assert after.result == (Result(None, "malformed") if before.malformed else fake.result_of(before.text))
            assert {name: cell for name, cell in after.input.items() if cell is not None} == before.input
            assert (after.file, after.row, after.stars, after.date) == (
                before.file,
                before.row,
                before.stars,
                before.date,
            )


def test_parquet_columns_keep_their_types(cli):
    table = pa.table(
        {"text": ["Fine"], "at": [dt.datetime(2024, 3, 15)], "votes": pa.array([3], pa.int8()), "x": [float("nan")]}
    )
    pq.write_table(table, "in.parquet")
    cli("analyze", "in.parquet", "-o", "out.parquet")
    assert pq.read_schema("out.parquet").field("input").type == pa.struct(table.schema)
    cells = json.loads(cli("analyze", "in.parquet").out)["input"]
    assert cells == {"text": "Fine", "at": "2024-03-15T00:00:00", "votes": 3, "x": None}


@pytest.mark.parametrize("output", ["out.jsonl", "out.parquet", "out.csv", "out.xlsx", "out/"])
@pytest.mark.parametrize(
    ("name", "content", "count"), [("a.jsonl", '{"text": "Cut \\ud83d\\u0000"}', 1), ("a.csv", "text,stars\n", 0)]
)
def test_half_an_emoji_or_no_rows_can_be_written(cli, output, name, content, count):
    finished = cli("analyze", save(name, content), "-o", output)
    assert (finished.status, Path(output).exists()) == (0, True)
    assert f"{count} row" in finished.err


@pytest.mark.parametrize("name", ["results-1.jsonl", "results-1.parquet", "job-1"])
def test_format_1_opens(name):
    rows = read_back(FIXTURES / name)
    assert [row.result.status for row in rows] == ["ok", "empty", "malformed"]
    assert (rows[0].file, rows[0].input["id"], rows[0].stars) == ("reviews.csv", "0042", 1)
    assert rows[0].result.rating == Rating(2, 1.75, {"1": 0.25, "2": 0.75})
    assert rows[0].result.aspects[0].phrase == Span("leaks", 8, 13)


def test_a_newer_format_is_refused(cli):
    newer = (FIXTURES / "results-1.jsonl").read_text().replace('"format":1', '"format":2')
    assert "format 2" in cli("analyze", save("a.jsonl", newer)).err


def test_results_in_one_struct_column_are_read(fake):
    results = [fake.result_of("Fine")]
    pq.write_table(
        pa.table({"body": ["Fine"], "rating": [4], "plaudit": to_arrow(results).to_struct_array()}), "a.parquet"
    )
    assert [(row.result, row.stars) for row in read_back("a.parquet")] == [(results[0], 4)]


@pytest.mark.parametrize("label", [2, 2.5, "low"])
def test_arrow_keeps_any_label(label):
    results = [
        Result("A", skipped={"title": "unreadable"}, rating=Rating(label, None, {str(label): 1.0})),
        Result(None, "empty"),
    ]
    assert [Result.from_dict(row) for row in to_arrow(results).to_pylist()] == results


def test_flat_columns_word_the_opinions():
    aspects = [
        Aspect(Span("lid", 0, 3), Span("leaks", 4, 9), "negative"),
        Aspect(None, Span("broke", 0, 5), "negative"),
    ]
    said = [("problem", "leaks"), ("request", "add a lock"), ("problem", "broke")]
    statements = [Statement(kind, text, 0, len(text)) for kind, text in said]
    _, cells = flat.flat_rows([(None, Result("A", aspects=aspects, statements=statements))], [])
    assert cells == ["A", "ok", None, None, None, None, "lid: leaks; broke", "leaks; broke", None, "add a lock", None]


def test_csv_formulas_are_inert(cli):
    cli("analyze", save_texts(HOSTILE[:3], **{"=sum": "-1.5"}), "-o", "out.csv")
    header, *rows = csv.reader(io.StringIO(Path("out.csv").read_text("utf-8-sig")))
    assert header == ["text", "'=sum", *flat.RESULT_COLUMNS]
    assert [(cells[0], cells[1], cells[5]) for cells in rows] == [
        (f"'{text}", "-1.5", f"'{text}") for text in HOSTILE[:3]
    ]


def test_xlsx_text_stays_text_and_cuts_are_counted(cli):
    err = cli("analyze", save_texts([*HOSTILE, "😍" * 20_000], id="0042"), "-o", "out.xlsx").err
    _, *rows = CalamineWorkbook.from_path("out.xlsx").get_sheet_by_index(0).to_python()
    assert [cells[:2] for cells in rows] == [[text, "0042"] for text in [*HOSTILE, "😍" * 16_383]]
    with zipfile.ZipFile("out.xlsx") as book:
        sheet = book.read("xl/worksheets/sheet1.xml")
    assert b"<f>" not in sheet
    assert b"<hyperlink" not in sheet
    assert "1 cell cut" in err


def test_too_many_rows_for_xlsx_are_refused_before_any_work(cli, fake, monkeypatch):
    monkeypatch.setattr(flat, "EXCEL_ROWS", 3)
    monkeypatch.delattr(fake.FakeAnalyzer, "analyze")
    finished = cli("analyze", save_texts("abc"), "-o", "out.xlsx")
    assert (finished.status, "3 rows, and xlsx holds 2" in finished.err) == (2, True)


@pytest.mark.parametrize("output", ["in.csv", "./in.csv", "link.csv"])
def test_no_output_overwrites_its_input(cli, output):
    Path("link.csv").symlink_to(save("in.csv", EXPORT))
    finished = cli("analyze", "in.csv", "-o", output)
    assert (finished.status, Path("in.csv").read_bytes()) == (2, EXPORT.encode())
    assert "would overwrite the input" in finished.err


@pytest.mark.parametrize("output", ["out.jsonl", "out.parquet", "out.csv", "out.xlsx"])
def test_a_failed_run_leaves_the_old_output(cli, fake, monkeypatch, output):
    def fail_on_second_chunk(self, texts, tasks):
        if len(texts) == 1:
            raise OSError("No space left on device")
        return [Result(text) for text in texts]

    monkeypatch.setattr(fake.FakeAnalyzer, "analyze", fail_on_second_chunk)
    assert cli("analyze", save_texts(["a"] * 2001), "-o", save(output, "old")).status == 2
    assert (Path(output).read_text(), {path.name for path in Path().iterdir()}) == ("old", {"in.jsonl", output})


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.csv"], "does not exist"),
        (["in.csv", "-o", "out.txt"], "must end in"),
        (["in.csv", "--tasks", "stars"], "no task 'stars'"),
        (["in.csv", "--text", "Fine"], "not both"),
        (["in.csv", "--encoding", "utf-9"], "not known"),
        (["--text", "Fine", "-o", "out/"], "is for files"),
        (["."], "no Parquet parts"),
    ],
)
def test_a_mistake_gives_one_message(cli, arguments, cause):
    save("in.csv", EXPORT)
    status, out, err = cli("analyze", *arguments)
    assert (status, out, len(err.splitlines()), cause in err) == (2, "", 1, True)


def test_a_terminal_gets_a_view_in_which_text_stays_text(cli, monkeypatch):
    monkeypatch.setattr(type(sys.stdout), "isatty", lambda stream: stream is sys.stdout)
    out = cli("analyze", save_texts([*HOSTILE, "\x1b]0;title\x07", None])).out
    assert "★★★☆☆ 3.3  [bold]x  in.jsonl, row 5" in re.sub(r"\x1b\[[\d;]*m", "", out)
    assert "No text" in out
    assert "\x1b[2J" not in out
    assert "\x1b]" not in out


def test_a_log_gets_the_time_left(cli, monkeypatch):
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_LINES", 0)
    assert "Analyzing: 200 of 200, 0:00:00 left" in cli("analyze", save_texts(["a"] * 200), "-o", "out.jsonl").err

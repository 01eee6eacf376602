import bz2
import csv
import datetime as dt
import gzip
import io
import json
import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from plaudit.errors import DataError
from plaudit.tables.formats import json_files
from plaudit.tables.reader import open_tables

HEADER = ["id", "Review Text", "Rating", "Date"]
CELLS = [
    ["0042", "Café sound, but it didn’t last; sad.", "2", "2024-03-15"],
    ["0043", 'She said "wow"', "5", "2024-04-02"],
    ["0044", "Good fit.\r\nBad zip.", "3", "2024-05-21"],
    ["1.10", "N/A", "4", "2024-01-05"],
]
RECORDS = [dict(zip(HEADER, cells, strict=True)) for cells in CELLS]


def delimited(rows=(HEADER, *CELLS), **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"default_date_format": "dd/mm/yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, cells in enumerate(rows):
                sheet.write_row(number, 0, cells)
    return stream.getvalue()


def parquet(records):
    stream = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(records), stream)
    return stream.getvalue()


JSON_LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)
SAVED_AS = {
    "plain.csv": delimited(),
    "semicolons.csv": delimited(delimiter=";"),
    "pipes.csv": delimited(delimiter="|"),
    "tabs.tsv": delimited(delimiter="\t"),
    "no-ending": delimited(),
    "unicode-text.txt": delimited(delimiter="\t").encode("utf-16"),
    "utf-16-without-mark.csv": delimited().encode("utf-16-le"),
    "bom.csv": delimited().encode("utf-8-sig"),
    "windows.csv": delimited().encode("cp1252"),
    "old-mac.csv": delimited(lineterminator="\r"),
    "quote-all.csv": delimited(quoting=csv.QUOTE_ALL),
    "backslashes.csv": delimited(quoting=csv.QUOTE_ALL, doublequote=False, escapechar="\\"),
    "title.csv": "Reviews, spring\nDate: 1 June\n\n" + delimited(delimiter=";"),
    "sep-line.csv": "sep=;\n" + delimited(delimiter=";"),
    "empty-rows.csv": delimited([HEADER, CELLS[0], [], [""] * 4, ["  "], *CELLS[1:], [""] * 4]),
    "joined.csv": delimited([HEADER, *CELLS[:2], HEADER, *CELLS[2:]]),
    "trailing-separator.csv": delimited([HEADER, *([*cells, ""] for cells in CELLS)]),
    "packed.CSV.gz": gzip.compress(delimited().encode()),
    "lines.jsonl": JSON_LINES,
    "lines-misnamed.json.gz": gzip.compress(JSON_LINES.encode()),
    "array.json": json.dumps(RECORDS, indent=2),
    "array-utf-16.json": json.dumps(RECORDS).encode("utf-16"),
    "objects.json": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "wrapped.json": json.dumps({"page": 1, "result": {"reviews": RECORDS}}, indent=1),
    "app-store.json": json.dumps({"data": [{"attributes": record} for record in RECORDS]}),
    "pandas.json": json.dumps({name: {str(n): row[name] for n, row in enumerate(RECORDS)} for name in HEADER}),
    "split.json": json.dumps({"columns": HEADER, "data": CELLS}),
    "book.xlsx": workbook(
        About=[["Exported in June"]], Data=[["Spring reviews"], [], HEADER, CELLS[0], [], *CELLS[1:]]
    ),
    "table.parquet": parquet(RECORDS),
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_every_way_of_saving_gives_the_same_rows(read, name):
    rows, _, _ = read(name, SAVED_AS[name])
    assert [row.input for row in rows] == RECORDS
    assert [(row.row, row.text, row.rating) for row in rows] == [(n, c[1], int(c[2])) for n, c in enumerate(CELLS)]
    assert rows[0].date == dt.date(2024, 3, 15)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(st.lists(st.text('ab ,;\t"\r\n\\é😍'), min_size=1, max_size=6), st.sampled_from(",;\t"))
def test_whatever_a_csv_writer_writes_comes_back(read, texts, separator):
    content = delimited(
        [["id", "text", "rating"], *([f"r{n}", text, 5] for n, text in enumerate(texts))], delimiter=separator
    )
    assert [row.text for row in read("any.csv", content)[0]] == texts


def test_stray_quotes_in_an_unquoted_tsv_merge_no_rows(read):
    texts = ['"Best buy ever', "Fine", 'It measures 12"', '"Great"']
    rows, _, _ = read("us.tsv", "id\ttext\tstars\n" + "".join(f"{n}\t{text}\t5\n" for n, text in enumerate(texts)))
    assert [row.text for row in rows] == texts


def test_stray_quotes_merge_no_rows_beside_a_malformed_one(read):
    rows, _, _ = read("us.tsv", 'id\ttext\tstars\n1\t"Best\t5\n2\tIt is 12"\t4\n3\n4\tFine\t3\n')
    assert [row.text for row in rows] == ['"Best', 'It is 12"', None, "Fine"]


@pytest.mark.parametrize("bad", ["2,Bad, really bad,1,X", "2,Bad, shifted,1,", "2,Cut", '2,"Never closed,1,X'])
def test_a_malformed_row_keeps_its_place_and_is_named(read, bad):
    rows, _, notes = read("a.csv", f'id,text,rating,sku\n1,"Good\nfit",5,X\n{bad}\n3,Fine,4,X\n4,"Fine, too",4,X\n')
    assert [row.text for row in rows] == ["Good\nfit", None, "Fine", "Fine, too"]
    assert ",".join(rows[1].input.values()) == bad
    assert "1 row malformed" in notes
    assert "row 1 (line 4 " in notes


def test_a_bad_json_line_keeps_its_place(read):
    rows, _, notes = read("a.jsonl", '{"text": "cut\n{"text": "Fine"}\n\n7\n{"text": ["a"]}\n{"stars": 1}\n')
    assert [bool(row.malformed) for row in rows] == [True, False, True, True, False]
    assert "3 rows malformed" in notes


def test_api_pages_are_unwrapped_and_replies_are_not(read):
    pages = '{"data": [{"body": "One"}, {"body": "Two"}]}\n{"data": [{"body": "Three"}]}\n{"data": []}'
    assert [row.text for row in read("a.jsonl", pages)[0]] == ["One", "Two", "Three"]
    reviews = '{"body": "One"}\n{"stars": 5, "replies": [{"body": "Thanks"}]}'
    assert [row.text for row in read("b.jsonl", reviews)[0]] == ["One", None]


@pytest.mark.parametrize("wrap", [list, lambda reviews: {"tags": ["a"], "page": {"reviews": reviews}}])
def test_large_json_is_streamed(read, monkeypatch, wrap):
    monkeypatch.setattr(json_files, "WHOLE_CHARACTERS", {"array": 1000, "object": 1000})
    texts = [f"{n} " + "é" * 5000 for n in range(500)]
    assert [row.text for row in read("big.json", json.dumps(wrap([{"text": text} for text in texts])))[0]] == texts


def test_a_huge_cell_is_one_row(read):
    rows, _, _ = read("a.csv", delimited([["text", "stars"], ["Good", 5], ["x, " * 1_700_000, 3], ["Bad", 1]]))
    assert [len(row.text) for row in rows] == [4, 5_100_000, 3]


@pytest.mark.parametrize(
    "lines",
    [
        ["Lovely, but frail.", "Great app, text, calls all work", '"Best" ever'],
        ["Good, cheap", "Bad, pricey", "Fine, slow"],
        ["[bold] claim", "Comment", "Meh"],
        ["Title", "Great thing", "Bad thing"],
    ],
)
def test_plain_text_has_a_review_a_line(read, lines):
    assert [row.text for row in read("reviews.txt", "\n\n".join(lines))[0]] == lines


def test_one_column_keeps_its_commas_and_its_empty_cells(read):
    rows, _, _ = read("a.csv", 'review\nGood, but bad\n""\n\n"Two\nlines"\n')
    assert [row.text for row in rows] == ["Good, but bad", "", "Two\nlines"]


def test_one_column_with_no_header_loses_no_words(read):
    lines = ["Loved it, really.", "Hated it", "So so, I guess, yes"]
    assert [row.text for row in read("a.csv", "\n".join(lines))[0]] == lines


def test_a_title_may_stand_above_an_unfamiliar_header(read):
    rows, _, _ = read("a.csv", "My export\n\nWho;Said\nA;It is very good\nB;It is quite bad\n")
    assert [row.text for row in rows] == ["It is very good", "It is quite bad"]


def test_a_table_with_no_header_loses_no_row(read):
    rows, _, notes = read("a.csv", "5,I love this kettle\n1,It broke in a week\n")
    assert [row.text for row in rows] == ["I love this kettle", "It broke in a week"]
    assert "no header" in notes


@pytest.mark.parametrize("damage", [b"\xe2\x80?", b"\x9d", b"\xc3"])
def test_damaged_utf8_is_refused_then_counted(read, damage):
    content = "text\nCafé à côté � ".encode() + damage + b" ok\nFine\n"
    with pytest.raises(DataError, match=r"damaged bytes.*--encoding"):
        read("a.csv", content)
    rows, _, notes = read("a.csv", content, encoding="utf-8")
    assert [row.text[:4] for row in rows] == ["Café", "Fine"]
    assert "1 damaged character " in notes


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("电池很差，两天就坏了", "gbk"),
        ("バッテリーがすぐに切れました", "shift_jis"),
        ("배터리가 너무 빨리 닳아요", "euc_kr"),
        ("Суп был холодным", "cp1251"),
        ("Jedzenie było mdłe i drogie", "cp1250"),
        ("Não gostei, péssima ação", "cp1252"),
    ],
)
def test_a_legacy_encoding_is_read_and_named(read, text, encoding):
    rows, _, notes = read("a.csv", f"text;stars\n{text};1\n".encode(encoding))
    assert rows[0].text == text
    assert "--encoding" in notes


def test_rows_know_their_place_in_a_spreadsheet(read):
    rows, _, _ = read("a.csv", 'My export\n\ntext,stars\n"Two\nlines",5\n\n,\nBad,1\n')
    assert [row.sheet_row for row in rows] == [4, 7]
    rows, _, _ = read(
        "a.xlsx", workbook(May=[[], [], HEADER, CELLS[0], [], CELLS[1]], June=[HEADER[::-1], CELLS[2][::-1]])
    )
    assert [(row.sheet, row.sheet_row, row.cell("id")) for row in rows] == [
        ("May", 4, "0042"),
        ("May", 6, "0043"),
        ("June", 2, "0044"),
    ]


def test_a_late_accent_decides_the_encoding(read):
    rows, _, _ = read("a.txt", (("x" * 999 + "\n") * 1200 + "Très bon\n").encode("cp1252"))
    assert rows[-1].text == "Très bon"


def test_a_spreadsheet_gives_typed_cells_plainly(read):
    rows, _, _ = read("a.xlsx", workbook(S=[["text", "stars", "date", "sku"], ["Good", 4, dt.date(2024, 2, 3), 1234]]))
    assert (rows[0].rating, rows[0].date, rows[0].product) == (4, dt.date(2024, 2, 3), "1234")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "", "is empty"),
        ("a.csv.gz", gzip.compress(delimited().encode())[:-20], "cut off"),
        ("a.parquet", parquet(RECORDS)[:-20], "not a whole Parquet"),
        ("a.xlsx", workbook(S=[HEADER])[:-200], "cannot be opened"),
        ("a.json", json.dumps(RECORDS, indent=1)[:-30], r"line \d+: the JSON is cut off"),
        ("a.json", "[]", "no row"),
        ("a.csv", "<!DOCTYPE html><html>Sign in</html>", "web page"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\x90\x81", "PNG file"),
        ("a.pdf", b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n1 0 obj\n", "PDF file"),
        ("a.csv", "Who,Said\n", "a header and no rows"),
        ("a.csv", bz2.compress(delimited().encode()), "BZ"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "",
)
def test_an_unusable_file_is_refused_with_its_cause(read, name, content, cause):
    with pytest.raises(DataError, match=cause):
        read(name, content)


def test_several_files_each_have_their_own_columns_and_row_numbers(save):
    with open_tables([save("a.csv", "body\nOne\nTwo\n"), save("b.jsonl", '{"content": "Three"}')]) as tables:
        assert [(row.file[-3:], row.row, row.text) for row in tables] == [
            ("csv", 0, "One"),
            ("csv", 1, "Two"),
            ("onl", 0, "Three"),
        ]


def test_training_files_need_no_spreadsheet_library(save):
    code = (
        "import sys; sys.modules.update(python_calamine=None, xlsxwriter=None)\n"
        "from plaudit.corpora import aspects, rated_reviews\n"
        "print(len(rated_reviews.read_rated(sys.argv[1:]).examples))"
    )
    files = [save("a.parquet", parquet(RECORDS)), save("a.jsonl", JSON_LINES)]
    assert subprocess.check_output([sys.executable, "-c", code, *files], text=True).strip() == "8"

"""Files that swell, and files of random damage."""

import gzip
import io
import json
import sys
import zipfile
from contextlib import suppress

import pytest
import xlsxwriter
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from plaudit.errors import DataError
from plaudit.tables.formats import decoding, json_files
from plaudit.tables.schema.dates import DateStyle
from plaudit.tables.schema.stars import as_stars, parse_rating

fuzz = settings(suppress_health_check=list(HealthCheck), max_examples=60, derandomize=True, deadline=None)
bounded_memory = pytest.mark.skipif(sys.platform != "linux", reason="only Linux bounds the parser's memory")


def workbook(cells):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as book:
        sheet = book.add_worksheet()
        for row, column, text in [(0, 0, "text"), *cells]:
            sheet.write_string(row, column, text)
    return stream.getvalue()


def rezipped(content, change):
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)))
    return stream.getvalue()


def test_a_gzipped_line_of_a_gigabyte(read):
    with pytest.raises(DataError, match="unpacks to over 100 MB"):
        read("a.csv.gz", gzip.compress(b"a" * 10**7) * 100)


def test_a_zip_that_swells(read):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("a.csv", b"\n" * 101 * 10**6)
    with pytest.raises(DataError, match="unpacks to over 100 MB"):
        read("a.zip", stream.getvalue())


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.json"])
def test_a_line_past_the_limit(read, monkeypatch, name):
    for module in (decoding, json_files):
        monkeypatch.setattr(module, "MAX_LINE_CHARACTERS", 2_000_000)
    monkeypatch.setattr(json_files, "WHOLE_CHARACTERS", {"array": 1000})
    start = {"a.csv": "text\n", "a.jsonl": '{"text": "', "a.json": '["'}[name]
    with pytest.raises(DataError, match="2,000,000 characters"):
        read(name, start + "a" * 3_000_000)


@bounded_memory
def test_a_cell_in_the_last_row_and_column(read):
    with pytest.raises(DataError, match="stray cell"):
        read("a.xlsx", workbook([(1_048_575, 16_383, "x")]))


@bounded_memory
def test_one_huge_shared_string(read):
    content = workbook((row, 0, "HUGE") for row in range(1, 2000))
    with pytest.raises(DataError, match="repeat a huge text"):
        read("a.xlsx", rezipped(content, lambda part: part.replace(b"HUGE", b"a" * 10**6)))


@pytest.mark.parametrize("damage", [(b"<v>1</v>", b"<v>99</v>"), (b"</sheetData>", b"<c r="), (b'r="A2"', b'r="2A"')])
def test_a_damaged_workbook_gets_a_message_alone(read, capfd, damage):
    with pytest.raises(DataError, match="cannot be opened"):
        read("a.xlsx", rezipped(workbook([(1, 0, "Good")]), lambda part: part.replace(*damage)))
    assert capfd.readouterr().err == ""


PIECES = ["text", "rating", "date", "reviews", "Good", "5", "1/2/24", *',,;\t""\n\n\r\\ \0', "[", "{", "}", "]", "é"]


@fuzz
@given(st.lists(st.sampled_from(PIECES), max_size=30), st.sampled_from(["a.csv", "a.tsv", "a.txt", "a.jsonl"]))
def test_any_text_gives_rows_or_a_message(read, pieces, name):
    with suppress(DataError):
        rows, _, _ = read(name, "".join(pieces))
        assert [row.row for row in rows] == list(range(len(rows)))


KEYS = st.sampled_from(["text", "reviews", "data", "columns", "attributes", "rating", "replies", "name", "0", "date"])
VALUES = st.recursive(
    st.sampled_from([None, True, 5, 0.5, "Good", ""]), lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner)
)


@fuzz
@given(VALUES)
def test_any_json_gives_rows_or_a_message(read, document):
    with suppress(DataError):
        rows, _, _ = read("a.json", json.dumps(document))
        assert all(isinstance(row.text, str | None) for row in rows)


@fuzz
@given(
    st.lists(st.sampled_from([*"0159-/.:, eQT", "2024", "99", "Mar", "pm", "stars", "of", "年"]), max_size=9).map(
        "".join
    )
)
def test_any_cell_is_a_date_or_a_rating_in_range_or_none(cell):
    moment, stars = DateStyle("day-first").parse(cell), as_stars(parse_rating(cell), 10, from_zero=True)
    assert moment is None or 1980 <= moment.year < 2100
    assert stars is None or 1 <= stars <= 5

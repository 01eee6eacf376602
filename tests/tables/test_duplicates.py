import random
from pathlib import Path

import pytest

from plaudit.tables.duplicates import Duplicates

INPUTS = Path(__file__).parent / "inputs"


@pytest.fixture
def distinct(read):
    """The texts that count, and how many reviews were edited."""

    def run(content):
        rows, duplicates = read("a.csv", content)[0], Duplicates()
        for row in rows:
            duplicates.add(row)
        found = duplicates.resolve()
        return [rows[index].text for index in sorted(set(found.original))], found.edits

    return run


@pytest.mark.parametrize(("name", "count"), [("useless-ids.csv", 40), ("repeated-rows.csv", 10)])
def test_only_copies_are_duplicates(distinct, name, count):
    texts, edits = distinct((INPUTS / name).read_text())
    assert (len(texts), len(set(texts)), edits) == (count, count, 0)


@pytest.mark.parametrize("seed", range(3))
def test_an_edit_counts_in_any_row_order(distinct, seed):
    header, *lines = (INPUTS / "edited-reviews.csv").read_text().splitlines()
    random.Random(seed).shuffle(lines)
    texts, edits = distinct("\n".join([header, *lines, *lines[:5]]))
    assert (len(texts), edits, sum("charger" in text for text in texts)) == (12, 4, 4)


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ("text,product\nGood,A\nGood,A\nGood,B\n", ["Good", "Good"]),
        ("review_id,text\nabc,One\nabc,Two\nxyz,Three\n", ["One", "Two", "Three"]),
        (
            "id,text,date\n1,A,2024-01-01\n2,B,2024-01-01\n3,C,2024-01-01\n1,D,2024-02-01\n2,E,2024-02-01\n",
            list("ABCDE"),
        ),
        ("id,text,date\n17,A,2024-01-01\n18,B,2024-01-01\n17,C,2024-02-01\n", ["B", "C"]),
        ("id,text,product\n1,Same,A\n2,Same,B\n", ["Same"]),
        (
            "author,text,date\n" + "".join(f"A user,{text},2024-01-0{'-ABC'.index(text)}\n" for text in "AABC"),
            list("AABC"),
        ),
        ("author,text,date\nAnn,A,2024-01-01\nAnn,A,2024-01-01\nBob,A,2024-01-01\n", ["A", "A"]),
    ],
)
def test_what_makes_rows_one_review(distinct, content, texts):
    assert distinct(content)[0] == texts

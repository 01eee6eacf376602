import datetime as dt
import json
from pathlib import Path

import pytest

from plaudit.errors import DataError
from plaudit.tables.reader import open_tables
from plaudit.tables.rows import ReadOptions
from plaudit.tables.schema.stars import parse_rating

EXPORTS = Path(__file__).parents[3] / "shared/data/exports"
ROLES = ("text", "title", "rating", "date", "product")
VALUES = ("It works well enough", "Decent", "4", "2024-03-15", "P1")

# The columns for ROLES, then columns that might be mistaken for them.
LAYOUTS = [
    ("reviewText,summary,overall,unixReviewTime,asin", "reviewerName,reviewTime,reviewerID"),
    ("text,title,rating,timestamp,parent_asin", "asin,user_id"),
    ("review_body,review_headline,star_rating,review_date,product_title", "product_id,product_category"),
    ("text,,stars,date,business_id", "user_id,review_id,useful"),
    ("Review Content,Review Title,Review Stars,Review Created (UTC),", "Reply Text,Review Username,Company Reply Date"),
    ("Review Text,Review Title,Rating,Review Time,", "Reply Text,Name,Review Count,Date of Experience"),
    ("content,,score,at,", "replyContent,repliedAt,reviewCreatedVersion,userName"),
    (
        "Review Text,Review Title,Star Rating,Review Submit Date and Time,Package Name",
        "Developer Reply Text,Review Last Update Date and Time,App Version Name,Review Link,Reviewer Language",
    ),
    ("review,title,rating,date,", "developerResponse,userName"),
    ("body,title,rating,createdDate,", "reviewerNickname,territory"),
    ("body,title,rating,review_date,product_handle", "reply,reply_date,reviewer_email,ip_address,product_id"),
    ("Text,Summary,Score,Time,ProductId", "ProfileName,UserId,Id"),
    ("Comment,,Note,,", ""),
]


@pytest.mark.parametrize(("layout", "decoys"), LAYOUTS)
def test_known_exports_need_no_flags(read, layout, decoys):
    expected = {role: name for role, name in zip(ROLES, layout.split(","), strict=True) if name}
    record = dict.fromkeys(filter(None, decoys.split(",")), "A longer text of 12 March 2024, about nothing")
    record |= {name: VALUES[ROLES.index(role)] for role, name in expected.items()}
    columns = read("a.jsonl", json.dumps(record))[1].guess.columns
    assert {role: name for role, name in columns.items() if role in ROLES} == expected


@pytest.mark.skipif(not EXPORTS.is_dir(), reason="the shared exports are not here")
@pytest.mark.parametrize(
    ("name", "count", "layout"),
    [
        ("phones.csv.gz", 48_837, "Content,Title,Overall,Date,Product"),
        ("amazon-us-microwaves.xlsx", 1615, LAYOUTS[2][0]),
        ("amazon-2018-magazines.json.gz", 2375, LAYOUTS[0][0]),
        ("amazon-2023-books.jsonl", 1000, LAYOUTS[1][0]),
        ("flipkart.csv", 8013, "Review text,Review Title,Ratings,Month,"),
        ("google-play.csv", 1156, "comments,,score,created_at,bank"),
        ("app-store-mixed-languages.csv", 1500, "Comment,,Rating,,App"),
        ("trustpilot-danish-utf16.csv", 300, "review,title,rating,datetime,enterprise"),
        ("judgeme.csv", 55, LAYOUTS[10][0]),
    ],
)
def test_real_exports(name, count, layout):
    with open_tables(EXPORTS / name) as tables:
        assert tables.row_count == count
        assert ",".join(tables.tables[0].guess.columns.get(role, "") for role in ROLES) == layout


def test_the_fuller_column_wins_and_the_other_is_named(read):
    _, table, _ = read("a.csv", "content,comments,score\nOld,,1\n" + ",New,5\n" * 19)
    assert (table.guess.columns["text"], table.guess.rivals["text"]) == ("comments", ["content"])


def test_an_unfamiliar_header_over_the_only_prose_is_the_text(read):
    rows, _, _ = read("a.csv", "Who,What did you think?\nA1,It works really well\nB2,Broke in a week\n")
    assert [row.text for row in rows] == ["It works really well", "Broke in a week"]


def test_an_unsure_guess_lists_the_candidates(read):
    with pytest.raises(DataError, match=r"'Room', 'Food'.*--text-column"):
        read("a.csv", "Room,Food\nIt works really well,Far too loud\n")


def test_a_wrong_name_lists_the_columns_present(read):
    with pytest.raises(DataError, match=r"no column 'Avis'.*'Comment', 'Note'"):
        read("my data/avis été.csv", "\ufeffComment;Note\nBon;4\n", text_column="Avis")


def test_flags_override_the_guess(read):
    content = 'text,"a""; drop",title\nNo,Yes,Heading\n'
    rows, _, _ = read("a.csv", content, text_column='a"; drop', title_column="")
    assert (rows[0].text, rows[0].title) == ("Yes", None)


def test_a_nested_column_has_a_dotted_name(read):
    rows, _, _ = read("a.jsonl", '{"id": 1, "review": {"text": "Good", "rating": 5}}')
    assert (rows[0].text, rows[0].rating) == ("Good", 5)


def test_product_names_that_look_alike_are_alike(read):
    rows, _, _ = read("a.csv", "text,product\nA,Café 2\nB, Cafe\u0301\xa02 \n")
    assert [row.product for row in rows] == ["Café 2"] * 2


@pytest.mark.parametrize(
    "cell",
    [
        4,
        4.0,
        "4",
        " 4.0",
        "4,0",
        "4 stars",
        "4-star",
        "4/5",
        "4.0 out of 5 stars",
        "Rated 4 out of 5",
        "★★★★☆",
        "FOUR",
        "４",
        "4,0 von 5 Sternen",
        "별 5개 중 4.0",
        "5 üzerinden 4,0",
        "ui_bubble_rating bubble_40",
        "a-star-4",
        "4 - Very good",
    ],
)
def test_spellings_of_four(cell):
    assert repr(parse_rating(cell)) == "4"


@pytest.mark.parametrize(
    ("cell", "label"),
    [
        ("4,5", 4.5),
        (" High ", "High"),
        ("-1", -1),
        ("LABEL_0", "LABEL_0"),
        ("cluster 3", "cluster 3"),
        ("1-5", "1-5"),
        ("N/A", None),
        ("#REF!", None),
        (float("nan"), None),
    ],
)
def test_other_labels(cell, label):
    assert parse_rating(cell) == label


@pytest.mark.parametrize(
    ("cells", "stars"),
    [
        (["10", "8", "1"], [5, 4, 1]),
        (["4/10", "2/10"], [2, 1]),
        (["5", "0", "3"], [5, None, 3]),
        (["5", "55", "3"], [5, None, 3]),
        (["0", "10", "6"], [1, 5, 3]),
        (["0", "1"], [1, 5]),
        (["Yes", "no"], [5, 1]),
        (["100", "80", "20"], [5, 4, 1]),
    ],
)
def test_stars_are_on_a_scale_of_five(read, cells, stars):
    assert [row.stars for row in read("a.csv", "text,rating\n" + "".join(f"A,{cell}\n" for cell in cells))[0]] == stars


def dated(*cells):
    return "text;date\n" + "".join(f"Good;{cell}\n" for cell in cells)


@pytest.mark.parametrize(
    "cell",
    [
        *("2024-03-15", "2024/3/15", "20240315", "2024-03-15 23:59:59 UTC", "2024-03-14T23:30:00-02:00"),
        *("15/03/2024", "3/15/24 4:05 PM", "15.03.2024", "03 15, 2024", "15-Mar-24", "March 15, 2024", "15. März 2024"),
        *("Reviewed in the United States on March 15, 2024", "Fri, 15 Mar 2024 10:00:00 GMT", "2024年3月15日"),
        *("15 mrt 2024", "15 Mrz. 2024", "15 de mar. de 2024", "15 марта 2024", "15. 3. 2024", "2024. 03. 15."),
        *("Rezension aus Deutschland vom 15. März 2024", "Fri Mar 15 10:00:00 +0000 2024", "15 mars 2024 à 10:30"),
        *("1710500000", "1710500000000", "1.7105E+12", "45366", "45366.5"),
    ],
)
def test_spellings_of_one_day(read, cell):
    assert read("a.csv", dated(cell))[0][0].date == dt.date(2024, 3, 15)


@pytest.mark.parametrize(
    "cell", ["Feb 2021", "2021-02", "02/2021", "Feb-21", "202102", "02.2021", "févr. 2021", "fev. 2021"]
)
def test_a_month_stands_on_its_first_day(read, cell):
    rows, table, _ = read("a.csv", dated(cell))
    assert (rows[0].date, table.dates.month_only) == (dt.date(2021, 2, 1), True)


@pytest.mark.parametrize("cell", ["Q3 2024", "2024-Q3", "2024Q3", "T3 2024", "Q3-24"])
def test_a_quarter_stands_on_its_first_day(read, cell):
    rows, table, _ = read("a.csv", dated(cell))
    assert (rows[0].date, table.dates.month_only) == (dt.date(2024, 7, 1), True)


@pytest.mark.parametrize(("telling", "month"), [("25/02/2024", 2), ("02/25/2024", 1)])
def test_one_date_anywhere_in_the_file_decides_the_order(read, telling, month):
    rows, _, _ = read("a.csv", dated(*["01/02/2024"] * 2501, telling))
    assert rows[0].date.month == month


@pytest.mark.parametrize(("cells", "cause"), [(["01/02/2024"], "ambiguous"), (["25/02/2024", "02/25/2024"], "mixes")])
def test_an_open_order_is_refused(read, cells, cause):
    with pytest.raises(DataError, match=f"{cause}.*--date-format"):
        read("a.csv", dated(*cells))


@pytest.mark.parametrize(("date_format", "month"), [("day-first", 2), ("month-first", 1), ("%d/%m/%Y", 2)])
def test_date_format_settles_the_order(read, date_format, month):
    assert read("a.csv", dated("01/02/2024 10:30"), date_format=date_format)[0][0].date.month == month


def test_a_date_format_that_fits_nothing_is_refused(read):
    with pytest.raises(DataError, match="do not fit"):
        read("a.csv", dated("2024-03-15"), date_format="%d.%m.%Y")


def test_unreadable_dates_are_counted_and_named(read):
    rows, _, notes = read("a.csv", dated("2024-03-15", "Unknown", "31/02/2024", "2024-03-16", "2024"))
    assert [row.date is None for row in rows] == [False, True, True, False, True]
    assert "3 rows with a date that could not be read" in notes
    assert "row 1 ('Unknown')" in notes


def test_dates_are_left_alone_when_only_the_text_is_needed(save):
    with open_tables(save("a.csv", dated("01/02/2024")), ReadOptions(), text_only=True) as tables:
        assert [(row.text, row.date) for row in tables] == [("Good", None)]

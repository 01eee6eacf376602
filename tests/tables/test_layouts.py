"""Layouts that real tools export. The files in inputs/ are made up."""

import datetime as dt
import json
from pathlib import Path

import pytest

from plaudit.errors import DataError, OptionError
from plaudit.tables.reader import open_tables
from plaudit.tables.rows import ReadOptions

INPUTS = Path(__file__).parent / "inputs"
STARS = [1, 5, 2, 4, 1, 5]


@pytest.fixture
def read_input(read):
    return lambda name, **options: read(name, (INPUTS / name).read_bytes(), **options)


@pytest.mark.parametrize(
    ("name", "stars", "first_date"),
    [
        ("stray-quotes.csv", STARS, None),
        ("replies.json", STARS, None),
        ("grouped.json", [1] * 6, None),
        ("useless-ids.csv", STARS, None),
        ("zero-scores.csv", [1, 5, 1.5, 4, 1, 5], None),
        ("survey.csv", STARS, "2024-01-13"),
        ("two-row-header.xlsx", STARS, "2024-01-13"),
        ("helpfulness.csv", [1, 5] * 3, None),
        ("product-average.csv", STARS, None),
        ("retrieval-date.csv", STARS, "2024-01-13"),
        ("moderation-time.json", STARS, "2024-01-13"),
        ("bubbles.csv", STARS, None),
        ("app-store-feed.json", STARS, "2024-01-13"),
        ("play-api.json", STARS, "2024-01-13"),
        ("product-column.csv", STARS, None),
        ("sheets.xlsx", [1, 2, 1, 3, 1, 2], None),
        ("export.zip", None, None),
    ],
)
def test_forty_rated_reviews(read_input, name, stars, first_date):
    rows, _, _ = read_input(name)
    assert sorted(int(row.text.rpartition("order ")[2][:3]) for row in rows) == list(range(100, 140))
    assert all(row.stars and bool(row.date) == bool(first_date) for row in rows)
    assert str(rows[0].date) == str(first_date)
    assert stars in (None, [row.stars for row in rows[:6]])


@pytest.mark.parametrize(
    ("name", "count"), [("grouped.json", 4), ("product-column.csv", 3), ("reviews-in-a-cell.csv", 3)]
)
def test_products(read_input, name, count):
    assert len({row.product for row in read_input(name)[0]} - {None}) == count


@pytest.mark.parametrize(
    ("name", "count", "first"),
    [
        ("surveymonkey.csv", 10, "The battery is terrible."),
        ("translated.csv", 8, "The soup was cold and the waiter was rude."),
        ("reviews-in-a-cell.csv", 12, "The soup was cold."),
        ("scale-first-stars.csv", 12, "The battery died after two days."),
        ("pros-and-cons.csv", 40, "The clasp snapped on the first day (0).\n\nLovely finish and it arrived early (0)."),
    ],
)
def test_the_first_review(read_input, name, count, first):
    rows, _, _ = read_input(name)
    assert (sum(bool(row.stars) for row in rows), len(rows), rows[0].text, rows[0].stars) == (count, count, first, 1)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("year-first.csv", "year may come first.*--date-format"),
        ("web-table.xls", "is a web page"),
        ("picture.png", "is a PNG file(?!.*encoding)"),
        ("python-list.json", r"Python's printed form.*json\.dump"),
    ],
)
def test_a_message_says_what_the_file_is(read_input, name, cause):
    with pytest.raises(DataError, match=cause):
        read_input(name)


def test_the_year_may_come_first(read_input):
    assert read_input("year-first.csv", date_format="year-first")[0][0].date == dt.date(2024, 1, 13)


def test_a_header_may_say_that_zero_is_a_score(read):
    assert [row.stars for row in read("a.csv", "text,Satisfaction (0-5)\nA,0\nB,5\n")[0]] == [1, 5]


def test_a_review_header_is_the_title(read_input):
    assert read_input("bubbles.csv")[0][0].title == "Stay 0"


def test_versions_and_countries_stay_text(read_input, read):
    assert read_input("app-store-feed.json")[0][0].version == "2.10"
    row = read("a.csv", "text,OS version,App Version,Reviewer Country\nGood,14,1.10,NA\n")[0][0]
    assert (row.version, row.country) == ("1.10", "NA")


def test_relative_dates_need_a_day_to_count_from(read_input, read):
    rows, _, notes = read_input("relative.csv")
    assert not any(row.date for row in rows)
    assert "10 rows left undated" in notes and "--as-of" in notes
    rows, _, notes = read_input("relative.csv", as_of="2025-06-15")
    assert ([str(rows[at].date) for at in (0, 2, 4)], notes) == (["2025-06-14", "2025-06-01", "2025-03-15"], "")
    assert str(read("a.csv", "text,date\nGut,vor 3 Monaten\n", as_of="2025-06-15")[0][0].date) == "2025-03-15"


@pytest.mark.parametrize(
    ("content", "role", "column"),
    [
        ("text,score,my_stars\nA,0.31,1\nB,0.87,5\n", "rating", "my_stars"),
        ("text,quality_score\nA,0.31\nB,0.87\n", "rating", None),
        ("text,hotel,rating\nA,X,4.3\nB,X,4.3\nC,Y,3.9\nD,Y,3.9\n", "rating", None),
        ("text,hotel,stars,guest_score\nA,X,4,1\nB,X,4,5\nC,Y,3,2\nD,Y,3,4\n", "rating", "guest_score"),
        ("text,thumbsUpCount,Recommended\nA,1,yes\nB,3,no\n", "rating", "Recommended"),
        ("Why?,How likely are you to recommend us to a friend?\nIt is good,9\nIt is bad,0\n", "rating", "How likely"),
        ("text,date,written_on\nA,2025-02-01,2024-01-13\nB,2025-02-01,2024-03-20\n", "date", "written_on"),
        ("text,scraped_at_time\nA,2025-02-01 10:00\nB,2025-02-01 10:01\n", "date", None),
        ("text,order_date,left_on_date\nA,2023-02-01,2024-01-13\nB,2023-02-05,2024-03-20\n", "date", "left_on_date"),
        ("title,reviewsCount,text\n" + "Cafe,90,Good\nInn,12,Bad\n" * 3, "product", "title"),
        ("title,text\n" + "Nice,Good\nPoor,Bad\n" * 3, "product", None),
        ("text,id\nA,x\nB,x\nC,x\nD,y\n", "review_id", None),
        ("text,Store Name,Reviewer Location\nA,North,Leeds\n", "product", "Store Name"),
    ],
)
def test_a_column_is_judged_by_its_values_too(read, content, role, column):
    found = read("a.csv", content)[1].guess.columns.get(role)
    assert found == column or found.startswith(column)


@pytest.mark.parametrize(
    ("content", "options", "text"),
    [
        ("headline,pros,cons\nOK,Free lunch,Long hours\n", {}, "Free lunch\n\nLong hours"),
        ("What do you like best?,What do you dislike?\nThe speed,The price\n", {}, "The speed\n\nThe price"),
        ("Negative_Review,Positive_Review\nNo Negative,Kind staff\n", {}, "Kind staff"),
        ("a,b,c\nOne,Two,Three\n", {"text_column": ["c", "a"]}, "Three\n\nOne"),
        ('text\n"Sehr kalt\n\n(Translated by Google)\nVery cold"\n', {}, "Very cold"),
        ("text\nI use it (with Google Translate) daily\n", {}, "I use it (with Google Translate) daily"),
        ("text~stars\nGood, but dear~4\n", {"separator": "~"}, "Good, but dear"),
        ("Review, in full;Stars, 1-5\nGood;4\nBad, very;3\n", {}, "Good"),
        (
            'stars,text\n5,"Good, cheap\nand, also, fast\nwell, mostly"\n',
            {},
            "Good, cheap\nand, also, fast\nwell, mostly",
        ),
        ('author,text\nAnn,"Best ever\nBob,Fine\nCy,It is 12"\n', {}, '"Best ever'),
        ('place;data\nCafe;[{"text": "Cold soup", "stars": 1}]\n', {}, "Cold soup"),
        ("rating,text\nNo rating,Any good?\n5,Yes\n4,Quite\n", {}, "Any good?"),
    ],
)
def test_the_text(read, content, options, text):
    assert read("a.csv", content, **options)[0][0].text == text


ONE, TWO = {"body": "One", "stars": 1}, {"body": "Two", "stars": 2}


@pytest.mark.parametrize(
    ("document", "options", "found"),
    [
        ({"Kettle": [ONE], "Iron": [TWO]}, {}, [("One", "Kettle"), ("Two", "Iron")]),
        ({"data": {"title": "A", "reviews": {"edges": [{"node": ONE}]}}}, {}, [("One", "A")]),
        ([{"description": "One", "stars": 1, "seller_messages": [{"text": "Thanks"}]}], {}, [("One", None)]),
        ({"message": "ok", "data": [ONE]}, {}, [("One", None)]),
        (
            {
                "places": [
                    {"name": "A", "reviews": []},
                    {"name": "B", "description": "A cafe", "rating": 4.4, "reviews": [ONE]},
                ]
            },
            {},
            [("One", "B")],
        ),
        ([{"stars": 5, "comments": [{"body": "Thanks"}]}, ONE], {}, [(None, None), ("One", None)]),
        ({"reviews": [ONE], "more": {"older": [TWO]}}, {"records": "more.older"}, [("Two", None)]),
    ],
)
def test_reviews_inside_json(read, document, options, found):
    assert [(row.text, row.product) for row in read("a.json", json.dumps(document), **options)[0]] == found


def test_a_cut_off_cell_of_reviews_is_a_malformed_row(read):
    rows, _, _ = read("a.csv", 'name;reviews\nA;[{"text": "Good"}]\nB;[{"text": "Ba\nC;\n')
    assert [(row.text, bool(row.malformed)) for row in rows] == [("Good", False), (None, True)]


def test_one_sheet_can_be_chosen(read_input):
    assert {row.sheet for row in read_input("sheets.xlsx", sheet="february")[0]} == {"February"}
    with pytest.raises(DataError, match=r"--sheet one of: 'January', 'February'"):
        read_input("sheets.xlsx", sheet="March")


def test_each_file_can_have_its_own_options(save):
    paths = [save(name, "text,other\nOne,Two\n") for name in ("a.csv", "b.csv")]
    with open_tables(paths, {paths[1]: ReadOptions(text_column="other")}) as tables:
        assert [row.text for row in tables] == ["One", "Two"]


def test_an_error_names_the_option_that_mends_it(read):
    with pytest.raises(OptionError) as raised:
        read("a.csv", "text\nGood\n", id_column="key")
    assert raised.value.option == "id_column"
    assert raised.value.cause.endswith("has no column 'key'.")
    assert raised.value.remedy == "Give --id-column one of: 'text'."

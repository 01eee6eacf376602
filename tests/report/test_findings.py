import json
from pathlib import Path

import pytest
from python_calamine import CalamineWorkbook

from plaudit.errors import DataError
from plaudit.report import make_report
from plaudit.report.analysis.wording import one_decimal, percent


def review(text, stars=3, product="A", **others):
    return {"text": text, "stars": stars, "product": product, **others}


def test_a_rise_in_one_product_is_reported_with_its_counts(findings, year):
    found = findings(year)
    (alert,) = (alert for alert in found["alerts"] if alert["product"])
    assert (alert["topic"], alert["product"], alert["direction"]) == ("lid", "Quillo Kettle", "rising")
    assert alert["before"] == {"from": "2025-01-01", "to": "2025-09-30", "complaints": 18, "reviews": 360}
    assert alert["after"] == {"from": "2025-10-01", "to": "2025-12-31", "complaints": 36, "reviews": 120}
    assert found["summary"]["trend"] == [
        "Complaints about “lid is loose” are rising for Quillo Kettle: 30% of reviews in Oct–Dec 2025 (36 of 120), "
        "up from 5.0% in Jan–Sep 2025."
    ]
    assert found["trend"]["unit"] == "month"
    assert found["topics"][1]["series"] == [4] * 9 + [14] * 3


def test_a_rarer_complaint_comes_first_when_it_costs_more_stars(findings):
    rows = [review("The lid is loose.", 4)] * 40 + [review("The cord is awful.", 1)] * 30 + [review("Lovely.", 5)] * 200
    assert [topic["name"] for topic in findings(rows)["topics"]] == ["cord", "lid"]


def test_a_review_under_several_products_counts_once_overall_and_once_for_each(findings, analyzer):
    rows = [review("The lid is loose.", product=product, review_id="R1") for product in "ABB"]
    found = findings([*rows, review("The lid is loose!", product="B", review_id="R2")])
    assert found["reviews"] == {"total": 4, "analyzed": 2, "duplicates": 2, "filtered": 0, "skipped": {}}
    assert found["topics"][0]["complaints"] == 2
    assert {p["name"]: p["topics"][0]["complaints"] for p in found["products"]} == {"A": 1, "B": 2}
    assert len(analyzer.texts) == 2


def test_without_ids_equal_rows_repeat_only_across_products(findings):
    found = findings([review("Too small.", product=product) for product in "AABBB"] + [review("Too small.", 1, "C")])
    assert (found["reviews"]["analyzed"], found["reviews"]["duplicates"]) == (4, 2)


def test_files_that_each_number_their_rows_share_no_review(export):
    paths = [export([{"review_id": "1", "text": text}], f"{text}.csv") for text in ("Overpriced", "Too small")]
    assert make_report(paths).to_dict()["reviews"]["analyzed"] == 2


def test_every_row_left_out_is_counted_and_named(findings):
    found = findings([review("Too small."), review(""), review("zxqv blorp"), review("", product="B")])
    assert found["reviews"] == {
        "total": 4,
        "analyzed": 1,
        "duplicates": 0,
        "filtered": 0,
        "skipped": {"empty": 2, "unreadable": 1},
    }
    assert [origin["row"] for origin in found["left_out_rows"]["empty"]] == [1, 3]
    assert "3 were left out: 2 with no text and 1 that the model cannot read" in found["summary"]["rows"][1]


def test_text_alone_is_enough_and_its_stars_are_marked_as_predicted(findings):
    found = findings(["The lid is loose."] * 6 + ["Lovely."] * 6)
    assert (found["stars"], found["dates"], found["products"], found["disagreements"]) == ("predicted", None, [], None)
    assert "4.0 predicted stars fewer" in found["summary"]["fix"][0]
    assert "no dates" in found["summary"]["trend"][0]


def test_too_few_dated_reviews_is_an_answer(findings, year):
    found = findings(year[::40])
    assert found["alerts"] == []
    assert found["summary"]["trend"][0].startswith("Not enough data")


def test_reviews_with_no_opinion_make_a_report_that_says_so(findings):
    found = findings([review("It is a kettle.", date="2025-01-01")], html="r.html", xlsx="r.xlsx", json="r.json")
    assert found["topics"] == []
    assert "No complaint" in Path("r.html").read_text("utf-8")


def test_an_export_with_nothing_to_read_is_refused_and_leaves_no_file(export):
    with pytest.raises(DataError, match="2 that the model cannot read"):
        make_report(export(["zxqv one", "zxqv two"]), html="r.html")
    assert [path.name for path in Path().iterdir()] == ["reviews.csv"]


def test_words_of_each_rating_and_contradicting_reviews(findings):
    rows = [review("The lid is awful.", 1)] * 20 + [review("The lid is lovely.", 5)] * 20 + [review("Great!", 1)]
    found = findings(rows)
    assert {star["stars"]: star["words"][0]["word"] for star in found["star_words"]} == {1: "awful", 5: "lovely"}
    assert [(quote["row"], quote["stars"]) for quote in found["disagreements"]["quotes"]] == [(40, 1)]


@pytest.mark.parametrize("saved", ["saved.jsonl", "saved.parquet", "parts/"])
def test_saved_results_give_the_same_findings_without_the_models(cli, export, year, analyzer, saved):
    path = export([*year, {**year[0], "review_id": "E", "text": ""}])
    direct = make_report(path).to_dict()
    assert cli("analyze", path, "-o", saved, "--threads", 1).status == 0
    analyzer.texts.clear()
    again = make_report(saved).to_dict()
    assert {**again, "sources": None} == {**direct, "sources": None}
    assert analyzer.texts == []


@pytest.mark.parametrize(("share", "shown"), [(5 / 40, "13%"), (5 / 80, "6.3%"), (0.1, "10%"), (0, "0%")])
def test_sentences_round_a_tie_upward_as_the_pages_tables_do(share, shown):
    assert percent(share) == shown


def test_the_command_writes_the_same_findings_three_ways(cli, export, year):
    done = cli("report", export(year), "-o", "r.html", "--json", "r.json", "--xlsx", "r.xlsx")
    assert done.status == 0
    found = json.loads(Path("r.json").read_text("utf-8"))
    assert found == make_report("reviews.csv").to_dict()
    sentence = "Start with “battery is awful”: 192 of 960 reviews (20%) report it"
    assert sentence in done.out
    assert sentence in Path("r.html").read_text("utf-8")
    book = CalamineWorkbook.from_path("r.xlsx")
    sheets = {name: book.get_sheet_by_name(name).to_python()[1:] for name in book.sheet_names}
    assert [row[1:3] for row in sheets["Topics"]] == [[topic["name"], topic["complaints"]] for topic in found["topics"]]
    assert [row[:3] for row in sheets["Alerts"]] == [
        ["lid", "Quillo Kettle", "rising"],
        ["lid", "All products", "rising"],
    ]
    assert len(sheets["Complaint rows"]) == sum(topic["complaints"] for topic in found["topics"])


@pytest.mark.parametrize("name", ['=HYPERLINK("x")', "{=1+1}", "<r><t>x</r>", "https://example.com"])
def test_text_stays_text_in_the_workbook(findings, name):
    findings([review("Too small.", product=name), review("Overpriced.")], xlsx="r.xlsx")
    rows = CalamineWorkbook.from_path("r.xlsx").get_sheet_by_name("Products").to_python()
    assert name in [row[0].strip() for row in rows]


def test_no_contact_detail_or_other_column_reaches_any_output(findings):
    text = "Tell jo.doe@example.com the screen is dim, ring +44 20 7946 0958."
    person = {"reviewer_name": "Reviewer Nine", "email": "nine@example.org", "ip_address": "203.0.113.9"}
    found = findings([review(text, **person)] * 3, html="r.html", json="r.json", write_topics="t.toml")
    assert found["quotes"][0]["text"] == "Tell [e-mail] the screen is dim, ring [phone]."
    written = "".join(Path(name).read_text("utf-8") for name in ("r.html", "r.json", "t.toml"))
    assert not [secret for secret in [*person.values(), "jo.doe", "example.com", "7946"] if secret in written]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--json", "reviews.csv"], "overwrite the input"),
        (["-o", "same", "--json", "same"], "two outputs"),
        (["-o", "."], "is a folder"),
        (["-o", "findings.xlsx"], "--xlsx"),
    ],
)
def test_a_bad_output_is_refused_before_any_work(cli, export, analyzer, arguments, cause):
    done = cli("report", export(["Too small."]), *arguments)
    assert (done.status, analyzer.texts) == (2, [])
    assert cause in done.err


def test_progress_ends_each_stage_at_its_total(export, year):
    last = {}
    make_report(export(year), progress=lambda stage, done, total: last.update({stage: (done, total)}))
    assert last == dict.fromkeys(["Reading", "Analyzing", "Finding topics"], (960, 960))


def test_rows_whose_text_is_in_another_column_name_it(findings):
    rows = [{"content": "The lid is loose.", "comments": ""}] * 30 + [{"content": "", "comments": "Too small."}] * 3
    assert "in the column “comments”" in findings(rows)["summary"]["rows"][-2]


def test_function_words_mark_no_rating(findings):
    found = findings([review("It was awful when I got it.", 1)] * 20 + [review("Lovely.", 5)] * 20)
    assert [word["word"] for word in found["star_words"][0]["words"]] == ["awful"]


def test_a_mostly_unreadable_export_says_so_before_any_finding(findings):
    assert "rest on 1 review." in findings(["zxqv one", "zxqv two", "Lovely."])["summary"]["fix"][0]


def test_a_topics_typical_wordings_have_no_near_repeats(findings):
    found = findings(["The lid is loose."] * 4 + ["The lid is LOOSE."] * 3 + ["The lid is dim."] * 2)
    assert found["topics"][0]["complaint_phrases"] == ["loose", "dim"]


@pytest.mark.parametrize(("gap", "shown"), [(2.25, "2.3"), (2.35, "2.4"), (1.04, "1.0")])
def test_a_star_gap_rounds_as_a_spreadsheet_does(gap, shown):
    assert one_decimal(gap) == shown


def test_a_gaps_interval_stays_on_the_scale(findings):
    found = findings([review("The lid is loose.", 5), review("Lovely.", 1), review("Great.", 5), review("Fine.", 1)])
    assert found["topics"][0]["star_gap_interval"][0] == -4


def test_an_unhappy_reviews_praise_is_counted_but_not_quoted(findings):
    found = findings([review("The lid is lovely.", 1), review("The lid is great.", 5)])
    assert (found["topics"][0]["praise"], [quote["stars"] for quote in found["quotes"]]) == (2, [5])


def test_only_a_review_that_contradicts_its_stars_is_rated(findings, analyzer):
    findings([review("The lid is loose.", 1), review("Lovely.", 5), review("Great!", 1)])
    assert (analyzer.tasks.count("rating"), analyzer.texts[-1]) == (1, "Great!")


@pytest.mark.parametrize("missing", ["aspects", "statements"])
def test_only_the_model_that_saved_results_lack_is_run(cli, export, analyzer, missing):
    saved = ",".join({"rating", "aspects", "statements"} - {missing})
    cli("analyze", export(["The lid is loose."] * 2), "-o", "saved.jsonl", "--tasks", saved)
    analyzer.tasks.clear()
    found = make_report("saved.jsonl")
    assert analyzer.tasks == [missing] * 2
    assert (found.report.topics[0].complaints, found.report.issues[0].reviews) == (2, 2)
    assert f"2 rows saved without {missing}" in found.notes[-1]


def test_an_analyzer_that_knows_no_statements_is_helped_by_the_bundled_one(export, analyzer):
    class Older:
        def analyze(self, texts, tasks):
            assert set(tasks) <= {"rating", "aspects"}
            return [analyzer.read(text, tasks) for text in texts]

    report = make_report(export(["The lid is loose."] * 2), analyzer=Older()).report
    assert (report.topics[0].complaints, report.issues[0].reviews, set(analyzer.tasks)) == (2, 2, {"statements"})


@pytest.mark.parametrize(("complaint_stars", "is_doubted"), [(2, False), (5, True)])
def test_stars_that_ignore_the_problems_are_doubted(export, complaint_stars, is_doubted):
    rows = [review("The lid is loose.", complaint_stars), review("Lovely.", 4)] * 50
    assert ("--rating-column" in "".join(make_report(export(rows)).notes)) == is_doubted


def test_low_stars_with_no_reason_are_not_reported_as_no_complaint(findings):
    assert findings([review("Never again.", 1)])["summary"]["fix"][0].startswith("Some reviews complain")

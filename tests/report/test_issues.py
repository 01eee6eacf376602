import json
import random
import tomllib
from pathlib import Path

import pytest
import tomli_w
from python_calamine import CalamineWorkbook

from plaudit.errors import DataError
from plaudit.report import make_report
from plaudit.report.reading import vectors

LID, BATTERY, SMALL = "The lid is loose.", "The battery is awful.", "Too small."
MIXED = [LID] * 8 + [BATTERY] * 6 + [SMALL] * 5 + ["Lovely."] * 10


def counts(found):
    return {issue["name"]: issue["reviews"] for issue in found["issues"]}


def rows_of(rows):
    return [origin["row"] for origin in rows]


def sheet(name):
    header, *rows = CalamineWorkbook.from_path("r.xlsx").get_sheet_by_name(name).to_python()
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_an_issue_has_its_rows_its_topic_and_its_quotes(findings):
    found = findings(["Lovely.", LID, f"{LID} {BATTERY} The lid is LOOSE!", BATTERY, LID])
    lid, battery = found["issues"]
    assert (lid["name"], lid["kind"], lid["topic"], rows_of(lid["rows"])) == (
        "lid is loose",
        "problem",
        "lid",
        [1, 2, 4],
    )
    assert (rows_of(battery["rows"]), rows_of(found["kinds"]["problem"])) == ([2, 3], [1, 2, 3, 4])
    quote = lid["quotes"][0]
    assert (quote["text"], quote["spans"]) == (LID, [{"kind": "problem", "start": 4, "end": 16}])
    assert quote["sheet_row"] == quote["row"] + 2


def test_row_order_changes_no_issue(findings):
    def issues(texts):
        return [(issue["id"], issue["name"], issue["reviews"]) for issue in findings(texts)["issues"]]

    texts = [*MIXED, SMALL]
    assert issues(random.Random(1).sample(texts, len(texts))) == issues(texts)


def test_titles_are_searched_unless_they_repeat_the_text(export):
    titled = [("The lid is loose", "I had hoped for more."), ("The lid is loo...", LID), ("The lid is loose", "")]
    rows = [{"title": title, "text": text} for title, text in [*titled, ("One Star", ""), ("LID", "Fine.")]]
    found = make_report(export(rows))
    assert [[said.field for said in review.statements] for review in found.reviews] == [
        ["title"],
        ["text"],
        ["text"],
        [],
    ]
    assert (found.report.issues[0].reviews, found.report.reviews.skipped) == (3, {"empty": 1})


def test_safety_comes_first_and_each_report_can_be_read(findings):
    found = findings([*MIXED, "Sadly it caught fire. We got out.", *["Please add colours."] * 2], xlsx="r.xlsx")
    assert next(iter(found["summary"].values())) == [
        "Safety first: 1 review reports harm or a risk of it, such as “caught fire”."
    ]
    assert [quote["row"] for quote in found["safety_reports"]] == rows_of(found["kinds"]["safety"]) == [29]
    assert [(row["Report"], row["Review"], row["Spreadsheet row"]) for row in sheet("Safety")] == [
        ("caught fire", "Sadly it caught fire. We got out.", 31)
    ]
    assert ([row["Reviews"] for row in sheet("Requests")], len(sheet("Issues"))) == ([2], 3)


def test_a_common_wish_outranks_a_rare_fault(findings):
    stars = {"Please add colours.": (5, 30), LID: (1, 3), "Lovely.": (5, 50)}
    found = findings([{"text": text, "stars": given} for text, (given, n) in stars.items() for _ in range(n)])
    assert [issue["kind"] for issue in found["issues"]] == ["request", "problem"]


def test_complaining_reviews_in_no_issue_are_counted_and_listed(findings):
    texts = {LID: 1, "The lid is loose!": 2, "Stopped working.": 4, "Never again.": 1, "Lovely.": 5}
    found = findings([{"text": text, "stars": stars} for text, stars in texts.items()], xlsx="r.xlsx")
    assert (rows_of(found["without_issue"]["rows"]), found["without_issue"]["unexplained"]) == ([2, 3], 1)
    assert found["summary"]["rows"][0].startswith("2 complaining reviews are in no issue")
    assert [row["Review"] for row in sheet("In no issue")] == ["Stopped working.", "Never again."]


def test_different_quotes_come_before_repeats(findings):
    quotes = findings([LID] * 9 + ["The lid is dim."])["issues"][0]["quotes"]
    assert [quote["text"] for quote in quotes[:3]] == [LID, "The lid is dim.", LID]


def test_an_alerts_series_adds_up_to_its_counts(findings, year):
    alert = findings(year)["issue_alerts"][0]
    assert (alert["issue"], alert["product"], alert["unit"]) == ("lid is loose", "Quillo Kettle", "month")
    assert [period["complaints"] for period in alert["series"]] == [2] * 9 + [12] * 3
    assert (alert["before"]["complaints"], alert["after"]["complaints"]) == (18, 36)


def test_a_busy_month_has_alerts_by_week(findings):
    days = [(day, LID if n < (8 if day > 21 else 1) else "Lovely.") for day in range(1, 29) for n in range(30)]
    found = findings([{"text": text, "date": f"2025-03-{day:02}"} for day, text in days])
    (alert,) = found["issue_alerts"]
    assert alert["after"] == {"from": "2025-03-22", "to": "2025-03-28", "complaints": 56, "reviews": 210}
    assert (found["trend"]["unit"], found["issues"][0]["series"]) == ("week", [7, 7, 7, 56])


def test_a_statement_is_a_row_with_a_real_date_and_no_folder(export, tmp_path):
    row = {"review_id": "R1", "text": LID, "date": "2025-03-22", "stars": 2, "product": "K", "app_version": "2.10"}
    make_report(tmp_path / export([row, {**row, "review_id": "R2"}]), xlsx="r.xlsx")
    cells = list(sheet("Statements")[0].values())
    assert (cells[:2], str(cells[2])) == (["R1", 2], "2025-03-22")
    assert cells[3:10] == [2, "K", "2.10", "problem", "lid is loose", "lid", "lid is loose"]
    book = CalamineWorkbook.from_path("r.xlsx")
    assert tmp_path.name not in str([book.get_sheet_by_name(name).to_python() for name in book.sheet_names])


def test_the_users_issues_keep_their_names_and_are_listed_with_none(findings):
    issues = [{"name": "Lids", "description": "lid is loose"}, {"name": "Rust"}]
    Path("t.toml").write_text(tomli_w.dumps({"format": 2, "discover": False, "issue": issues}))
    assert counts(findings(MIXED, topics="t.toml")) == {"Lids": 8, "Rust": 0}


@pytest.fixture
def edited(findings):
    """The findings after a change to the written issues: the lid's, the battery's and the size's."""

    def report(edit, texts=MIXED, **settings):
        findings(texts, write_topics="t.toml", json="first.json")
        document = tomllib.loads(Path("t.toml").read_text("utf-8"))
        edit(document["issue"])
        Path("t.toml").write_text(tomli_w.dumps(document), "utf-8")
        return findings(texts, topics="t.toml", **settings)

    return report


def test_a_renamed_issue_keeps_its_id_and_rows(edited):
    found = edited(lambda issues: issues[0].update(name="Rattling top"))
    assert counts(found) == {"Rattling top": 8, "battery is awful": 6, "too small": 5}
    assert found["issues"][0]["id"] == json.loads(Path("first.json").read_text("utf-8"))["issues"][0]["id"]


def test_merged_issues_are_one_and_neither_is_gone(edited):
    found = edited(lambda issues: issues[0]["examples"].extend(issues.pop(1)["examples"]), previous="first.json")
    assert counts(found) == {"lid is loose": 14, "too small": 5}
    assert [change["status"] for change in found["changes"]["issues"]] == ["same", "same"]


def test_a_split_issue_is_two_with_their_own_ids(edited):
    def split(issues):
        issues.append({**issues[0], "name": "Dim lid", "examples": [issues[0]["examples"].pop()]})

    found = edited(split, [LID] * 4 + ["The lid is dim."] * 2)
    assert (sorted(counts(found).values()), len({issue["id"] for issue in found["issues"]})) == ([2, 4], 2)


@pytest.mark.parametrize("drop", [lambda issues: issues.pop(0), lambda issues: issues[0].update(drop=True)])
def test_a_dropped_issue_does_not_return_even_from_a_rewritten_file(edited, findings, drop):
    found = edited(drop, write_topics="again.toml", previous="first.json")
    assert (counts(found), found["without_issue"]["reviews"]) == ({"battery is awful": 6, "too small": 5}, 0)
    assert "Dropped by the topics file: “lid is loose”." in found["summary"]["rows"]
    later = findings([*MIXED, *["Stopped working."] * 2], topics="again.toml")
    assert counts(later) == {**counts(found), "stopped working": 2}


def test_a_wrong_quote_leaves_its_issue(edited):
    def correct(issues):
        issues[0].update(examples=["lid is loose"], not_examples=["lid is dim"])

    assert counts(edited(correct, [LID] * 4 + ["The lid is dim."]))["lid is loose"] == 4


def test_written_topics_replace_only_a_file_that_has_no_edits(findings):
    for _ in range(2):
        findings(MIXED, write_topics="t.toml")
    changed = Path("t.toml").read_text("utf-8").replace("too small", "Tiny", 1)
    Path("t.toml").write_text(changed, "utf-8")
    with pytest.raises(DataError, match="may hold your edits"):
        findings(MIXED, write_topics="t.toml")
    assert Path("t.toml").read_text("utf-8") == changed


def test_a_second_report_on_a_saved_analysis_embeds_no_statement_again(cli, export, analyzer, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(vectors, "FEWEST_KEPT", 100)
    cli("analyze", export([f"The part {n} is loose." for n in range(600)]), "-o", "saved.parquet")
    first, embedded, embed = make_report("saved.parquet").to_dict(), [], analyzer.encoder.embed
    monkeypatch.setattr(analyzer.encoder, "embed", lambda texts: embedded.extend(texts) or embed(texts))
    assert make_report("saved.parquet").to_dict() == first
    assert sum(text.endswith("is loose") for text in embedded) < 100
    next(tmp_path.glob("cache/plaudit/vectors/*")).write_bytes(b"damaged")
    assert make_report("saved.parquet").to_dict() == first

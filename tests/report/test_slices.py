"""Slices, comparisons, earlier findings and the digest."""

import json
from datetime import date
from pathlib import Path

import pytest

from plaudit.report import make_report
from plaudit.report.reading.slices import version_key

LID, BATTERY, FINE = "The lid is loose.", "The battery is awful.", "Lovely."


@pytest.fixture
def releases():
    """A hundred reviews of each version. The lid's complaints jump in 2.10, and the battery's stay level."""
    return [
        {"text": text, "appVersion": version, "country": ("DE", "FR")[n % 2], "date": f"2025-03-{n % 10 + 1:02}"}
        for version, loose in (("2.10", 25), ("2.8", 2), ("2.9", 3))
        for n, text in enumerate([LID] * loose + [BATTERY] * 10 + [FINE] * (90 - loose))
    ]


def test_versions_sort_by_their_numbers():
    ordered = ["1.9.9", "2.9-beta", "2.9", "v2.9.1", "2.10", "10.0"]
    assert sorted(set(ordered), key=version_key) == ordered


def test_values_of_a_column_are_alternatives_and_both_dates_count(cli, export, releases):
    flags = ["--where", "appVersion=2.10", "--where", "appVersion=2.9", "--where", "country=de"]
    cli("report", export(releases), *flags, "--since", "2025-03-03", "--until", "2025-03-05", "--json", "r.json")
    found = json.loads(Path("r.json").read_text("utf-8"))
    assert found["reviews"] == {"total": 300, "analyzed": 40, "duplicates": 0, "filtered": 260, "skipped": {}}
    asked = {"where": {"version": ["2.10", "2.9"], "country": "DE"}, "since": date(2025, 3, 3), "until": "2025-03-05"}
    assert make_report("reviews.csv", **asked).to_dict()["issues"] == found["issues"]


def test_a_review_shown_under_two_products_is_in_either_slice(findings):
    rows = [{"review_id": "R1", "text": LID, "product": product} for product in "AB"]
    found = findings(rows, where=["product=B"])
    assert (found["reviews"]["analyzed"], found["reviews"]["filtered"], found["kinds"]["problem"][0]["row"]) == (
        1,
        1,
        1,
    )


def test_a_replaced_text_is_in_no_slice(findings):
    dated = [("R1", LID, "2025-01-05"), ("R1", FINE, "2025-03-05"), ("R2", FINE, "2025-01-06")]
    found = findings([{"review_id": id_, "text": text, "date": day} for id_, text, day in dated], until="2025-01-31")
    assert (found["reviews"]["filtered"], found["kinds"]["problem"]) == (2, [])


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--where", "release=2.9"], "The columns are 'text', 'appVersion'"),
        (["--where", "appVersion=2.1"], "Its values are '2.8', '2.9', '2.10'"),
        (["--where", "appVersion"], "COLUMN=VALUE"),
        (["--since", "03/04/2025"], "year first"),
        (["--since", "2025-04-01", "--until", "2025-03-01"], "Swap"),
        (["--since", "2026-01-01"], "run from 2025-03-01 to 2025-03-10"),
        (["--compare", "appVersion=2.9"], "two values"),
        (["--compare", "appVersion=2.9,3"], "no row has '3'"),
        (["--compare", "appVersion=2.9,2.9"], "twice"),
        (["--compare", "country=DE,FR", "--where", "country=DE"], "no review with 'FR'"),
        (["--previous", "reviews.csv"], "not a report's findings"),
        (["--previous", "missing.json"], "Cannot read"),
    ],
)
def test_a_bad_request_is_refused_before_the_models_run(cli, export, releases, analyzer, flags, cause):
    done = cli("report", export(releases), *flags)
    assert (done.status, analyzer.texts) == (2, [])
    assert cause in done.err


def test_only_a_real_difference_is_clear(findings, releases):
    found = findings(releases, compare="appVersion=2.9,2.10", xlsx="r.xlsx")
    comparison = found["comparison"]
    assert (comparison["column"], comparison["sides"]) == ("appVersion", ["2.9", "2.10"])
    assert [(one["issue"], one["shares"], one["clear"]) for one in comparison["differences"]] == [
        ("lid is loose", [0.03, 0.25], True),
        ("battery is awful", [0.1, 0.1], False),
    ]
    assert found["summary"]["comparison"][1] == "“lid is loose” is commoner in 2.10: 25% against 3.0%."


def test_files_and_names_with_commas_can_be_compared(export):
    files = [
        export([{"text": LID, "product": f"{name}, red"}] * n, f"{name}.csv") for name, n in (("us", 2), ("them", 3))
    ]
    for compare in ("file=us.csv,them.csv", "product=us, red,them, red", ("file", "us", "them")):
        assert make_report(files, compare=compare).report.comparison.reviews == (2, 3)


def test_the_version_in_which_an_issue_jumped_is_named_unasked(findings, releases):
    found = findings(releases)
    assert [(jump["issue"], jump["version"], jump["complaints"]) for jump in found["version_jumps"]] == [
        ("lid is loose", "2.10", [5, 25])
    ]
    assert "jumped in version 2.10" in found["summary"]["trend"][-1]


def test_issues_keep_their_ids_and_names_and_say_how_they_changed(findings):
    def week(**counts):
        texts = {"lid": LID, "battery": BATTERY, "cord": "The cord is awful.", "size": "Too small."}
        chosen = [texts.get(name, "Stopped working.") for name, count in counts.items() for _ in range(count)]
        return chosen + [FINE] * (100 - len(chosen))

    first = findings(week(battery=30, cord=12, size=8, lid=3))
    first["issues"][0].update(name="Weak power", id="mine")
    Path("f.json").write_text(json.dumps(first))
    second = findings(week(battery=4, cord=11, lid=30, dead=6), previous="f.json", json="f.json")
    assert {change["issue"]: change["status"] for change in second["changes"]["issues"]} == {
        "lid is loose": "worse",
        "cord is awful": "same",
        "stopped working": "new",
        "Weak power": "better",
        "too small": "gone",
    }
    assert [(issue["id"], issue["reviews"]) for issue in second["issues"] if issue["name"] == "Weak power"] == [
        ("mine", 4)
    ]
    assert "Worse since the previous report: “lid is loose” (3.0% to 30%)." in second["summary"]["changes"]


def test_findings_from_before_there_were_issues_are_accepted(findings):
    Path("f.json").write_text(json.dumps({"format": 1, "reviews": {"analyzed": 9}, "topics": []}))
    found = findings([LID] * 2, previous="f.json")
    assert (found["changes"], len(found["issues"])) == ({"comparable": False, "reviews": [9, 2], "issues": []}, 1)


def test_the_digest_is_one_screen_in_which_text_stays_text(findings, releases):
    name = "<b>[a](https://example.com) *x* @channel\x1b\n# big"
    Path("t.toml").write_text(f'[[issue]]\nname = {json.dumps(name)}\nexamples = ["lid is loose"]')
    findings(releases, topics="t.toml", markdown="d.md")
    digest = Path("d.md").read_text("utf-8")
    assert len(digest.splitlines()) < 30
    assert r"1. **&lt;b&gt;\[a\](https:" in digest.replace("\n2. ", "\n1. ")
    assert not [sign for sign in ("<b>", "[a]", "://", "*x*", "@channel", "\x1b", "\n# big") if sign in digest]

"""Whole reports on the bundled models."""

from pathlib import Path

import pytest

from plaudit.report import make_report
from plaudit.runtime.analyzer import load

INPUTS = Path(__file__).parent / "inputs"
HAPPY = ["Works well, very happy.", "Love the design.", "Excellent value for the money.", "Easy to set up and use."]


@pytest.fixture(scope="module")
def report():
    bundled = load(threads=1)
    return lambda path, **settings: make_report(path, analyzer=bundled, **settings)


def rated(complaints, happy):
    praise = [{"stars": 5, "text": HAPPY[number % len(HAPPY)]} for number in range(happy)]
    return [{"stars": 1, "text": text} for text in complaints] + praise


def test_plain_complaints_form_their_five_issues_and_no_praise(report):
    found = report(INPUTS / "app-complaints.csv", html="r.html", json="r.json", xlsx="r.xlsx", markdown="r.md")
    # The file has four complaints of each kind in turn, and then happy reviews.
    kinds = [[origin.row // 4 for origin in issue.rows] for issue in found.report.issues]
    assert {rows[0] for rows in kinds if len(set(rows)) == 1} == set(range(5))
    assert sum(map(len, kinds)) >= 16
    assert not [opinion for review in found.reviews[:20] for opinion in review.opinions if opinion.is_praise]


def test_a_topics_file_of_format_1_finds_its_phrases(report):
    topics = report(INPUTS / "app-complaints.csv", topics=INPUTS / "own-topics.toml").report.topics
    assert {topic.name for topic in topics if topic.complaints >= 4} >= {"billing", "login"}


def test_synonyms_are_one_topic(report):
    topics = report(INPUTS / "synonyms.csv").report.topics
    rows = sorted([origin.row for origin in topic.complaint_rows] for topic in topics if topic.complaints)
    assert [(found[0], len(found)) for found in rows] == [(0, 4), (4, 4), (8, 6), (14, 2), (16, 2), (18, 2), (20, 4)]


def test_more_happy_reviews_remove_no_leading_complaint(report, export):
    complaints = ["The nozzle is flimsy.", "The nozzle is terrible."]
    fewer, more = (report(export(rated(complaints, happy))).report for happy in (193, 203))
    assert fewer.topics[0].name == more.topics[0].name == "nozzle"
    assert [issue.name for issue in fewer.issues] == [issue.name for issue in more.issues]


def test_an_export_with_no_complaint_says_so(report, export):
    found = report(export(rated([], 5))).report
    assert (found.issues, found.summary.safety, found.summary.fix) == ([], [], ["No complaint was found."])


def test_five_reviews_are_quoted_and_not_ranked(report, export):
    found = report(export(rated(["The handle snapped off after two days."], 4))).report
    assert found.summary.fix[0].startswith(
        "No issue stands out. 1 review reports a problem, such as “The handle snapped"
    )


def test_one_sentence_many_times_is_one_issue_with_no_star_gap(report, export):
    found = report(export(rated(["The handle snapped off after two days."] * 1000, 0))).report
    assert [(issue.reviews, issue.star_gap) for issue in found.issues] == [(1000, None)]
    assert found.summary.fix[0].endswith("1,000 of 1,000 reviews (100%) report it.")


def test_harm_in_an_unhappy_review_is_quoted_before_harm_in_a_happy_one(report, export):
    rows = [
        {"stars": 5, "text": "It caught fire."},
        {"stars": 1, "text": "The edge is sharp and I cut my thumb on it."},
    ]
    assert [quote.row for quote in report(export(rows)).report.safety_reports] == [1, 0]


def test_the_products_name_splits_no_issue(report, export):
    faults = ["{} leaks.", "{} is leaking water.", "{} drips from the bottom.", "Water comes out under {}."]
    texts = [fault.format(subject) for fault in faults for subject in ("it", "the Zorvex")] + [
        "The Zorvex is great."
    ] * 5
    rows = [{"stars": 1 if number < 8 else 5, "text": text, "product": "Zorvex"} for number, text in enumerate(texts)]
    assert [issue.reviews for issue in report(export(rows)).report.issues] == [8]


def test_earlier_findings_of_another_slice_are_said_to_be_so(report, export):
    path = export(rated(["The lid leaks."] * 5, 20))
    report(path, json="before.json")
    assert "another slice" in report(path, previous="before.json", where={"stars": ["5"]}).report.summary.changes[0]
    assert "another slice" not in report(path, previous="before.json").report.summary.changes[0]

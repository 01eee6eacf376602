from pathlib import Path

import pytest

from plaudit.errors import DataError
from plaudit.report import make_report
from plaudit.report.grouping.topics import read_topics

FIXTURE = Path(__file__).parents[1] / "fixtures" / "topics-1.toml"


def complaints(found):
    return {topic["name"]: topic["complaints"] for topic in found["topics"] if topic["complaints"]}


def test_forms_of_a_term_make_one_topic_and_a_review_counts_once(findings):
    found = findings(
        [
            "The battery is awful. The battery life is awful.",
            "The Batteries are awful.",
            "The life of the battery is awful.",
            "The battery is great.",
        ]
    )
    (topic,) = found["topics"]
    assert (topic["name"], topic["complaints"], topic["praise"]) == ("battery", 3, 1)
    assert {"battery", "batteries", "battery life"} <= set(topic["terms"])
    assert topic["complaint_rows"] == [{"file": "reviews.csv", "row": row} for row in range(3)]


@pytest.mark.parametrize(
    ("text", "topic"),
    [
        ("Stopped working.", "reliability"),
        ("Too small.", "size"),
        ("Overpriced.", "price"),
        ("The product is overpriced.", "price"),
        ("The screen size is awful.", "screen"),
        ("The quality of the sound is awful.", "sound"),
        ("The quality is awful.", "quality"),
    ],
)
def test_an_opinion_is_placed_by_its_target_or_else_by_its_wording(findings, text, topic):
    assert complaints(findings([text])) == {topic: 1}


def test_an_export_s_own_parts_and_complaints_become_topics(findings):
    texts = ["The hinge is loose.", "The hinges are loose.", "The left hinge is awful."]
    texts += ["The drip tray is loose."] * 2 + ["Sheds."] * 5 + ["Awful."] * 5
    found = findings(texts)
    assert complaints(found) == {"sheds": 5, "hinge": 3, "drip tray": 2}
    assert found["unplaced"] == 5


def test_the_product_and_its_name_are_not_things_to_fix(findings):
    texts = ["The product is awful.", "The Quillo is awful.", "The kettle is awful.", "The K9 is awful."]
    texts += ["The glass lid is loose.", "The camera kettle is awful."]
    found = findings([{"product": "Quillo K9 Kettle with glass lid", "text": text} for text in texts * 3])
    assert complaints(found) == {"glass lid": 3}


def test_the_product_is_known_without_a_product_column(findings):
    assert complaints(findings(["This camera is awful."] * 5 + ["The strap is loose."] * 3)) == {"strap": 3}
    assert complaints(findings(["This phone is awful."] * 5 + ["The camera is awful."] * 3)) == {"camera": 3}


def test_a_word_with_two_meanings_follows_the_rest_of_the_export(findings):
    reception = ["The reception is awful."] * 2
    assert complaints(findings(reception + ["The staff are awful."] * 3)) == {"staff": 5}
    assert complaints(findings(reception + ["The signal is awful."] * 3)) == {"signal and calls": 5}


def test_written_topics_give_the_same_findings_when_passed_back(findings, year):
    rows = year + [{**year[0], "review_id": f"S{n}", "text": "Stopped working. Too small."} for n in range(9)]
    first = findings(rows, write_topics="topics.toml")
    assert findings(rows, topics="topics.toml", write_topics="again.toml") == first
    assert Path("again.toml").read_text() == Path("topics.toml").read_text()


def test_a_stored_topics_file_is_followed(findings):
    texts = ["The battery life is awful.", "The chargers are loose.", "Stopped working.", "The screen is dim."]
    assert complaints(findings(texts, topics=FIXTURE)) == {"power": 3}


def test_edited_topics_come_first_and_new_problems_still_show(findings):
    Path("t.toml").write_text('ignore = ["price"]\n[[topic]]\nname = "Power"\nterms = ["battery"]', "utf-8-sig")
    texts = ["The battery life is awful.", "Overpriced.", "The hinge is loose.", "The hinge is awful."]
    assert complaints(findings(texts, topics="t.toml")) == {"hinge": 2, "Power": 1}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"[[topic]\n", "line 1"),
        (b"format = 2", "format 2"),
        (b"", "is empty"),
        (b'[[topic]]\nname = "a"\nterm = ["lid"]', "topic 1 term"),
        (b'[[topic]]\nname = "a"\nterms = "lid"', "topic 1 terms"),
        (b'[[topic]]\nname = "a"', "no terms"),
        (b'[[topic]]\nname = "a"\nterms = ["?"]', "no word"),
        (b'[[topic]]\nname = "a"\nterms = ["lid"]\n[[topic]]\nname = "A"\nterms = ["cap"]', "two topics"),
        (b'[[topic]]\nname = "a"\nterms = ["lid"]\n[[topic]]\nname = "b"\nterms = ["Lids"]', "both 'a' and 'b'"),
        ("format = 1".encode("utf-16"), "UTF-8"),
    ],
)
def test_a_faulty_topics_file_names_its_cause(content, cause):
    Path("t.toml").write_bytes(content)
    with pytest.raises(DataError, match=cause):
        read_topics(Path("t.toml"))


def test_a_missing_topics_file_is_refused_before_any_work(export, analyzer):
    with pytest.raises(DataError, match="--write-topics"):
        make_report(export(["Awful."]), topics="missing.toml")
    assert analyzer.texts == []


def test_an_attribute_before_another_word_and_a_short_form_of_the_product_are_no_topics(findings):
    texts = ["The last step is awful."] * 3 + ["This microwave is awful."] * 5 + ["The micro is awful."] * 3
    assert complaints(findings(texts)) == {"last step": 3}


def test_an_adjective_taken_for_a_target_keeps_its_topic(findings):
    assert complaints(findings(["This small is awful."] * 5 + ["Too small."])) == {"size": 1}

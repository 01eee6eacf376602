from pathlib import Path

import pytest

from plaudit.errors import DataError
from plaudit.report import make_report
from plaudit.report.grouping.topics_file import read_topics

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


def test_terms_that_mean_the_same_are_one_topic_under_the_commonest(findings):
    found = findings(["The zipper is loose."] * 3 + ["The zips are loose."] * 2 + ["The hem is loose.", "Wobbles."])
    assert (complaints(found), found["unplaced"]) == ({"zipper": 5, "hem": 1}, 1)


@pytest.mark.parametrize(
    ("phrase", "text", "stars", "count"),
    [
        ("sign me out", "It signs me out.", 4, 1),
        ("not turn on", "It won’t turn on.", 1, 1),
        ("hold a charge", "Hardly holds its charge.", 2, 1),
        ("charged twice", "I was charged twice.", 5, 0),
        ("charged twice", "I was never charged twice.", 1, 0),
    ],
)
def test_a_phrase_is_found_in_statements_and_in_unhappy_reviews(findings, phrase, text, stars, count):
    Path("t.toml").write_text(f'format = 1\n[[topic]]\nname = "mine"\nphrases = ["{phrase}"]')
    (topic,) = findings([{"text": text, "stars": stars}], topics="t.toml")["topics"]
    assert (topic["name"], topic["complaints"]) == ("mine", count)


def test_written_topics_give_the_same_findings_when_passed_back(findings, year):
    rows = year + [{**year[0], "review_id": f"S{n}", "text": "Stopped working. Too small."} for n in range(9)]
    first = findings(rows, write_topics="topics.toml")
    assert findings(rows, topics="topics.toml", write_topics="again.toml") == first
    assert Path("again.toml").read_text() == Path("topics.toml").read_text()


def test_a_stored_topics_file_is_followed(findings):
    texts = ["The battery life is awful.", "The chargers are loose.", "Stopped working.", "The screen is dim."]
    assert complaints(findings(texts, topics=FIXTURE)) == {"power": 3}


def test_edited_topics_come_first_and_new_problems_still_show(findings):
    Path("t.toml").write_text('ignore = ["zip"]\n[[topic]]\nname = "Power"\nterms = ["battery"]', "utf-8-sig")
    texts = ["The battery life is awful.", "The zipper is loose.", "The hinge is loose.", "The hinge is awful."]
    assert complaints(findings(texts, topics="t.toml")) == {"hinge": 2, "Power": 1}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"[[topic]\n", "line 1"),
        (b"format = 3", "format 3"),
        (b'[[issue]]\ndescription = "a"', "issue 1 name"),
        (b'[[issue]]\nname = "a"\nkind = "bug"', "issue 1 kind"),
        (b'[[issue]]\nname = "a"\n[[issue]]\nname = "A"', "two issues"),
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


def test_a_longer_term_goes_to_the_less_general_of_the_topics_that_it_names(findings):
    texts = ["The screen is dim."] * 4 + ["The sound is awful."] * 4 + ["The quality is awful."] * 2
    found = findings([*texts, "The screen quality is awful.", "The quality of the sound is awful."])
    assert complaints(found) == {"screen": 5, "sound": 5, "quality": 2}


def test_the_product_and_its_name_are_not_things_to_fix(findings):
    texts = ["The product is awful.", "The item is awful.", "The Quillo is awful.", "The kettle is awful."]
    texts += ["The glass lid is loose.", "The camera kettle is awful."]
    found = findings([{"product": "Quillo K9 Kettle with glass lid", "text": text} for text in texts * 3])
    assert complaints(found) == {"glass lid": 3}


def test_the_product_is_known_by_how_writers_point_at_it(findings):
    parts = ["strap", "lens", "flash", "zoom", "grip", "dial", "screen", "cable", "case"]
    texts = ["This camera is awful."] * 9 + ["This gadget is awful."] * 3 + [f"The {p} is loose." for p in parts * 2]
    assert complaints(findings(texts)) == dict.fromkeys(parts, 2)

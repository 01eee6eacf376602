import json
from pathlib import Path

import pytest

from plaudit.report import make_report

INPUTS = Path(__file__).parents[1] / "tables/inputs"


@pytest.mark.parametrize(
    ("name", "analyzed", "duplicates"),
    [("useless-ids.csv", 40, 0), ("repeated-rows.csv", 10, 8), ("edited-reviews.csv", 12, 4)],
)
def test_each_review_counts_once(analyzer, name, analyzed, duplicates):
    findings = make_report(INPUTS / name, json="findings.json")
    counts = json.loads(Path("findings.json").read_text())["reviews"]
    assert (counts["analyzed"], counts["duplicates"]) == (analyzed, duplicates)
    if name == "edited-reviews.csv":
        assert "4 reviews edited" in " ".join(findings.notes)
        assert "Update: the charger is broken and useless." in analyzer.texts
        assert "Setup was easy and the app is clear." not in analyzer.texts

"""What users stored with version 0.1 still opens. Model folders are in runtime/, and half a job in jobs/."""

import json
import shutil
from pathlib import Path

import pytest

import plaudit
from plaudit.tables.reader import open_tables

RELEASE = Path(__file__).parent / "fixtures" / "release-0.1"
REVIEWS = RELEASE / "reviews.csv"


def stored(name):
    return json.loads((RELEASE / name).read_bytes())


def paths_in(value, path=()):
    """Every key, at any depth. Those of a list are its items'."""
    if isinstance(value, dict):
        return {path}.union(*(paths_in(inner, (*path, key)) for key, inner in value.items()))
    return {path}.union(*(paths_in(item, path) for item in value)) if isinstance(value, list) else {path}


@pytest.mark.parametrize("name", ["results.jsonl", "results.parquet", "job"])
def test_results_open_whole(name):
    records = [json.loads(line) for line in (RELEASE / "results.jsonl").read_text().splitlines()]
    with open_tables(RELEASE / name) as tables:
        read = [{"file": row.file, "row": row.row, "input": row.input, **row.result.to_dict()} for row in tables]
    assert len(records) == 12
    for now, then in zip(read, records, strict=True):
        assert {key: now.get(key, 1) for key in then} == then


def test_a_report_follows_the_topics_takes_the_findings_as_previous_and_keeps_their_keys(tmp_path):
    earlier = {"topics": RELEASE / "topics.toml", "previous": RELEASE / "findings.json"}
    plaudit.make_report(RELEASE / "results.jsonl", json=tmp_path / "findings.json", **earlier)
    now, then = json.loads((tmp_path / "findings.json").read_bytes()), stored("findings.json")
    assert paths_in(then) - paths_in(now) == {("sources", "columns", "text")}  # saved results bring their own text
    rows = [{topic["name"]: topic["complaint_rows"] for topic in findings["topics"]} for findings in (now, then)]
    assert rows[0].keys() == rows[1].keys()
    assert all(row in rows[0][name] for name, complaints in rows[1].items() for row in complaints)


def test_an_evaluation_has_the_same_keys_and_scores(cli, tiny_models):
    now = json.loads(cli("evaluate", REVIEWS, "--model", tiny_models["rating"], "--json").out)
    then = json.loads(
        (RELEASE / "evaluation.json").read_bytes(), parse_float=lambda number: pytest.approx(float(number), abs=1e-4)
    )
    assert {key: now[key] for key in then} == then


def test_a_papers_table_is_drawn_from_its_records_without_training(cli, tmp_path):
    runs = shutil.copytree(RELEASE / "paper-runs/MAMS", tmp_path / "MAMS").parent
    options = ["--data", RELEASE / "paper-data", "--preset", "toy", "--seeds", 1, "--no-train", "--runs", runs]
    assert cli("reproduce", "lac-pos-mams", *options).status == 0
    drawn = json.loads((runs / "lac-pos-mams.json").read_bytes())
    released, settings = stored("paper-runs/lac-pos-mams.json"), drawn["datasets"]["MAMS"]["settings"]
    added = [settings.pop(name) for name in settings.keys() - released["datasets"]["MAMS"]["settings"].keys()]
    assert (drawn, any(added)) == (released, False)

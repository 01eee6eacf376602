"""Jobs that one version or one set of models began, and another finishes."""

import json
import shutil
from pathlib import Path

import polars
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import plaudit
from plaudit.runtime.analyzer import load

RELEASE = Path(__file__).parents[1] / "fixtures" / "release-0.1"
JOB = ("analyze", "reviews.csv", "-o", "out/", "--threads", 1)
FIRST = Path("out/part-000000.parquet")


@pytest.fixture(autouse=True)
def half_job(fake, monkeypatch):
    """Twelve rows, of which version 0.1 did five with the tiny models and its four tasks."""
    monkeypatch.setitem(vars(plaudit), "load", load)
    shutil.copy(RELEASE / "reviews.csv", ".")
    shutil.copytree(RELEASE / "half-job", "out")


@pytest.fixture
def same_models(tiny_models):
    return [f"--model={folder}" for folder in tiny_models.values()]


def plan():
    return json.loads(Path("out/_job.json").read_bytes())


def one_table():
    """Polars refuses a folder whose parts differ in their columns, where Arrow would drop some silently."""
    assert polars.read_parquet("out/*.parquet")["row"].to_list() == [*range(12)]
    return pq.read_table("out")


def change_first_part(column, change):
    table = pq.read_table(FIRST)
    cells = pa.array(change(table[column].to_pylist()))
    pq.write_table(table.set_column(table.column_names.index(column), column, cells), FIRST)


def test_the_first_command_finishes_it_with_the_tasks_that_it_began_with(cli, same_models):
    before = FIRST.read_bytes()
    status, _, err = cli(*JOB, *same_models)
    assert (status, "5 of 12 rows are done" in err, "begun without statements" in err) == (0, True, True)
    assert (FIRST.read_bytes(), one_table()["aspects"].null_count, plan()["earlier_models"]) == (before, 0, [])
    assert cli("report", "out", "--json", "findings.json").status == 0
    assert json.loads(Path("findings.json").read_bytes())["reviews"]["analyzed"] == 12


def test_other_models_finish_it_when_asked_and_the_folder_says_which_made_what(cli):
    before, earlier = FIRST.read_bytes(), plan()["models"]
    status, _, err = cli(*JOB)
    assert (status, "--mix-models" in err, plan()["models"]) == (2, True, earlier)

    assert "Earlier models made 1 part" in cli(*JOB, "--mix-models").err
    present = {model["kind"]: model["fingerprint"] for model in load().describe_models()}
    assert plan()["models"] == {kind: present[kind] for kind in ("rating", "aspects")}
    assert plan()["earlier_models"] == [{"models": earlier, "parts": [FIRST.name]}]
    assert (FIRST.read_bytes(), one_table()["rating"].null_count) == (before, 0)

    FIRST.unlink()
    assert (cli(*JOB).status, plan()["earlier_models"], len(one_table())) == (0, [], 12)


def test_a_model_with_named_labels_cannot_join_one_with_stars(cli, tiny_models):
    manifest = Path(shutil.copytree(tiny_models["rating"], "named"), "manifest.json")
    manifest.write_text(json.dumps(json.loads(manifest.read_bytes()) | {"labels": ["low", "mid", "high"]}))
    before = plan()
    status, _, err = cli(*JOB, "--mix-models", "--model", "named")
    assert (status, "cannot share a table" in err, plan()) == (2, True, before)


def test_parts_keep_their_results_where_the_inputs_columns_are_now_read_otherwise(cli, same_models):
    change_first_part("input", lambda cells: [{"text": cell["text"]} for cell in cells])
    change_first_part("title", lambda titles: ["Kept"] * len(titles))
    assert cli(*JOB, *same_models).status == 0
    table = one_table()
    assert (table["title"].to_pylist()[:5], table["input"][0]["date"].as_py()) == (["Kept"] * 5, "2025-01-01")


def test_a_part_whose_rows_are_now_read_otherwise_is_done_again(cli):
    change_first_part("text", lambda texts: ["Two rows run together", *texts[1:]])
    shutil.copy(FIRST, "out/part-000003.parquet")
    status, _, err = cli(*JOB, "--mix-models")
    assert (status, "Redid 2 parts" in err, plan()["earlier_models"]) == (0, True, [])
    assert one_table()["text"][0].as_py() == "The lid is awful."


def test_a_text_column_that_is_now_guessed_otherwise_can_be_named(cli, same_models):
    assert cli(*JOB, *same_models, "--text-column", "text").status == 0

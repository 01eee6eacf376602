import json
import shutil
from dataclasses import replace

import pytest

import plaudit
from plaudit import ModelError, Result
from plaudit.runtime.folder import BUNDLED
from plaudit.support.atomic import replacing


@pytest.fixture
def folder(tiny_models, tmp_path):
    return shutil.copytree(tiny_models["rating"], tmp_path / "my model")


def with_manifest(**changes):
    return lambda path: path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def cut_off(path):
    path.write_bytes(path.read_bytes()[:200])


def test_folders_of_format_1_give_the_results_that_they_always_gave(tiny, tiny_models, assert_alike):
    lines = (tiny_models["rating"].parent / "model-1-results" / "expected.jsonl").read_text().splitlines()
    for expected in map(Result.from_dict, map(json.loads, lines)):
        (result,) = tiny.analyze([expected.text], ["rating", "title", "highlights", "aspects"])
        assert_alike(replace(result, language=None), expected)


@pytest.mark.parametrize(
    ("name", "damage", "cause"),
    [
        ("encode.onnx", cut_off, "is damaged"),
        ("weights.safetensors", cut_off, "is damaged"),
        ("extend_title.onnx", lambda path: path.unlink(), "is missing"),
        ("vocabulary.json", lambda path: path.write_text("[]"), "is damaged"),
        ("manifest.json", lambda path: path.unlink(), "is missing"),
        ("manifest.json", cut_off, "is damaged"),
        ("manifest.json", lambda path: path.write_text("[]"), "is damaged"),
        ("manifest.json", with_manifest(format=2, novelty=1), "has format 2"),
        ("manifest.json", with_manifest(kind="poems"), "is damaged at kind"),
        ("manifest.json", with_manifest(temperature=0), "is damaged at temperature"),
        ("manifest.json", with_manifest(labels=[1, 2]), "is damaged"),
        ("manifest.json", with_manifest(labels=[1, 1, 5]), "is damaged"),
    ],
)
def test_a_damaged_model_gives_one_line_that_names_the_file(cli, folder, name, damage, cause):
    damage(folder / name)
    finished = cli("evaluate", "-", "--model", folder)
    assert (finished.status, finished.err.count("\n")) == (2, 1)
    assert f"{folder / name} {cause}" in finished.err


def test_two_models_of_one_kind_are_refused(folder, tiny_models):
    with pytest.raises(ModelError, match="both rating models"):
        plaudit.load(folder, tiny_models["rating"])


def test_a_folder_replaces_the_bundled_model_of_its_kind(folder):
    models = plaudit.load(folder).describe_models()
    assert {model["kind"]: model["name"] for model in models} == {
        "rating": "my model",
        "aspects": "bundled",
        "statements": "bundled",
    }


def test_a_folder_retrained_under_a_running_program_is_never_mixed_with_the_old_one(folder, tiny_models):
    analyzer = plaudit.load(folder, tiny_models["aspects"])
    before = analyzer.analyze(["The lid is awful."], ["rating"])
    with_manifest(temperature=2)(folder / "manifest.json")
    assert analyzer.analyze(["The lid is awful."], ["rating"]) == before
    with pytest.raises(ModelError, match="Load the model again"):
        analyzer.analyze(["The lid is awful."], ["title"])


def test_a_failed_write_leaves_the_old_folder_whole(folder):
    names = sorted(folder.parent.rglob("*"))
    with pytest.raises(OSError, match="full"), replacing(folder) as draft:
        draft.mkdir()
        raise OSError("The disk is full")
    assert sorted(folder.parent.rglob("*")) == names


def test_the_bundled_models_stay_under_60_mb():
    assert 0 < sum(path.stat().st_size for path in BUNDLED.rglob("*.*")) < 60e6


def test_a_statements_folder_of_format_1_marks_and_embeds_as_it_always_did(tiny_models):
    analyzer = plaudit.load(tiny_models["rating"].with_name("model-1-statements"))
    (result,) = analyzer.analyze(
        ["The zip is great, and the lid caught fire, and please add a handle."], ["statements"]
    )
    marked = [(statement.kind, statement.text) for statement in result.statements]
    assert marked == [("safety", "the lid caught fire"), ("request", "please add a handle")]
    vector = [0.059, -0.495, 0.205, 0.008, -0.298, 0.456, 0.485, -0.421]
    assert analyzer.encoder.embed(["the lid broke"])[0] == pytest.approx(vector, abs=0.02)
    assert analyzer.encoder.names == ["lid breaks"]

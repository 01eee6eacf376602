"""What must hold whatever the multilingual model's weights."""

import json
import shutil

import numpy as np
import pytest
import torch
from starlette.testclient import TestClient

import plaudit
from plaudit.runtime.folder import BUNDLED
from plaudit.server.access import Access
from plaudit.server.app import create_app
from plaudit.server.limits import Limits

SPANISH, ENGLISH = "La batería es muy mala.", "The battery is weak."
OTHERS = [
    SPANISH,
    "<b>La calidad</b> es MUY MALA &amp; no funciona \ud83d <s> nada.<br>No funciona 😡",
    "电池没电，客服很差。电池很好。",
    "แบตหมดเร็ว แบตหมด",
    "배터리 배터리",
    "La batería es muy mala y no funciona. " * 40,
]


@pytest.fixture
def export(tmp_path):
    rows = [f"{1 + number % 5},{text} {number}" for number, text in enumerate([SPANISH] * 4 + [ENGLISH] * 3)]
    (tmp_path / "in.csv").write_text("\n".join(["stars,text", *rows]), "utf-8")
    return tmp_path / "in.csv"


def test_other_languages_get_all_but_a_title_with_offsets_that_fit(analyzer):
    for result in analyzer.analyze(OTHERS):
        assert (result.status, result.skipped, result.title) == ("ok", {"title": "english_only"}, None)
        assert sum(result.rating.probabilities.values()) == pytest.approx(1, abs=1e-4)
        opinions = [span for aspect in result.aspects for span in (aspect.term, aspect.phrase) if span]
        assert result.highlights and opinions and result.statements
        for span in [*result.highlights, *opinions, *result.statements]:
            assert span.text == result.text[span.start : span.end] == span.text.strip() != ""


def test_a_long_review_is_read_to_its_end(analyzer):
    (result,) = analyzer.analyze(OTHERS[-1:], ["statements"])
    assert result.statements[-1].end > 0.95 * len(result.text)


def test_english_stays_on_the_english_models(analyzer):
    english = analyzer.english_only()
    assert analyzer.analyze([SPANISH, ENGLISH])[1] == english.analyze([ENGLISH])[0]
    assert english.analyze([SPANISH])[0].status == "unreadable"
    vectors, alone = (one.encoder.embed(["calidad", "quality"]) for one in (analyzer, english))
    assert (vectors[1] == alone[1]).all() and vectors[0] @ alone[0] < 0.9
    assert np.linalg.norm(vectors, axis=1) == pytest.approx([1, 1])


def test_what_is_no_language_is_still_unreadable(analyzer):
    results = analyzer.analyze(["12345", "zxqv zqxw", "Батарея быстро садится", ""])  # it has no Cyrillic
    assert [result.status for result in results] == ["unreadable"] * 3 + ["empty"]


def test_a_result_depends_on_neither_its_neighbours_nor_the_other_tasks(analyzer):
    together = analyzer.analyze([*OTHERS, "La calidad es muy mala."])
    assert together[:-1] == [analyzer.analyze([text])[0] for text in OTHERS]
    assert analyzer.analyze([SPANISH], ["rating"]) == [plaudit.Result(SPANISH, rating=together[0].rating)]


def test_given_terms_are_judged(analyzer):
    results = analyzer.analyze([SPANISH, OTHERS[2]], ["aspects"], [["batería", (0, 2)], ["电池"]])
    found = [[(aspect.term.text, aspect.term.start) for aspect in result.aspects] for result in results]
    assert found == [[("batería", 3), ("La", 0)], [("电池", 0), ("电池", 10)]]


def test_the_graphs_give_what_the_networks_do(analyzer, made):
    ids = torch.tensor([[0, 4, 5, 6, 20, 21, 2]])
    places, owners = torch.arange(7)[None], torch.zeros_like(ids)
    for name, top in made.tops.items():
        (outputs,) = analyzer.multilingual_network.run(name, [tuple(ids[0].tolist())])
        np.testing.assert_allclose(outputs, top(made.trunk(ids, places, owners), owners)[0].detach(), atol=0.06)


def test_five_stars_do_not_stand_in_for_a_users_other_labels(tiny, tmp_path):
    own = shutil.copytree(BUNDLED / "rating", tmp_path / "own")
    manifest = json.loads((own / "manifest.json").read_bytes())
    (own / "manifest.json").write_text(json.dumps(manifest | {"labels": list("abcde")}))
    (result,) = plaudit.load(own, multilingual=True).analyze([OTHERS[2]], ["rating", "statements"])
    assert (result.rating, result.skipped) == (None, {"rating": "unreadable"})
    assert result.statements


def test_evaluate_takes_the_flag(cli, tiny, export):
    runs = [cli("evaluate", export, "--kind", "rating", "--json", *flag) for flag in ([], ["--multilingual"])]
    assert [sum(row[-1] for row in json.loads(run.out)["confusion"]) for run in runs] == [4, 0]


def test_a_job_takes_the_flag_and_is_not_resumed_without_it(cli, tiny, export, tmp_path):
    command = ["analyze", export, "--tasks", "rating", "--threads", 1, "-o", f"{tmp_path}/job/"]
    assert "7 ok" in cli(*command, "--encoder-folder", tiny.encoder).err
    refused = cli(*command)
    assert (refused.status, "choice of --multilingual" in refused.err) == (2, True)


def test_a_report_reads_again_what_was_saved_as_unreadable(cli, tiny, export, tmp_path):
    assert "Add --multilingual" in cli("analyze", export, "-o", saved := tmp_path / "saved.jsonl").err
    compare = ["--compare", "language=es,en"]
    assert cli("report", saved, "--json", tmp_path / "out.json", "--multilingual", *compare).status == 0
    findings = json.loads((tmp_path / "out.json").read_bytes())
    assert findings["languages"] == {"analyzed": {"es": 4, "en": 3}, "unreadable": {}}
    assert findings["comparison"]["reviews"] == [4, 3]


def test_a_report_of_saved_results_says_that_grouping_needs_the_flag(cli, tiny, export, tmp_path):
    cli("analyze", export, "-o", saved := tmp_path / "saved.jsonl", "--multilingual")
    assert "Add --multilingual to group" in cli("report", saved, "--json", tmp_path / "out.json").err


def test_a_caller_of_the_service_may_turn_languages_off_but_not_on(analyzer):
    def ask(served, **choice):
        with TestClient(create_app(served, Access(hosts=None), Limits())) as client:
            return client.post("/v1/analyze", json={"texts": [SPANISH], "tasks": ["rating"], **choice}).json()

    usual, off = ask(analyzer), ask(analyzer, multilingual=False)
    assert (usual["results"][0]["status"], usual["models"][-1]["kind"]) == ("ok", "multilingual")
    assert (off["results"][0]["status"], len(off["models"])) == ("unreadable", 3)
    assert "--multilingual" in ask(analyzer.english_only(), multilingual=True)["detail"]

"""What the `standard` preset adds: thinned rows, warm starts, controls, and a test column that chooses nothing."""

import json
import shutil
from collections import Counter
from dataclasses import replace

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import torch

from plaudit.errors import DataError
from plaudit.papers.lac_pos.data import load_targets
from plaudit.papers.lac_pos.systems import BASELINES, VARIANTS
from plaudit.papers.lgdsc import controls
from plaudit.papers.lgdsc.corpus import load_reviews, read_parts
from plaudit.papers.lgdsc.systems import DUAL_VIEW, LGDSC, UNDESCRIBED, paired
from plaudit.papers.records import CHOSEN_ON_TEST
from plaudit.papers.study import Run, Study
from plaudit.training.torch_graphs import as_tensors

FORMS = {form.name: form.but(form.name, description_words=2, strategy="tfidf-ilf") for form in controls.FORMS}


@pytest.fixture
def study(data, tmp_path):
    return Study(data=data, folder=tmp_path, preset="standard", device="cpu")


@pytest.fixture
def pooled(study):
    return study.load(load_reviews, "Pooled")


def logits(task):
    return task.network.eval().judge(**as_tensors(task.held_out[0][1]))


def test_common_labels_are_thinned_in_training_alone(data, reviews, tmp_path):
    copy = shutil.copytree(data, tmp_path / "data")
    rows = pa.Table.from_pylist([row for row in reviews for _ in range({4: 4, 5: 9}.get(row["rating"], 1))])
    for name in ("train-0", "test"):
        pq.write_table(rows, copy / f"{name}.parquet")
    parts = read_parts(Study(data=copy, preset="standard"), "Pooled")
    assert Counter(review.label for review in parts["Train"].examples) == {1: 8, 2: 8, 3: 8, 4: 16, 5: 24}
    assert parts["Train"].dropped == {"thinned from a common label": 64}
    assert len(parts["Test"].examples) == 128


def test_a_warm_start_lends_its_reader_and_decoder_and_neither_view(study, pooled):
    system = paired(LGDSC, "standard")
    study.complete([Run(system, pooled, 1)])
    assert study.record(Run(UNDESCRIBED, pooled, 1))
    lent = study.weights(Run(UNDESCRIBED, pooled, 1))
    own = pooled.prepare(system, 1, lent).network.state_dict()
    same = {name for name in own.keys() & lent.keys() - {"descriptions"} if torch.equal(own[name], lent[name])}
    assert same == {name for name in own if name.startswith(("reader.", "decoder."))}
    assert study.path(Run(system, pooled, 1)) != study.path(Run(replace(system, start=None), pooled, 1))


def test_a_variant_that_does_not_fit_the_warm_start_is_refused(study, pooled):
    with pytest.raises(DataError, match=r"Narrow changes reader\.encoder.*lgdsc-table-2"):
        study.complete([Run(paired(LGDSC.but("Narrow", width=8), "standard"), pooled, 0)])


def test_the_forms_differ_in_their_label_vectors_and_in_no_weight_that_they_share(pooled):
    base = pooled.prepare(FORMS["Distinctive"], 0).network
    for name in ("Random words", "Shuffled among labels", "Free queries"):
        network = pooled.prepare(FORMS[name], 0).network
        assert (network.label_vectors() != base.label_vectors()).any(dim=1).all()
        assert all(torch.equal(network.get_parameter(key), weight) for key, weight in base.named_parameters())
    shuffled = pooled.prepare(FORMS["Shuffled among labels"], 0).network
    assert sorted(shuffled.descriptions.tolist()) == sorted(base.descriptions.tolist())


@pytest.mark.parametrize(("name", "is_blind"), [("Distinctive", True), ("Matched", False)])
@torch.no_grad()
def test_lgdsc_cannot_tell_whose_description_is_whose(pooled, name, is_blind):
    task = pooled.prepare(FORMS[name], 0)
    before, heads = logits(task), task.network.source_view.attention.channels[1].score[2].weight
    task.network.descriptions = task.network.descriptions.roll(1, dims=0)
    heads.copy_(heads.roll(1, dims=0))  # these start at random, so no order of them is special
    assert torch.allclose(logits(task), before, atol=1e-6) == is_blind


def test_learned_descriptions_start_as_the_strategys_and_are_the_words_that_the_network_uses(study, pooled):
    first = pooled.prepare(FORMS["Distinctive"], 0).descriptions()
    task = pooled.prepare(learned := FORMS["Learned words"].but("Learned", epochs=20, learning_rate=0.1), 0)
    assert list(map(set, task.descriptions().values())) == list(map(set, first.values()))
    task.network.scores.detach().normal_()
    torch.testing.assert_close(
        task.network.label_vectors(), task.network.reader.words(task.network.described()).mean(1)
    )

    study.complete([run := Run(learned, pooled, 0)])
    last = study.record(run).descriptions
    assert list(map(set, last.values())) != list(map(set, first.values()))
    assert all(len(words) == 2 and all(map(str.isalpha, words)) for words in last.values())


def test_the_controls_run_at_each_size_that_the_data_has(reproduce, tmp_path, monkeypatch):
    monkeypatch.setattr(controls, "_LENGTHS", {10: {"epochs": 1}, 5_000: {}})
    finished = reproduce("lgdsc-descriptions", "--seeds", 1, "-o", tmp_path)
    found = json.loads((tmp_path / "lgdsc-descriptions.json").read_text())
    assert {rows: list(part["systems"]) for rows, part in found["rows"].items()} == {"10": [*FORMS], "40": [*FORMS]}
    assert list(found["descriptions"]) == ["Distinctive", "Learned words"]
    assert "10 rows of Pooled; Δ is against Distinctive." in finished.out


def test_a_count_of_rows_takes_the_same_share_of_each_label(pooled):
    examples = pooled.prepare(replace(LGDSC, rows=10), 0).examples
    assert {review.label for review in examples} == {1, 2, 3, 4, 5}
    assert len(examples) == 10


def test_every_family_gets_the_same_trials(reproduce, tmp_path):
    reproduce("lgdsc-tuning", "-o", tmp_path)
    found = json.loads((tmp_path / "lgdsc-tuning.json").read_text())["macro_f1"]
    assert list(found) == ["BiGRU-Attention", "DARLM", "Max and HSSC", "Dual-view", "LGDSC"]
    assert all(len(trials) == 3 and None not in trials for trials in found.values())


def test_a_familys_own_settings_give_way_to_those_set_for_all(data):
    def rate(**changes):
        targets = load_targets(Study(data=data, preset="standard", changes=changes), "Laptop")
        return {system.name: targets.settings_of(system).learning_rate for system in BASELINES}

    assert rate()["MemNet"] < rate()["IAN"]
    assert set(rate(learning_rate=0.1).values()) == {0.1}
    assert load_reviews(Study(data=data, preset="toy"), "Pooled").settings_of(DUAL_VIEW).source_weight == 0.1


def test_the_test_labels_choose_only_their_own_column(data, tmp_path):
    def record(folder):
        study = Study(data=folder, folder=tmp_path / "runs", preset="standard", changes={"epochs": 8}, device="cpu")
        study.complete([run := Run(VARIANTS["G-AD"], study.load(load_targets, "MAMS"), 0)])
        return study.record(run)

    test = shutil.copytree(data, tmp_path / "data") / "mams-test.jsonl"
    test.write_text(test.read_text().replace("positive", "neutral"))
    true, false = record(data), record(test.parent)
    assert true.predictions["test"].truth != false.predictions["test"].truth
    assert (true.predictions["test"].answers, true.training) == (false.predictions["test"].answers, false.training)
    assert false.scores[CHOSEN_ON_TEST]["accuracy"] >= false.scores["test"]["accuracy"]


def test_the_column_that_the_test_set_chose_says_so(reproduce, tmp_path):
    command = ("lac-pos-table-2", "--seeds", 1, "--set", "epochs=1", "--runs", tmp_path)
    assert reproduce(*command, "--preset", "standard").out.count("| Accuracy, if chosen on the test set |") == 2

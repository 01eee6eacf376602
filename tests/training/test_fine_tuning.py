import shutil
from pathlib import Path

import numpy as np
import pytest
import torch

import plaudit
from plaudit.evaluation.paired import Figure, share_no_worse
from plaudit.runtime import analyzer
from plaudit.runtime.folder import open_folder
from plaudit.training import api, contest
from plaudit.training.calibration import rebalance

OPPOSITE = {1: 5, 3: 3, 5: 1, "negative": "positive", "neutral": "negative", "positive": "neutral"}
OPPOSITE |= {"problem": "request", "safety": "problem", "request": "safety"}


def rows_of(made_up, kind, count, seed, contrary):
    rows = {"rating": made_up.rated, "aspects": made_up.marked, "statements": made_up.reported}[kind](count, seed=seed)
    key = {"rating": "rating", "aspects": "sentiment", "statements": "kind"}[kind]
    for mark in (mark for row in rows for mark in ([row] if kind == "rating" else row[kind])):
        mark[key] = OPPOSITE[mark[key]] if contrary else mark[key]
    return rows


@pytest.fixture
def tune(made_up, tiny_models):
    """Fine-tune a tiny model in its own folder, on labels that contradict what it knows."""

    def run(kind, valid_is_contrary, valid_rows=18, **choices):
        start = shutil.copytree(tiny_models["rating"].with_name(f"model-1-{kind}"), Path("model"))
        file = made_up.write("own.jsonl", rows_of(made_up, kind, 64, 0, contrary=True))
        valid = made_up.write("valid.jsonl", rows_of(made_up, kind, valid_rows, 1, valid_is_contrary))
        # Harm gets one round, so that no early checkpoint can save the run. Help gets enough to be beyond chance.
        settings = {"epochs": 3 if valid_is_contrary else 1, "batch_size": 2, "learning_rate": 0.04}
        before, lines = open_folder(start), []
        train = getattr(plaudit, f"train_{kind}")
        trained = train(file, start, valid=valid, init=start, settings=settings, log=lines.append, **choices)
        return trained, before, open_folder(start), "\n".join(lines)

    return run


@pytest.mark.parametrize("kind", ["rating", "aspects", "statements"])
def test_training_that_harms_leaves_the_starting_model(tune, kind):
    trained, before, after, log = tune(kind, valid_is_contrary=False)
    assert (trained.kept_start, after.fingerprint) == (True, before.fingerprint)
    assert trained.validation.scores == trained.start.scores == plaudit.evaluate("valid.jsonl", "model").scores
    assert log.index("The starting model scores") < log.index("Step ") < log.index("Starting  Trained")
    assert "--keep-trained" in trained.warnings[0]
    assert "Kept the starting model." in Path("model/README.md").read_text("utf-8")
    assert sorted(entry.name for entry in Path().iterdir()) == ["model", "own.jsonl", "valid.jsonl"]


@pytest.mark.parametrize("kind", ["rating", "aspects", "statements"])
def test_training_that_helps_replaces_it(tune, kind):
    trained, before, after, log = tune(kind, valid_is_contrary=True)
    assert (trained.kept_start, "Kept the trained model." in log) == (False, True)
    assert after.fingerprint != before.fingerprint
    assert np.trace(trained.validation.confusion) > np.trace(trained.start.confusion)


def test_the_trained_model_can_be_asked_for_and_few_rows_do_not_recalibrate_it(tune):
    trained, before, after, _ = tune("rating", valid_is_contrary=False, keep_trained=True)
    assert not trained.kept_start
    assert trained.validation.scores["macro_f1"].value < trained.start.scores["macro_f1"].value
    old, new = before.manifest, after.manifest
    assert (new.temperature, new.label_offsets) == (old.temperature, old.label_offsets)


def test_a_few_hundred_rows_get_a_correction_for_their_own_rare_label(made_up, tiny_models):
    rows = made_up.rated(600, seed=0)
    skewed = [row for row in rows if row["rating"] != 3] + [row for row in rows if row["rating"] == 3][:10]
    file, valid = made_up.write("own.jsonl", skewed), made_up.write("valid.jsonl", made_up.rated(9, seed=1))
    choices = {"init": tiny_models["rating"], "keep_trained": True, "settings": {"epochs": 0.1}}
    plaudit.train_rating(file, "model", valid=valid, **choices)
    assert "matched to the training rows' shares" in Path("model/README.md").read_text("utf-8")
    assert open_folder(Path("model")).manifest.label_offsets != open_folder(choices["init"]).manifest.label_offsets


def test_rebalancing_undoes_whatever_prior_the_network_has_and_lifts_the_rare_label():
    truth = np.repeat([0, 1, 2], [99, 9, 199])
    logits = np.eye(3)[truth] + np.random.default_rng(0).normal(size=(len(truth), 3))
    tilt = np.array([3.0, -2.0, 0.0])
    plain, tilted = (np.array(rebalance(logits + prior, truth, 1).label_offsets) for prior in (0, tilt))
    assert np.ptp(tilted + tilt - plain) < 1e-3
    blind = rebalance(np.zeros_like(logits), truth, 2)
    assert blind.temperature == 2
    assert blind.label_offsets == pytest.approx(0.3 * np.log([10, 1, 20]), abs=1e-3)


def test_rebalancing_does_not_lift_a_label_that_no_row_has():
    offsets = rebalance(np.zeros((200, 3)), np.repeat([0, 2], 100), 1).label_offsets
    assert offsets == pytest.approx(np.log([101, 1, 101]), abs=1e-3)


def test_two_validation_rows_decide_nothing(tune):
    trained, _, _, log = tune("rating", valid_is_contrary=False, valid_rows=2)
    assert (trained.kept_start, "too few to tell" in log) == (False, True)


@pytest.mark.parametrize(("mended", "broken", "wins"), [(0, 0, True), (1, 0, True), (4, 3, False), (9, 1, True)])
def test_a_lead_that_chance_could_give_is_no_win(mended, broken, wins):
    holder, challenger = np.ones((2, 40))
    holder[:mended] = challenger[mended : mended + broken] = 0
    figures = (Figure("accuracy", 40, lambda rows, right=right: right[rows].mean()) for right in (challenger, holder))
    assert (share_no_worse(*figures) >= 0.9) == wins


def test_threads_hold_for_training_and_for_scoring_and_are_given_back(train, made_up, tiny_models, monkeypatch):
    seen, fit, assemble, before = [], api.fit_aspects, analyzer.assemble, torch.get_num_threads()
    monkeypatch.setattr(api, "fit_aspects", lambda *given: seen.append(torch.get_num_threads()) or fit(*given))
    for module in (analyzer, contest):
        monkeypatch.setattr(module, "assemble", lambda p, **more: seen.append(more["threads"]) or assemble(p, **more))
        monkeypatch.setattr(module, "core_count", lambda: before + 2)
    file = made_up.write("opinions.jsonl", made_up.marked(6))
    train("aspects", file, "--init", tiny_models["aspects"], "--threads", before + 1)
    assert (seen, torch.get_num_threads()) == ([before + 1] * 4, before)
    with pytest.raises(plaudit.DataError, match="Give 1 or more"):
        plaudit.train_aspects(file, "model", threads=0)

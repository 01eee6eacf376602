import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import torch

import plaudit
from plaudit.training.averaging import MovingAverage
from plaudit.training.fitting import _Training

# Three rounds, with dropout on, and the kill in the second.
SETTINGS = {"epochs": 3, "check_every": 3, "dropout": 0.3}
KILLED_AT_STEP_4 = """
import os, signal
from plaudit.cli.app import main
from plaudit.training.fitting import _Training

def kill(self, batch, number):
    if self.global_step == 4:
        os.kill(os.getpid(), signal.SIGKILL)

_Training.on_train_batch_start = kill
main()
"""


@pytest.fixture
def reviews(made_up):
    return made_up.write("reviews.csv", made_up.rated(45))


@pytest.mark.parametrize("settings", [SETTINGS, SETTINGS | {"averaged_epochs": 2}])
def test_a_killed_run_resumes_to_the_model_of_an_unbroken_one_whatever_the_hash_seed(train, made_up, reviews, settings):
    arguments = ["train", "rating", reviews, "-o", "model", "--vectors", "word2vec"]
    killed = subprocess.run(
        [sys.executable, "-c", KILLED_AT_STEP_4, *arguments, *made_up.flags("rating", **settings)],
        env=os.environ | {"PYTHONHASHSEED": "8191"},
        capture_output=True,
    )
    assert killed.returncode == -signal.SIGKILL, killed.stderr
    assert not Path("model").exists()

    resumed = train("rating", reviews, **settings).err
    assert "Resuming" in resumed
    assert [line.split()[1] for line in resumed.splitlines() if "; validation" in line] == ["6", "9"]
    train("rating", reviews, output="unbroken", **settings)
    # The manifest holds the label descriptions, and the digest of every other file.
    assert Path("model/manifest.json").read_text() == Path("unbroken/manifest.json").read_text()
    assert not Path(".model.checkpoints").exists()


@pytest.mark.parametrize(("sent", "status"), [(signal.SIGTERM, 143), (signal.SIGINT, 130)])
def test_a_stopped_run_does_not_report_success_and_other_data_does_not_resume_it(
    cli, made_up, reviews, monkeypatch, sent, status
):
    def stop(module, batch, number):
        if module.global_step >= 4:
            signal.raise_signal(sent)

    def run(seed):
        valid = made_up.write("valid.csv", [{"text": f"A great gift, number {seed}.", "rating": 5}])
        flags = made_up.flags("rating", **SETTINGS)
        return cli("train", "rating", reviews, "--valid", valid, "-o", "model", "--vectors", "word2vec", *flags)

    monkeypatch.setattr(_Training, "on_train_batch_start", stop)
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    try:
        first, other, same = run(1), run(2), run(1)
    finally:
        signal.signal(signal.SIGINT, inherited)
    assert (first.status, "The same command goes on" in first.err) == (status, True)
    assert ("Resuming" in other.err, "Resuming" in same.err) == (False, True)


@pytest.mark.parametrize(("keeps_last", "kept"), [(False, -3), (True, -1)])
def test_training_stops_early_and_keeps_the_best_round_or_the_last(made_up, reviews, keeps_last, kept):
    contrary = made_up.write("valid.csv", [{"text": "awful useless", "rating": 5}, {"text": "great", "rating": 1}])
    settings, lines = made_up.rating_settings | {"epochs": 50, "patience": 2, "titles": False}, []
    settings["keeps_last"] = keeps_last
    plaudit.train_rating(reviews, "model", valid=contrary, vectors="word2vec", settings=settings, log=lines.append)
    rounds = [line for line in lines if "; validation" in line]
    assert [line.endswith("(best)") for line in rounds[-3:]] == [True, False, False]
    assert "Stopping early: no gain in 2 validations." in lines
    assert f"kept step {rounds[kept].split()[1]}." in Path("model/README.md").read_text()


def test_the_average_is_plain_at_first_then_moves_and_leaves_training_its_own_weights():
    network = torch.nn.Linear(1, 1, bias=False)
    average, seen = MovingAverage(network, span=2), []
    for step, weight in enumerate([2.0, 4.0, 9.0], 1):
        network.weight.detach().fill_(weight)
        average.add(step)
        with average.in_place():
            seen.append(network.weight.item())
        assert network.weight.item() == weight
    assert seen == [2, 3, 6]

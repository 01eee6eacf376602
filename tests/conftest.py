import io
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from plaudit.cli.app import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


class Finished(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(monkeypatch, capsys):
    """Run the `plaudit` command in this process."""

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "argv", ["plaudit", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        capsys.readouterr()
        with pytest.raises(SystemExit) as exit_:
            main()
        return Finished(exit_.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def tiny_models():
    """Folders of format 1, trained on made-up text. They are never regenerated: they stand for users' old models."""
    return {kind: Path(__file__).parent / "fixtures" / f"model-1-{kind}" for kind in ("rating", "aspects")}


@pytest.fixture(scope="session")
def assert_alike():
    """Two results must have the same labels, titles and spans, and numbers within 1e-4."""

    def nearly(value):
        if isinstance(value, dict):
            return {key: nearly(part) for key, part in value.items()}
        if isinstance(value, list):
            return list(map(nearly, value))
        return pytest.approx(value, abs=1e-4) if isinstance(value, float) else value

    def check(result, expected):
        assert result.to_dict() == nearly(expected.to_dict())

    return check


@pytest.fixture(params=["overfits", "has every gradient", "survives saving", "ignores a longer neighbour"])
def model_contract(request, tmp_path):
    """One of the checks that every architecture must pass.

    `build()` gives a new training task and a function from row numbers to logits. The task has three rows: row n has
    label number n, and the last is the longest.
    """
    import torch

    from plaudit.training.torch_graphs import as_tensors
    from plaudit.training.weights import load_weights, save_weights

    def check(build):
        torch.manual_seed(0)
        (task, logits), rows = build(), [0, 1, 2]
        network, batch = task.network, as_tensors(task.batch(rows))
        if request.param == "overfits":
            optimizer = torch.optim.Adam(network.parameters(), 0.03, fused=True)
            for _ in range(40):
                optimizer.zero_grad()
                task.loss(batch).backward()
                optimizer.step()
            network.eval()
            assert (logits(rows).softmax(dim=1).diagonal() > 0.6).all()
        elif request.param == "has every gradient":
            task.loss(batch).backward()
            assert [name for name, weight in network.named_parameters() if not weight.grad.abs().sum() > 0] == []
        elif request.param == "survives saving":
            other, other_logits = build()
            save_weights(network.eval(), tmp_path / "weights", compact=False)
            other.network.eval().load_state_dict(load_weights(tmp_path / "weights"))
            assert torch.equal(other_logits(rows), logits(rows))
        else:
            network.eval()
            torch.testing.assert_close(logits(rows)[0], logits([0])[0])

    return check

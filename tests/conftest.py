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

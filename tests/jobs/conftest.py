import importlib
from pathlib import Path

import pytest

import plaudit


@pytest.fixture(autouse=True)
def fake(monkeypatch, tmp_path):
    """Work in an empty folder, with a stand-in for the models that worker processes can import too."""
    monkeypatch.syspath_prepend(Path(__file__).parent)
    module = importlib.import_module("fake_analyzer")
    monkeypatch.setitem(vars(plaudit), "load", module.load)
    monkeypatch.chdir(tmp_path)
    return module

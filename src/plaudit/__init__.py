"""Plaudit reads customer reviews and says what people think and why."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from plaudit.errors import DataError, ModelError, PlauditError, needs_extra
from plaudit.results import Result
from plaudit.runtime.notebook import result_html as _result_html

if TYPE_CHECKING:
    from plaudit.evaluation.api import evaluate
    from plaudit.report import make_report
    from plaudit.runtime.analyzer import Analyzer, load
    from plaudit.tables.output.arrow import to_arrow
    from plaudit.tables.rows import ReadOptions
    from plaudit.text.describe import describe_labels
    from plaudit.training.api import train_aspects as train_aspects
    from plaudit.training.api import train_rating as train_rating
    from plaudit.training.api import train_statements as train_statements

# ONNX Runtime reports to its makers unless this is set before it is imported. Every command and worker starts here.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

# How a notebook shows a result. It is set here so that the result types import nothing of ours.
Result._repr_html_ = _result_html  # type: ignore[attr-defined]

# The training functions are public too, but `import *` must work without PyTorch.
__all__ = [
    "Analyzer",
    "DataError",
    "ModelError",
    "PlauditError",
    "ReadOptions",
    "Result",
    "describe_labels",
    "evaluate",
    "load",
    "make_report",
    "to_arrow",
]

# Imported on first use, so that a program pays only for the libraries that it needs.
_HOMES = {
    "Analyzer": "runtime.analyzer",
    "ReadOptions": "tables.rows",
    "describe_labels": "text.describe",
    "evaluate": "evaluation.api",
    "load": "runtime.analyzer",
    "make_report": "report",
    "to_arrow": "tables.output.arrow",
}


def __getattr__(name: str) -> Any:
    if name in ("train_rating", "train_aspects", "train_statements"):
        with needs_extra("train"):
            return getattr(import_module("plaudit.training.api"), name)
    if name not in _HOMES:
        raise AttributeError(f"module 'plaudit' has no attribute {name!r}")
    return getattr(import_module(f"plaudit.{_HOMES[name]}"), name)

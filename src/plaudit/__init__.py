"""Plaudit reads customer reviews and says what people think and why."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from plaudit.errors import DataError, ModelError, PlauditError
from plaudit.results import Result

if TYPE_CHECKING:
    from plaudit.describe import describe_labels
    from plaudit.runtime.analyzer import Analyzer, load

__all__ = ["Analyzer", "DataError", "ModelError", "PlauditError", "Result", "describe_labels", "load"]

# Imported on first use, so that a command pays only for the libraries that it needs.
_HOMES = {"Analyzer": "runtime.analyzer", "load": "runtime.analyzer", "describe_labels": "describe"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'plaudit' has no attribute {name!r}")
    return getattr(import_module(f"plaudit.{_HOMES[name]}"), name)

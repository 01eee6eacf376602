"""What the two papers' data sets have in common, and how their files are found."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from torch import nn

from plaudit.errors import DataError
from plaudit.papers.records import Predictions
from plaudit.papers.system import System
from plaudit.training.job import Job


class Trained(NamedTuple):
    network: nn.Module | None
    summary: str
    predictions: dict[str, Predictions]


@dataclass
class Dataset(ABC):
    """Training, validation and test rows, with the settings that every system starts from on them."""

    name: str
    settings: Any
    data_hash: str

    @abstractmethod
    def train(self, system: System, settings: Any, job: Job) -> Trained:
        """Fit on the training rows, choose on the validation rows, and only then answer the tests."""

    @property
    @abstractmethod
    def mapped(self) -> Sequence[System]:
        """The systems that heat maps show. Only their first seed's weights are kept."""

    def check(self, system: System) -> None:  # noqa: B027
        """Raise a `PlauditError` if the system needs something that is not installed."""

    def title_scores(self, titles: Sequence[str]) -> dict[str, float]:
        return {}

    def describe(self) -> dict[str, Any]:
        return {"data_hash": self.data_hash, "settings": self.settings.model_dump()}


def find_files(folder: Path | None, pattern: str, what: str) -> list[Path]:
    """Files at any depth, so that `--data` may name their own folder or one above it."""
    if folder is None:
        raise DataError(f"This needs {what} ({pattern}). Name a folder that holds it with --data.")
    if not (found := sorted(folder.rglob(pattern))):
        raise DataError(f"There is no {pattern} under {folder}. Put {what} there, or name another folder with --data.")
    return found


def find_file(folder: Path | None, pattern: str, what: str) -> Path:
    first, *others = find_files(folder, pattern, what)
    if others:
        raise DataError(f"Both {first} and {others[0]} could be {what}. Keep one of them under --data.")
    return first

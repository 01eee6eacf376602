"""What the two papers' data sets have in common, and how their files are found."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from operator import eq
from pathlib import Path
from typing import Any, NamedTuple

from torch import Tensor, nn

from plaudit.errors import DataError
from plaudit.papers.records import Predictions
from plaudit.papers.system import System
from plaudit.settings import changed
from plaudit.training.job import Job
from plaudit.training.vectors import read_vectors

read_glove = lru_cache(maxsize=1)(read_vectors)


class Trained(NamedTuple):
    network: nn.Module | None
    summary: str
    predictions: dict[str, Predictions]
    descriptions: dict[str, list[str]] | None = None


@dataclass
class Dataset(ABC):
    """Training, validation and test rows, with the settings that every system starts from on them."""

    name: str
    settings: Any
    data_hash: str
    families: Mapping[str, Mapping[str, Any]] = field(default_factory=dict, kw_only=True)  # each one's changes

    def settings_of(self, system: System) -> Any:
        return changed(self.settings, {**self.families.get(system.family, {}), **system.settings})

    @abstractmethod
    def train(self, system: System, job: Job, lent: Mapping[str, Tensor]) -> Trained:
        """Fit on the training rows, choose on the validation rows, and only then answer the tests.

        `lent` holds the weights of the system's start, if it has one.
        """

    @property
    @abstractmethod
    def mapped(self) -> Sequence[System]:
        """The systems that heat maps show."""

    def keeps_weights(self, system: System, seed: int) -> bool:
        return seed == 0 and any(self.is_same(system, other) for other in self.mapped)

    def is_same(self, one: System, other: System) -> bool:
        """Whether they are alike but for the name."""
        plain = (
            replace(system, name="", family="", settings=dict(self.settings_of(system))) for system in (one, other)
        )
        return eq(*plain)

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


def find_glove(folder: Path | None) -> Path:
    return find_file(folder, "glove*.[bt][ix][nt]", "the GloVe vectors, as .bin or .txt")

"""Runs, made once and kept: a table resumes where it stopped, and tables share what they have in common."""

import shutil
import time
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from torch import Tensor

from plaudit.errors import DataError, PlauditError
from plaudit.papers.dataset import Dataset
from plaudit.papers.records import Record, digest
from plaudit.papers.system import System
from plaudit.support.atomic import replacing
from plaudit.training.job import Job
from plaudit.training.weights import load_weights, save_weights

PRESET_NAMES = ("standard", "reduced", "paper", "toy")
# A run's file is named by its settings. Every new setting goes here, or kept runs would no longer be found.
_NAMED_ONLY_WHEN_ON = (
    "frozen_layers",
    "adversarial_step",
    "grounded_titles",
    "respells",
    "keeps_vocabulary",
    "ordinal_weight",
    "averaged_epochs",
    "keeps_last",
    "bilinear_attention",
)

# Takes a total and a description, and yields a function to call with each amount done.
Progress = Callable[[int, str], AbstractContextManager[Callable[[int], None]]]


class Run(NamedTuple):
    system: System
    dataset: Dataset
    seed: int

    @property
    def settings(self) -> Any:
        return self.dataset.settings_of(self.system)

    @property
    def start(self) -> "Run | None":
        return self._replace(system=self.system.start) if self.system.start else None

    def __str__(self) -> str:
        return f"{self.system.name} on {self.dataset.name}, seed {self.seed}"


@dataclass(kw_only=True)
class Study:
    """Where the data is, where runs are kept, and how they are made."""

    data: Path | None = None
    folder: Path = Path("runs/papers")
    preset: str = "reduced"
    changes: dict[str, Any] = field(default_factory=dict)  # to the preset, for every system
    device: str = "auto"
    trains: bool = True
    log: Callable[[str], None] = lambda message: None
    mirror: str | None = None  # where to download the LGDSC paper's files from
    progress: Progress = lambda total, description: nullcontext(lambda amount: None)
    _datasets: dict[str, Any] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        if self.preset not in PRESET_NAMES:
            raise DataError(f"There is no preset {self.preset!r}. Choose one of: {', '.join(PRESET_NAMES)}.")
        if self.data and not self.data.is_dir():
            raise DataError(f"There is no folder {self.data}. Give --data the folder that holds the corpora.")

    def load(self, loader: Callable[["Study", str], Dataset], name: str) -> Any:
        if name not in self._datasets:
            self._datasets[name] = loader(self, name)
        return self._datasets[name]

    def unless_set(self, families: dict[str, dict[str, Any]]) -> dict[str, dict[str, Any]]:
        """Each family's own settings, less those that are changed for every system."""
        return {
            family: {name: value for name, value in own.items() if name not in self.changes}
            for family, own in families.items()
        }

    def path(self, run: Run, suffix: str = ".json") -> Path:
        system = run.system
        settings = {name: value for name, value in run.settings if value or name not in _NAMED_ONLY_WHEN_ON}
        extras = filter(None, [system.rows, run.start and self.path(run.start).name])
        key = digest([settings, run.dataset.data_hash, system.share, system.revision, *extras])
        return self.folder / run.dataset.name / f"{system.network.__name__}-{key}-seed{run.seed}{suffix}"

    def record(self, run: Run) -> Record | None:
        return Record.read(path) if (path := self.path(run)).exists() else None

    def records(self, system: System, dataset: Dataset, seeds: int) -> dict[int, Record]:
        """The finished runs, by seed."""
        return {seed: record for seed in range(seeds) if (record := self.record(Run(system, dataset, seed)))}

    def complete(self, runs: Iterable[Run]) -> None:
        """Make the runs that are not on disk. A system that lacks an optional package is named and left out."""
        missing = [run for path, run in {self.path(run): run for run in runs}.items() if not path.exists()]
        for number, run in enumerate(missing if self.trains else [], 1):
            try:
                run.dataset.check(run.system)
            except PlauditError as error:
                self.log(f"Left out: {run}. {error}")
                continue
            if not self.path(run).exists():  # another process may have made it since
                self.log(f"Run {number} of {len(missing)}: {run}.")
                self.make(run)

    def weights(self, run: Run) -> dict[str, Tensor]:
        if not (path := self.path(run, ".safetensors")).exists():
            if not self.trains:
                raise DataError(f"This needs the weights of {run}. Leave out --no-train to make them.")
            self.log(f"Training {run}." + " Its record is replaced, to match its weights." * self.path(run).exists())
            self.make(run, keeps_weights=True)
        return load_weights(path)

    def make(self, run: Run, keeps_weights: bool = False) -> None:
        lent = self.weights(run.start) if run.start else {}
        # Only the paper's sizes run long enough to be worth resuming midway.
        is_long = self.preset == "paper"
        checkpoints = self.path(run, ".checkpoints") if is_long else None
        job = Job(seed=run.seed, device=self.device, checkpoints=checkpoints, log=self.log if is_long else Job.log)
        began = time.process_time()
        trained = run.dataset.train(run.system, job, lent)
        if trained.network and (keeps_weights or run.dataset.keeps_weights(run.system, run.seed)):
            with replacing(self.path(run, ".safetensors")) as draft:
                save_weights(trained.network, draft, compact=True)
        Record(
            network=run.system.network.__name__,
            dataset=run.dataset.name,
            data_hash=run.dataset.data_hash,
            settings=run.settings.model_dump(),
            share=run.system.share,
            rows=run.system.rows,
            start=self.path(run.start).name if run.start else None,
            seed=run.seed,
            training=trained.summary,
            predictions=trained.predictions,
            scores={test: predictions.scores() for test, predictions in trained.predictions.items()},
            descriptions=trained.descriptions,
            cpu_seconds=round(time.process_time() - began),
        ).save(self.path(run))
        if checkpoints and checkpoints.exists():
            shutil.rmtree(checkpoints)

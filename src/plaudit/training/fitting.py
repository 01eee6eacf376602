"""The training loop, on Lightning: optimiser, early stopping, progress and resuming."""

import hashlib
import logging
import os
import re
import signal
import sys
import time
import warnings
from collections.abc import Sequence
from contextlib import nullcontext
from datetime import timedelta
from typing import Any, Protocol

import lightning
import numpy as np
import torch
from lightning.pytorch.plugins.environments import LightningEnvironment
from torch import Tensor, nn
from torch.utils.data import DataLoader

from plaudit.errors import DataError
from plaudit.settings import Settings
from plaudit.training.averaging import MovingAverage
from plaudit.training.checkpoints import Checkpoints
from plaudit.training.job import Job
from plaudit.training.schedule import Schedule
from plaudit.training.start import WORD_TABLE
from plaudit.training.torch_graphs import as_tensors

_WARM_UP_SHARE = 0.05
_SECONDS_BETWEEN_REPORTS = 30
_LARGEST_WEIGHT = torch.finfo(torch.float16).max


class Task(Protocol):
    """What is particular to one kind of network."""

    @property
    def network(self) -> nn.Module: ...

    @property
    def examples(self) -> Sequence[Any]: ...

    @property
    def validation(self) -> Sequence[Any]: ...

    @property
    def lengths(self) -> Sequence[int]: ...

    def batch(self, rows: Sequence[int]) -> dict[str, Any]:
        """Arrays, or dicts of arrays, for these training rows."""

    def loss(self, batch: dict[str, Any]) -> Tensor: ...

    def validate(self) -> tuple[float, str]:
        """A score to maximise, and a few words about it."""


def fit(task: Task, settings: Settings, job: Job) -> str:
    """Train, and leave the network with the best or the last validation's weights. Returns a line about the run."""
    on_gpu = uses_gpu(job.device)
    schedule = Schedule(task.lengths, settings, job.seed)
    module = _Training(task, settings, schedule, job, _loader_workers(on_gpu, job.threads))
    checkpoints = Checkpoints(job.checkpoints / f"{_run_digest(task, settings, job)}.ckpt") if job.checkpoints else None
    resume_from = checkpoints.path if checkpoints and checkpoints.path.exists() else None
    if resume_from:
        job.log(f"Resuming from {resume_from}.")
    if on_gpu:
        torch.set_float32_matmul_precision("high")
        # cuDNN's attention plans anew for each shape, and every batch here has its own.
        torch.backends.cuda.enable_cudnn_sdp(False)
    logging.getLogger("lightning.pytorch").setLevel(logging.ERROR)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="lightning")
        trainer = lightning.Trainer(
            accelerator="cuda" if on_gpu else "cpu",
            devices=1,
            # Left to guess, Lightning takes a SLURM or MPI job for a cluster, and resumes any hpc_ckpt file it finds.
            plugins=[LightningEnvironment()],
            default_root_dir=os.devnull,
            max_epochs=schedule.rounds,
            gradient_clip_val=settings.gradient_norm,
            reload_dataloaders_every_n_epochs=1,
            callbacks=[checkpoints] if checkpoints else [],
            logger=False,
            enable_checkpointing=bool(checkpoints),
            enable_progress_bar=False,
            enable_model_summary=False,
        )
        try:
            trainer.fit(module, ckpt_path=resume_from, weights_only=True)
        except SystemExit:
            # Lightning ends the process on either signal, and after SIGTERM with the status of success.
            job.log("Stopped. The same command goes on from the last validation.")
            raise (SystemExit(128 + signal.SIGTERM) if trainer.received_sigterm else KeyboardInterrupt) from None
    task.network.load_state_dict(module.best["weights"])
    task.network.to("cuda" if on_gpu else "cpu").eval()
    return (
        f"Trained for {trainer.global_step:,} steps ({trainer.global_step / schedule.steps_an_epoch:.1f} epochs) "
        f"on a {'GPU' if on_gpu else 'CPU'} with seed {job.seed}; kept step {module.best['step']:,}."
    )


def uses_gpu(device: str) -> bool:
    if device not in ("auto", "cpu", "cuda"):
        raise DataError(f"There is no device {device!r}. Choose auto, cpu or cuda.")
    if device == "cuda" and not torch.cuda.is_available():
        raise DataError("PyTorch finds no CUDA GPU here. Install a CUDA build of it, or pass --device cpu.")
    return device != "cpu" and torch.cuda.is_available()


def _loader_workers(on_gpu: bool, threads: int | None) -> int:
    return min((threads or os.cpu_count() or 1) // 2, 6) if on_gpu and sys.platform == "linux" else 0


def learning_rate_of(weight_name: str, settings: Settings) -> float:
    if ".transformer." not in weight_name:
        return settings.learning_rate * (settings.word_rate if weight_name == WORD_TABLE else 1)
    # An encoder's embeddings stay: they can be most of its weights, and a run sees few of their rows.
    layer = re.search(r"\.layers?\.(\d+)\.", weight_name)
    is_frozen = int(layer[1]) < settings.frozen_layers if layer else "embeddings." in weight_name
    return 0 if is_frozen else settings.encoder_rate


def _run_digest(task: Task, settings: Settings, job: Job) -> str:
    """A checkpoint is resumed only by the same data, settings, seed and starting weights."""
    digest = hashlib.sha256(f"{settings!r} {job.seed}".encode())
    for example in [*task.examples, *task.validation]:
        digest.update(ascii(example).encode())
    for weight in task.network.state_dict().values():
        digest.update(np.ascontiguousarray(weight.numpy()).data)
    return digest.hexdigest()[:16]


class _Training(lightning.LightningModule):
    """One of Lightning's epochs is one round of the schedule."""

    def __init__(self, task: Task, settings: Settings, schedule: Schedule, job: Job, workers: int) -> None:
        super().__init__()
        self.network = task.network
        self._task, self._settings, self._schedule, self._job, self._workers = task, settings, schedule, job, workers
        self.best: dict[str, Any] = {"score": None, "step": 0, "weights": {}, "rounds_since": 0, "halvings": 0}
        span = settings.averaged_epochs * schedule.steps_an_epoch
        self._average = MovingAverage(self.network, span) if span else None

    def configure_optimizers(self) -> torch.optim.Optimizer:
        settings = self._settings
        groups: dict[float, list[nn.Parameter]] = {}
        for name, parameter in self.network.named_parameters():
            rate = learning_rate_of(name, settings)
            parameter.requires_grad_(rate > 0)
            if rate > 0:
                groups.setdefault(rate, []).append(parameter)
        return torch.optim.AdamW(
            [{"params": parameters, "lr": rate, "full_lr": rate} for rate, parameters in groups.items()],
            weight_decay=settings.weight_decay,
            fused=True,
        )

    def train_dataloader(self) -> DataLoader[Any]:
        batches: Any = self._schedule.batches(self.current_epoch)
        return DataLoader(
            batches,
            batch_size=None,
            collate_fn=lambda rows: as_tensors(self._task.batch(rows)),
            num_workers=self._workers,
            # Any other way of starting would pickle the examples and the network, for each worker in each round.
            multiprocessing_context="fork" if self._workers else None,
            generator=torch.Generator(),  # or the loader would draw on the seed that dropout uses
        )

    def on_train_start(self) -> None:
        self._began = self._reported = time.monotonic()
        self._first_step = self.global_step

    def on_train_epoch_start(self) -> None:
        torch.manual_seed(self._job.seed * 100_003 + self.current_epoch)
        self.network.train()

    def training_step(self, batch: dict[str, Any]) -> Tensor:
        done = (self.global_step + 0.5) / self._schedule.steps
        share = {
            "linear": min(done / _WARM_UP_SHARE, (1 - done) / (1 - _WARM_UP_SHARE)),
            "halving": 0.5 ** self.best["halvings"],
            "constant": 1.0,
        }[self._settings.schedule]
        for group in self.trainer.optimizers[0].param_groups:
            group["lr"] = group["full_lr"] * share
        if time.monotonic() - self._reported > _SECONDS_BETWEEN_REPORTS:
            self._report("")
        return self._task.loss(batch)

    def on_train_batch_end(self, *_: Any) -> None:
        if self._average:
            self._average.add(self.global_step)

    def on_train_epoch_end(self) -> None:
        with self._average.in_place() if self._average else nullcontext():
            self._validate()

    def _validate(self) -> None:
        self.network.eval()
        with torch.no_grad():
            is_sound = all(weight.abs().max() < _LARGEST_WEIGHT for weight in self.network.parameters())
            score, description = self._task.validate() if is_sound else (np.nan, "")
        if not np.isfinite(score):
            raise DataError("Training diverged. Try a lower rate, such as --set learning_rate=0.0005.")
        best = self.best
        if best["score"] is None or score >= best["score"]:
            best |= {"score": float(score), "rounds_since": 0}
        else:
            best["rounds_since"] += 1
            best["halvings"] += 1
        if self._settings.keeps_last or not best["rounds_since"]:
            weights = {name: weight.detach().clone() for name, weight in self.network.state_dict().items()}
            best |= {"step": self.global_step, "weights": weights}
        self._report(f"; validation {description}{'' if best['rounds_since'] else ' (best)'}")
        if best["rounds_since"] >= self._settings.patience:
            self._job.log(f"Stopping early: no gain in {best['rounds_since']} validations.")
            self.trainer.should_stop = True

    def _report(self, more: str) -> None:
        self._reported = time.monotonic()
        pace = (self._reported - self._began) / max(self.global_step - self._first_step, 1)
        left = timedelta(seconds=round(pace * (self._schedule.steps - self.global_step)))
        self._job.log(f"Step {self.global_step:,} of {self._schedule.steps:,}, {left} left{more}")

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        checkpoint["best"] = self.best
        if self._average:
            checkpoint["average"] = self._average.means

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        self.best = checkpoint["best"]
        if self._average:
            self._average.means = checkpoint["average"]

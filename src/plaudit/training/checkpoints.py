"""Saves a run's state after each round, so that a killed run can go on."""

from pathlib import Path

import lightning

from plaudit.support.atomic import replacing


# Lightning calls a `Checkpoint` after the module has validated, and other callbacks before.
class Checkpoints(lightning.pytorch.callbacks.Checkpoint):
    def __init__(self, path: Path) -> None:
        self.path = path

    def on_train_epoch_end(self, trainer: lightning.Trainer, module: lightning.LightningModule) -> None:
        if not trainer.should_stop and trainer.current_epoch + 1 != trainer.max_epochs:
            with replacing(self.path) as draft:
                trainer.save_checkpoint(draft, weights_only=False)

"""What a finished run leaves on disk: enough to redraw every table without training."""

import hashlib
import json
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, ValidationError

from plaudit.errors import DataError
from plaudit.evaluation.labels import LABEL_METRICS
from plaudit.evaluation.metrics import confusion_matrix
from plaudit.support.atomic import replacing

CHOSEN_ON_TEST = "chosen on test"  # the answers of whichever checkpoint was best on the test rows themselves


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


class Predictions(BaseModel):
    """One test set's label numbers, row by row. Rows of one group are variants of one another."""

    truth: list[int]
    answers: list[int]
    groups: list[int] | None = None
    titles: list[str] | None = None

    def scores(self) -> dict[str, float]:
        truth, answers = np.array(self.truth), np.array(self.answers)
        confusion = confusion_matrix(truth, answers, max(self.truth + self.answers) + 1)
        scores = {name: metric(confusion) for name, metric in LABEL_METRICS.items()}
        if self.groups:
            scores["robustness"] = float((np.bincount(self.groups, truth != answers) == 0).mean())
        return scores


class Record(BaseModel):
    format: Literal[1] = 1
    network: str
    dataset: str
    data_hash: str
    settings: dict[str, Any]
    share: float
    rows: int | None = None  # where a count of training rows takes the share's place
    start: str | None = None  # the file of the run that it started from
    seed: int
    training: str
    predictions: dict[str, Predictions]  # by test set; "validation" is one of them
    scores: dict[str, dict[str, float]]
    descriptions: dict[str, list[str]] | None = None  # of the labels, as training left them
    cpu_seconds: int | None = None

    def save(self, path: Path) -> None:
        with replacing(path) as draft:
            draft.write_text(self.model_dump_json(exclude_none=True), "utf-8")

    @classmethod
    def read(cls, path: Path) -> "Record":
        try:
            return cls.model_validate_json(path.read_bytes())
        except ValidationError:
            raise DataError(f"{path} is damaged, or from a newer Plaudit. Delete it to make that run again.") from None

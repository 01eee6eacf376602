"""The model that `--init` names against the model trained from it. Only a winner takes its place."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from plaudit.evaluation.kinds import SCORERS
from plaudit.evaluation.paired import FIGURES, Figure, share_no_worse
from plaudit.evaluation.scores import Evaluation
from plaudit.results import Label
from plaudit.runtime.analyzer import Analyzer, assemble, core_count
from plaudit.runtime.folder import MANIFEST, Folder, Manifest, RatingManifest, open_folder
from plaudit.runtime.graphs import OnnxGraphs
from plaudit.training.job import Job
from plaudit.training.saving import CARD
from plaudit.training.splits import Split
from plaudit.training.start import open_parent

# The trained model was chosen on these very rows, and on a few dozen of them a worse model often scores higher.
_SURE_ENOUGH = 0.9
_FEWEST_ROWS = 5  # fewer say nothing of either model, and would throw a few corrections away at random


@dataclass(frozen=True)
class Holder:
    """The starting model, with its scores on the validation rows."""

    folder: Folder
    evaluation: Evaluation
    figure: Figure


def score_holder(kind: str, split: Split[Any], job: Job, labels: Sequence[Label] | None = None) -> Holder | None:
    """None where there is no starting model, or it cannot give the answers that are asked for."""
    if job.init is None:
        return None
    folder = open_parent(kind, job.init)
    own = folder.manifest.labels
    if folder.manifest.kind != kind:
        job.log(f"The starting model marks no {kind}, so there is no score to beat.")
        return None
    if kind == "rating" and (
        list(labels or own) != own or any(row.label not in own for row in [*split.training, *split.validation])
    ):
        job.log("The starting model has other labels, so there is no score to beat.")
        return None
    analyzer = _analyzer(folder, job)
    figure = FIGURES[kind](analyzer, split.validation)
    job.log(f"The starting model scores {100 * figure.value:.1f} on the validation rows ({figure.name}).")
    return Holder(folder, SCORERS[kind](analyzer, split.validation), figure)


def keep_better(
    holder: Holder, draft: Path, evaluation: Evaluation, validation: Sequence[Any], job: Job, keep_trained: bool
) -> bool:
    """`draft` holds the trained model. Returns whether it still does, or else a copy of the starting model."""
    trained = open_folder(draft)
    figure = FIGURES[trained.manifest.kind](_analyzer(trained, job), validation)
    if figure.rows < _FEWEST_ROWS:
        stays, reason = True, "Those rows are too few to tell which is better, so check it with `plaudit evaluate`."
    else:
        share = share_no_worse(figure, holder.figure)
        stays = keep_trained or share >= _SURE_ENOUGH
        reason = f"The trained model does at least as well in {share:.0%} of resamples, and needs {_SURE_ENOUGH:.0%}."
    verdict = (
        f"On the validation rows ({figure.rows:,}) the starting model scores {100 * holder.figure.value:.1f} and the "
        f"trained model {100 * figure.value:.1f} ({figure.name}). {reason} "
        + (f"Kept the trained model{', as asked' * keep_trained}." if stays else "Kept the starting model.")
    )
    before = {name: value for name, value, *_ in holder.evaluation.table()}
    scores = [(name, before.get(name, ""), value) for name, value, *_ in evaluation.table()]
    rows = [("Score", "Starting", "Trained"), *scores]
    job.log("\n".join(["", *(f"{name:<28}{old:>9}{new:>9}" for name, old, new in rows), "", verdict]))

    if not stays:
        shutil.rmtree(draft)
        _copy(holder.folder, draft, trained.manifest)
    header, *body = (f"| {' | '.join(row)} |" for row in rows)
    with (draft / CARD).open("a", encoding="utf-8") as card:
        card.write("\n".join(["", "## Fine-tuning", "", verdict, "", header, "|---|--:|--:|", *body, ""]))
    return stays


def _analyzer(folder: Folder, job: Job) -> Analyzer:
    """Even a bundled model is run as a user's own, since that is how a copy of it would run."""
    return assemble([(folder.manifest, folder.indexer, OnnxGraphs(folder.path))], threads=job.threads or core_count())


def _copy(folder: Folder, draft: Path, trained: Manifest) -> None:
    """The model's own files alone, and without their modes, since an installed model may be read-only."""
    draft.mkdir()
    for name in [*folder.manifest.files, MANIFEST, CARD]:
        if (folder.path / name).is_file():
            shutil.copyfile(folder.path / name, draft / name)
    if isinstance(trained, RatingManifest) and trained.ordered_names:
        # The order that --labels gave holds for these weights too.
        ordered = folder.manifest.model_copy(update={"ordered_names": True})
        (draft / MANIFEST).write_text(ordered.model_dump_json(indent=1, exclude_unset=True), "utf-8")

"""Write a fitted network as a model folder, with a card that holds the exported graphs' own scores."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from plaudit.errors import DataError
from plaudit.evaluation.kinds import SCORERS
from plaudit.evaluation.scores import Evaluation
from plaudit.runtime.analyzer import analyzer_for
from plaudit.runtime.folder import MANIFEST, TOKENIZER, VOCABULARY, RatingManifest, file_digest, open_folder
from plaudit.support.atomic import replacing
from plaudit.support.folders import names_in
from plaudit.training.export import export_graphs
from plaudit.training.job import Fitted

CARD = "README.md"
_OWN_FILES = re.compile(
    r"\w+\.onnx|(manifest|vocabulary|(embed_)?tokenizer)\.json|(weights|embed)\.safetensors|issue_names\.\w+|README\.md"
)


def check_output(output: Path) -> None:
    """Saving replaces the folder, so it may hold an earlier model and nothing else."""
    names = names_in(output)
    is_model = MANIFEST in names and all(map(_OWN_FILES.fullmatch, names))
    if output.is_file() or (names and not is_model):
        raise DataError(f"{output} exists and is not just a model, so it will not be replaced. Choose a new folder.")
    if output.resolve() == Path.cwd().resolve():
        raise DataError("The model needs a folder of its own, not the working folder. Choose a new one.")


def save_model(
    fitted: Fitted,
    output: Path,
    validation: Sequence[Any],
    about: Sequence[str],
    compact: bool = True,
    threads: int | None = None,
) -> Evaluation:
    """`about` are Markdown paragraphs on the data, its terms and the command. Returns the validation scores."""
    check_output(output)
    with replacing(output.absolute()) as draft:
        write_model(fitted, draft, compact)
        analyzer = analyzer_for([open_folder(draft)], threads)
        evaluation = SCORERS[fitted.manifest.kind](analyzer, validation)
        del analyzer  # Windows will not move a file that is mapped into memory
        (draft / CARD).write_text(_card(fitted, evaluation, about), "utf-8", "replace")
    return evaluation


def write_model(fitted: Fitted, folder: Path, compact: bool = True) -> None:
    folder.mkdir()
    export_graphs(fitted, folder, compact)
    # These are one line each, so that git's conversion of line endings cannot change their digests.
    (folder / VOCABULARY).write_text(json.dumps(fitted.indexer.vocabulary.words, separators=(",", ":")))
    if fitted.indexer.pieces:
        (folder / TOKENIZER).write_text(fitted.indexer.pieces.tokenizer_json, "utf-8")
    embeds = {"embeds": True} if fitted.embedding else {}
    if fitted.embedding:
        fitted.embedding.write(folder)
    files = {path.name: file_digest(path) for path in sorted(folder.iterdir())}
    (folder / MANIFEST).write_text(
        fitted.manifest.model_copy(update={"files": files, **embeds}).model_dump_json(indent=1), "utf-8"
    )


def inert_markdown(text: str) -> str:
    return re.sub(r"[\\`*\[\]<>|&]", r"\\\g<0>", " ".join(text.split()))


def _card(fitted: Fitted, evaluation: Evaluation, about: Sequence[str]) -> str:
    manifest = fitted.manifest
    lines = [f"# Plaudit {manifest.kind} model", "", *(f"{paragraph}\n" for paragraph in about), "## Training", ""]
    lines += [f"- {inert_markdown(fact)}" for fact in fitted.facts]
    lines += ["", f"Every setting is in `{MANIFEST}`.", "", "## Validation scores", ""]
    lines += [f"From the exported graphs, on the {evaluation.rows:,} rows that the model was chosen on.", ""]
    lines += ["| Score | Value | 95% interval | Baseline |", "|---|--:|--:|--:|"]
    lines += [f"| {' | '.join(row)} |" for row in evaluation.table()]
    if isinstance(manifest, RatingManifest):
        lines += ["", "## Label descriptions", ""]
        lines += [f"- {inert_markdown(name + ': ' + ' '.join(ws[:12]))}" for name, ws in manifest.descriptions.items()]
    return "\n".join([*lines, ""])

"""From files to scores."""

import os
from collections.abc import Callable, Sequence

from plaudit.corpora.aspects import read_aspects
from plaudit.corpora.examples import Corpus, Example
from plaudit.corpora.rated_reviews import read_rated
from plaudit.errors import DataError
from plaudit.evaluation.aspects import score_aspects
from plaudit.evaluation.ratings import score_ratings
from plaudit.evaluation.scores import Evaluation
from plaudit.runtime.analyzer import analyzer_for
from plaudit.runtime.folder import BUNDLED, Folder, RatingManifest, open_folder
from plaudit.runtime.hub import open_model
from plaudit.tables.paths import Paths, path_names
from plaudit.tables.reader import Tables
from plaudit.tables.rows import DEFAULT_OPTIONS, ReadOptions


def evaluate(
    files: Paths,
    model: str | os.PathLike[str] | None = None,
    *,
    kind: str | None = None,
    options: ReadOptions = DEFAULT_OPTIONS,
    threads: int | None = None,
    on_open: Callable[[Tables], None] | None = None,
) -> Evaluation:
    """Score a model's exported graphs on labelled files.

    Without `model`, the bundled model of `kind` is scored: by default aspects if the files mark any, else rating.
    """
    if kind not in (None, "rating", "aspects"):
        raise DataError(f"There is no kind of model {kind!r}. Choose rating or aspects.")
    folder: Folder = open_folder(BUNDLED / (kind or _kind_of(files, options))) if model is None else open_model(model)
    if kind not in (None, folder.manifest.kind):
        raise DataError(f"{folder.path} holds a model of kind {folder.manifest.kind}, not {kind}. Leave out --kind.")
    analyzer = analyzer_for([folder], threads)
    if isinstance(folder.manifest, RatingManifest):
        # Names must be spelled as the model spells them. Among numbers, a stray name is dropped, as in training.
        has_names = any(isinstance(label, str) for label in folder.manifest.labels)
        rated = read_rated(files, options, folder.manifest.labels if has_names else None, on_open=on_open)
        evaluation, dropped = score_ratings(analyzer, _examples(rated)), rated.dropped
    else:
        marked = read_aspects(files, options, on_open=on_open)
        evaluation, dropped = score_aspects(analyzer, _examples(marked)), marked.dropped
    evaluation.dropped = dict(dropped)
    return evaluation


def _kind_of(files: Paths, options: ReadOptions) -> str:
    first = path_names(files)[0]
    if first == "-":
        raise DataError("Standard input can be read only once. Say what it holds with --kind rating or --kind aspects.")
    try:
        return "aspects" if read_aspects(first, options).examples else "rating"
    except DataError:
        if first.lower().endswith((".xml", ".seg")):
            raise
        return "rating"


def _examples(corpus: Corpus[Example]) -> Sequence[Example]:
    if not corpus.examples:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in corpus.dropped.items()) or "the data is empty"
        raise DataError(f"No row can be scored ({reasons}). Check the files and their columns.")
    return corpus.examples

"""From files to scores."""

import os
from collections.abc import Callable, Sequence
from typing import Any

from plaudit.corpora.aspects import read_aspects
from plaudit.corpora.examples import Corpus, Example
from plaudit.corpora.rated_reviews import read_rated
from plaudit.corpora.statements import read_statements
from plaudit.errors import DataError
from plaudit.evaluation.kinds import SCORERS
from plaudit.evaluation.scores import Evaluation
from plaudit.runtime.analyzer import Multilingual, analyzer_for
from plaudit.runtime.folder import BUNDLED, MODEL_KINDS, Folder, RatingManifest, open_folder
from plaudit.runtime.hub import open_model
from plaudit.tables.paths import Paths, path_names
from plaudit.tables.reader import Tables
from plaudit.tables.rows import DEFAULT_OPTIONS, ReadOptions

_MARKED: dict[str, Callable[..., Corpus[Any]]] = {"aspects": read_aspects, "statements": read_statements}


def evaluate(
    files: Paths,
    model: str | os.PathLike[str] | None = None,
    *,
    kind: str | None = None,
    options: ReadOptions = DEFAULT_OPTIONS,
    threads: int | None = None,
    multilingual: Multilingual = False,
    on_open: Callable[[Tables], None] | None = None,
) -> Evaluation:
    """Score a model's exported graphs on labelled files.

    Without `model`, the bundled model of `kind` is scored: by default aspects or statements if the files mark them,
    in that order, and otherwise rating. `multilingual` is as in `load`.
    """
    if kind not in (None, *MODEL_KINDS):
        raise DataError(f"There is no kind of model {kind!r}. Choose rating, aspects or statements.")
    folder: Folder = open_folder(BUNDLED / (kind or _kind_of(files, options))) if model is None else open_model(model)
    if kind not in (None, folder.manifest.kind):
        raise DataError(f"{folder.path} holds a model of kind {folder.manifest.kind}, not {kind}. Leave out --kind.")
    analyzer = analyzer_for([folder], threads, multilingual)
    corpus: Corpus[Any]
    if isinstance(folder.manifest, RatingManifest):
        # Names must be spelled as the model spells them. Among numbers, a stray name is dropped, as in training.
        has_names = any(isinstance(label, str) for label in folder.manifest.labels)
        corpus = read_rated(files, options, folder.manifest.labels if has_names else None, on_open=on_open)
    else:
        corpus = _MARKED[folder.manifest.kind](files, options, on_open=on_open)
    evaluation = SCORERS[folder.manifest.kind](analyzer, _examples(corpus))
    evaluation.dropped = dict(corpus.dropped)
    return evaluation


def _kind_of(files: Paths, options: ReadOptions) -> str:
    first = path_names(files)[0]
    if first == "-":
        raise DataError("Standard input can be read only once. Say what it holds with --kind, such as --kind rating.")
    for kind, read in _MARKED.items():
        try:
            if read(first, options).examples:
                return kind
        except DataError:
            if first.lower().endswith((".xml", ".seg")):
                raise
    return "rating"


def _examples(corpus: Corpus[Example]) -> Sequence[Example]:
    if not corpus.examples:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in corpus.dropped.items()) or "the data is empty"
        raise DataError(f"No row can be scored ({reasons}). Check the files and their columns.")
    return corpus.examples

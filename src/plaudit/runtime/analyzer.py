"""The Analyzer: texts in, one result for each out."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from plaudit.errors import DataError, ModelError
from plaudit.results import Label, Result, Span
from plaudit.runtime.arguments import Term, checked_tasks, checked_terms, result_for
from plaudit.runtime.aspects import AspectFinder
from plaudit.runtime.folder import BUNDLED, Folder, RatingManifest, open_folder
from plaudit.runtime.graphs import OnnxGraphs
from plaudit.runtime.hub import open_model
from plaudit.runtime.rater import Rater
from plaudit.text.indexing import batches_by_length
from plaudit.text.tokens import Tokens, tokenize

MAX_CHARACTERS = 100_000
_CHARACTERS_AT_ONCE = 2_000_000


class Analyzer:
    """Made by `plaudit.load`. Any number of threads may share one."""

    def __init__(
        self,
        rater: Rater | None,
        finder: AspectFinder | None,
        *,
        threads: int = 1,
        batch_tokens: int = 4096,
        folders: Sequence[Folder] = (),
    ) -> None:
        self._rater, self._finder = rater, finder
        self._threads, self._batch_tokens, self._folders = threads, batch_tokens, folders

    @property
    def labels(self) -> list[Label]:
        """The rating model's labels, in order."""
        return list(self._rater.manifest.labels) if self._rater else []

    def describe_models(self) -> list[dict[str, Any]]:
        """The kind, name, fingerprint and labels of each model in use."""
        return [
            {
                "kind": folder.manifest.kind,
                "name": "bundled" if folder.path.parent == BUNDLED else folder.path.absolute().name,
                "fingerprint": folder.fingerprint,
                "labels": list(folder.manifest.labels),
            }
            for folder in self._folders
        ]

    def analyze(
        self,
        texts: Iterable[object],
        tasks: Iterable[str] | None = None,
        terms: Iterable[Iterable[Term] | None] | None = None,
    ) -> list[Result]:
        """Analyze strings or missing values, and return one result for each, in order.

        `tasks` is any of rating, title, highlights and aspects; all by default. `terms` gives each text's
        aspects, as strings or (start, end) pairs, and then nothing is extracted.
        """
        if isinstance(texts, str | bytes) or hasattr(texts, "columns"):
            raise DataError("texts must be a list or a single column of reviews. For one review, pass [text].")
        asked = checked_tasks(tasks)
        results = [result_for(text, MAX_CHARACTERS) for text in texts]
        given = None if terms is None else checked_terms(terms, results)
        for rows in _chunks(results):
            self._analyze_chunk([results[row] for row in rows], asked, given and [given[row] for row in rows])
        return results

    def _analyze_chunk(self, results: list[Result], asked: list[str], terms: list[list[Term]] | None) -> None:
        reviews = [tokenize(result.text or "") for result in results]
        for result, review in zip(results, reviews, strict=True):
            result.status = "ok" if review.words else "empty"
        has_words = [row for row, review in enumerate(reviews) if review.words]

        def rate(rater: Rater, rows: list[int]) -> None:
            rater.fill([results[row] for row in rows], [reviews[row] for row in rows], rater.tasks & {*asked})

        def find(finder: AspectFinder, rows: list[int]) -> None:
            spans = None if terms is None else [_term_spans(reviews[row], terms[row]) for row in rows]
            for row, aspects in zip(rows, finder.find([reviews[row] for row in rows], spans), strict=True):
                results[row].aspects = aspects

        jobs: list[Callable[[], None]] = []
        possible: list[str] = []
        for model in (self._rater, self._finder):
            if model and (tasks := [task for task in asked if task in model.tasks]):
                possible += tasks
                run = partial(rate, model) if isinstance(model, Rater) else partial(find, model)
                readable = _readable(model, has_words, reviews)
                for row in set(has_words) - set(readable):
                    results[row].skipped |= dict.fromkeys(tasks, "unreadable")
                lengths = [len(reviews[row].words) for row in readable]
                for batch in batches_by_length(lengths, self._batch_tokens, self._batch_tokens // 32):
                    jobs.append(partial(run, [readable[place] for place in batch]))
        self._run(jobs)

        for result in (results[row] for row in has_words):
            if possible and len(result.skipped) == len(possible):
                result.status, result.skipped = "unreadable", {}
            else:
                result.skipped |= {task: "not_trained" for task in asked if task not in possible}

    def _run(self, jobs: list[Callable[[], None]]) -> None:
        if self._threads == 1 or len(jobs) < 3:
            for job in jobs:
                job()
        else:
            with ThreadPoolExecutor(self._threads) as pool:
                list(pool.map(lambda job: job(), jobs))


def load(*model_dirs: str | os.PathLike[str], threads: int | None = None) -> Analyzer:
    """Load the bundled models, or folders in their place: each replaces the bundled model of its kind.

    `threads` is how many cores one call may use; all by default.
    """
    folders: dict[str, Folder] = {}
    for folder in map(open_model, model_dirs):
        if (rival := folders.setdefault(folder.manifest.kind, folder)) is not folder:
            raise ModelError(f"{rival.path} and {folder.path} are both {folder.manifest.kind} models. Give one.")
    return analyzer_for([folders.get(kind) or open_folder(BUNDLED / kind) for kind in ("rating", "aspects")], threads)


def analyzer_for(folders: Sequence[Folder], threads: int | None = None) -> Analyzer:
    threads = core_count() if threads is None else threads
    if threads < 1:
        raise DataError(f"threads is {threads}. Give 1 or more.")
    rater = finder = None
    for folder in folders:
        if isinstance(folder.manifest, RatingManifest):
            rater = Rater(folder.manifest, folder.indexer, OnnxGraphs(folder.path))
        else:
            finder = AspectFinder(folder.manifest, folder.indexer, OnnxGraphs(folder.path))
    return Analyzer(rater, finder, threads=threads, folders=folders)


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _chunks(results: Sequence[Result]) -> Iterator[list[int]]:
    """The rows to analyze, a bounded amount of text at a time."""
    rows: list[int] = []
    characters = 0
    for row, result in enumerate(results):
        if result.status == "ok":
            rows.append(row)
            characters += len(result.text or "")
            if characters > _CHARACTERS_AT_ONCE:
                yield rows
                rows, characters = [], 0
    if rows:
        yield rows


def _readable(model: Rater | AspectFinder, rows: list[int], reviews: list[Tokens]) -> list[int]:
    return [row for row in rows if model.indexer.can_read(reviews[row].words, model.manifest.readable_share)]


def _term_spans(review: Tokens, terms: list[Term]) -> list[Span]:
    ranges = [found for term in terms for found in (review.occurrences(term) if isinstance(term, str) else [term])]
    return [Span(review.text[start:end], start, end) for start, end in ranges]

"""The Analyzer: texts in, one result for each out."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from typing import Any

from plaudit.errors import DataError, ModelError
from plaudit.results import Label, Result, Span
from plaudit.runtime.arguments import Term, checked_tasks, checked_terms, result_for
from plaudit.runtime.aspects import AspectFinder
from plaudit.runtime.encoder import StatementEncoder, encoder_folder, open_encoder
from plaudit.runtime.english import language_judge
from plaudit.runtime.folder import BUNDLED, MODEL_KINDS, AspectManifest, Folder, Manifest, RatingManifest, open_folder
from plaudit.runtime.graphs import Graphs, OnnxGraphs
from plaudit.runtime.hub import open_model
from plaudit.runtime.multilingual.encoder import MultilingualEncoder
from plaudit.runtime.multilingual.network import MultilingualNetwork
from plaudit.runtime.multilingual.outputs import STARS
from plaudit.runtime.multilingual.reader import TASKS as MULTILINGUAL_TASKS
from plaudit.runtime.multilingual.reader import MultilingualReader, Request
from plaudit.runtime.rater import Rater
from plaudit.runtime.statements import StatementTagger
from plaudit.text.indexing import Indexer, batches_by_length
from plaudit.text.language import Language
from plaudit.text.language_names import ENGLISH
from plaudit.text.tokens import Tokens, tokenize

MAX_CHARACTERS = 100_000
_CHARACTERS_AT_ONCE = 2_000_000

Model = Rater | AspectFinder | StatementTagger
# Whether to read other languages, or the folder of the encoder to read them with.
Multilingual = bool | str | os.PathLike[str]


class Analyzer:
    """Made by `plaudit.load`. Any number of threads may share one."""

    def __init__(
        self,
        rater: Rater | None,
        finder: AspectFinder | None,
        tagger: StatementTagger | None = None,
        *,
        threads: int = 1,
        batch_tokens: int = 4096,
        folders: Sequence[Folder] = (),
        others: MultilingualReader | None = None,
    ) -> None:
        self._others = others
        self._rater, self._finder, self._tagger = rater, finder, tagger
        self._threads, self._batch_tokens, self._folders = threads, batch_tokens, folders
        self._bundled = {folder.manifest.kind for folder in folders if folder.path.parent == BUNDLED}

    @property
    def labels(self) -> list[Label]:
        """The rating model's labels, in order."""
        return list(self._rater.manifest.labels) if self._rater else []

    @property
    def multilingual(self) -> bool:
        """Whether it reads other languages too."""
        return self._others is not None

    @property
    def multilingual_network(self) -> MultilingualNetwork | None:
        return self._others.network if self._others else None

    def english_only(self) -> "Analyzer":
        """An analyzer that shares this one's models, but for the multilingual one."""
        options: dict[str, Any] = {"threads": self._threads, "batch_tokens": self._batch_tokens}
        return Analyzer(self._rater, self._finder, self._tagger, folders=self._folders, **options)

    @cached_property
    def encoder(self) -> StatementEncoder:
        """What reports group statements with."""
        if self._others:
            return MultilingualEncoder(encoder_folder(self._folders), self._others.network, self._threads)
        return open_encoder(self._folders, self._threads)

    def describe_models(self) -> list[dict[str, Any]]:
        """The kind, name, fingerprint and labels of each model in use."""
        models: list[dict[str, Any]] = [
            {
                "kind": folder.manifest.kind,
                "name": "bundled" if folder.path.parent == BUNDLED else folder.path.absolute().name,
                "fingerprint": folder.fingerprint,
                "labels": list(folder.manifest.labels),
            }
            for folder in self._folders
        ]
        if self._others:
            fingerprint = self._others.network.manifest.fingerprint
            models.append({"kind": "multilingual", "name": "bundled", "fingerprint": fingerprint, "labels": [*STARS]})
        return models

    def analyze(
        self,
        texts: Iterable[object],
        tasks: Iterable[str] | None = None,
        terms: Iterable[Iterable[Term] | None] | None = None,
    ) -> list[Result]:
        """Analyze strings or missing values, and return one result for each, in order.

        `tasks` is any of rating, title, highlights, aspects and statements; all by default. `terms` gives each
        text's aspects, as strings or (start, end) pairs, and then nothing is extracted.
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
        languages = [language_judge().judge(review.words) for review in reviews]
        for result, language in zip(results, languages, strict=True):
            result.language = language.code
        has_words = [row for row, review in enumerate(reviews) if review.words]

        def fill(model: Model, rows: list[int]) -> None:
            batch = [model.indexer.read(reviews[row]) for row in rows]
            if isinstance(model, Rater):
                model.fill([results[row] for row in rows], batch, model.tasks & {*asked})
            elif isinstance(model, AspectFinder):
                spans = None if terms is None else [_term_spans(reviews[row], terms[row]) for row in rows]
                for row, aspects in zip(rows, model.find(batch, spans), strict=True):
                    results[row].aspects = aspects
            else:
                for row, statements in zip(rows, model.tag(batch), strict=True):
                    results[row].statements = statements

        jobs: list[Callable[[], None]] = []
        possible: list[str] = []
        handed_on: defaultdict[int, list[str]] = defaultdict(list)
        for model in (self._rater, self._finder, self._tagger):
            if model and (tasks := [task for task in asked if task in model.tasks]):
                possible += tasks
                readable = [row for row in has_words if self._reads(model, reviews[row], languages[row])]
                for row in set(has_words) - set(readable):
                    if self._hands_on(model, languages[row]):
                        handed_on[row] += [task for task in tasks if task in MULTILINGUAL_TASKS]
                        results[row].skipped |= {
                            task: "english_only" for task in tasks if task not in MULTILINGUAL_TASKS
                        }
                    else:
                        results[row].skipped |= dict.fromkeys(tasks, "unreadable")
                lengths = [len(reviews[row].words) for row in readable]
                for batch in batches_by_length(lengths, self._batch_tokens, self._batch_tokens // 32):
                    jobs.append(partial(fill, model, [readable[place] for place in batch]))
        requests = [
            Request(results[row], reviews[row], tasks, None if terms is None else _term_spans(reviews[row], terms[row]))
            for row, tasks in handed_on.items()
            if tasks
        ]
        self._run([*jobs, *self._multilingual_jobs(requests)])

        for result in (results[row] for row in has_words):
            if possible and len(result.skipped) == len(possible):
                result.status, result.skipped = "unreadable", {}
            else:
                result.skipped |= {task: "not_trained" for task in asked if task not in possible}

    def _reads(self, model: Model, review: Tokens, language: Language) -> bool:
        """The bundled models read English. A user's may have learned any language, so its own words decide."""
        if model.manifest.kind in self._bundled and (language.is_foreign or language.code == ENGLISH):
            return not language.is_foreign
        if language.is_foreign and self._hands_on(model, language):
            english = Indexer(language_judge().english)
            if model.indexer.known_share(review.words) <= english.known_share(review.words):
                return False
        return model.indexer.can_read(review.words, model.manifest.readable_share)

    def _hands_on(self, model: Model, language: Language) -> bool:
        """Whether the multilingual model stands in where `model` cannot read a review. It answers in five stars."""
        is_alike = not isinstance(model, Rater) or tuple(model.manifest.labels) == STARS
        return self.multilingual and is_alike and (language.is_foreign or model.manifest.kind in self._bundled)

    def _multilingual_jobs(self, requests: list[Request]) -> Iterator[Callable[[], None]]:
        lengths = [len(request.review.words) for request in requests]
        if self._others:
            for batch in batches_by_length(lengths, self._batch_tokens, self._batch_tokens // 32):
                yield partial(self._others.fill, [requests[place] for place in batch])

    def _run(self, jobs: list[Callable[[], None]]) -> None:
        if self._threads == 1 or len(jobs) < 3:
            for job in jobs:
                job()
        else:
            with ThreadPoolExecutor(self._threads) as pool:
                list(pool.map(lambda job: job(), jobs))


def load(
    *model_dirs: str | os.PathLike[str], threads: int | None = None, multilingual: Multilingual = False
) -> Analyzer:
    """Load the bundled models, or folders in their place: each replaces the bundled model of its kind.

    `threads` is how many cores one call may use; all by default. With `multilingual`, reviews in other languages are
    read too, by an encoder that is downloaded once; a path in place of True names a folder that holds it.
    """
    folders: dict[str, Folder] = {}
    for folder in map(open_model, model_dirs):
        if (rival := folders.setdefault(folder.manifest.kind, folder)) is not folder:
            raise ModelError(f"{rival.path} and {folder.path} are both {folder.manifest.kind} models. Give one.")
    chosen = [folders.get(kind) or open_folder(BUNDLED / kind) for kind in MODEL_KINDS]
    return analyzer_for(chosen, threads, multilingual)


def analyzer_for(folders: Sequence[Folder], threads: int | None = None, multilingual: Multilingual = False) -> Analyzer:
    threads = core_count() if threads is None else threads
    if threads < 1:
        raise DataError(f"threads is {threads}. Give 1 or more.")
    parts = [(folder.manifest, folder.indexer, OnnxGraphs(folder.path)) for folder in folders]
    encoder = multilingual if isinstance(multilingual, str | os.PathLike) else None
    others = MultilingualReader(MultilingualNetwork(encoder)) if multilingual else None
    return assemble(parts, threads=threads, folders=folders, others=others)


def assemble(parts: Iterable[tuple[Manifest, Indexer, Graphs]], **options: Any) -> Analyzer:
    """An analyzer that runs these models, at most one of each kind."""
    rater = finder = tagger = None
    for manifest, indexer, graphs in parts:
        if isinstance(manifest, RatingManifest):
            rater = Rater(manifest, indexer, graphs)
        elif isinstance(manifest, AspectManifest):
            finder = AspectFinder(manifest, indexer, graphs)
        else:
            tagger = StatementTagger(manifest, indexer, graphs)
    return Analyzer(rater, finder, tagger, **options)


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


def _term_spans(review: Tokens, terms: list[Term]) -> list[Span]:
    ranges = [found for term in terms for found in (review.occurrences(term) if isinstance(term, str) else [term])]
    return [Span(review.text[start:end], start, end) for start, end in ranges]

"""Fit a statements model."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from plaudit.corpora.examples import Corpus, StatementReview
from plaudit.errors import DataError
from plaudit.evaluation.metrics import span_f1
from plaudit.evaluation.statements import statement_counts, tag
from plaudit.networks.statements import StatementNetwork
from plaudit.results import STATEMENT_KINDS
from plaudit.runtime.folder import StatementManifest
from plaudit.settings import STATEMENT_PRESETS
from plaudit.text.tokens import tokenize
from plaudit.training.fitting import fit
from plaudit.training.job import Fitted, Job
from plaudit.training.splits import Split, split_corpus
from plaudit.training.start import choose_start
from plaudit.training.statement_task import StatementTask

_THRESHOLDS = (0.5, 0.4, 0.6)


def split_statements(
    corpus: Corpus[StatementReview], validation: Corpus[StatementReview] | None, seed: int
) -> Split[StatementReview]:
    return split_corpus(corpus, validation, lambda review: frozenset(said.kind for said in review.statements), seed)


def fit_statements(split: Split[StatementReview], job: Job) -> Fitted:
    counts = Counter(statement.kind for review in split.training for statement in review.statements)
    if not counts:
        raise DataError("No training row has a statement. Check the files and their columns.")
    facts = [*split.summary(), "Statements: " + ", ".join(f"{counts[k]:,} {k}" for k in STATEMENT_KINDS) + "."]
    for line in facts:
        job.log(line)
    start = choose_start("statements", STATEMENT_PRESETS, job, split.words)
    job.log(origin := f"Started from {start.origin}.")
    network = StatementNetwork(start.settings, len(start.indexer.vocabulary), start.transformer)
    start.load_into(network)
    manifest = StatementManifest(labels=list(STATEMENT_KINDS), settings=start.settings, encoder=start.encoder)
    lengths = list(map(len, split.words))
    task = StatementTask(network, manifest, start.indexer, split.training, lengths, split.validation)
    job.log(run := fit(task, start.settings, job))

    fitted = Fitted(network, start.indexer, manifest, [*facts, origin, run])
    chosen = {
        "threshold": _best_threshold(fitted, split.validation),
        "readable_share": start.readable_share([tokenize(review.text).words for review in split.validation]),
    }
    return replace(fitted, manifest=manifest.model_copy(update=chosen))


def _best_threshold(fitted: Fitted, validation: Sequence[StatementReview]) -> float:
    def score(threshold: float) -> float:
        trial = replace(fitted, manifest=fitted.manifest.model_copy(update={"threshold": threshold}))
        return span_f1(statement_counts(validation, tag(trial.analyzer(), validation)))

    return max(_THRESHOLDS, key=score)

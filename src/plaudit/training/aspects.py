"""Fit an aspects model."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from plaudit.corpora.examples import AspectReview, Corpus
from plaudit.errors import DataError
from plaudit.evaluation.aspects import PHRASE_KEYS, TERM_KEYS, extract, match_counts
from plaudit.evaluation.metrics import span_f1
from plaudit.networks.aspects import AspectNetwork
from plaudit.results import SENTIMENTS
from plaudit.runtime.folder import AspectManifest
from plaudit.settings import ASPECT_PRESETS
from plaudit.text.tokens import tokenize
from plaudit.training.aspect_task import AspectTask
from plaudit.training.fitting import fit
from plaudit.training.job import Fitted, Job
from plaudit.training.splits import Split, split_corpus
from plaudit.training.start import choose_start

_THRESHOLDS = (0.5, 0.4, 0.3, 0.2, 0.6)
_NEVER = 1.0


def split_aspects(
    corpus: Corpus[AspectReview], validation: Corpus[AspectReview] | None, seed: int
) -> Split[AspectReview]:
    return split_corpus(corpus, validation, lambda review: bool(review.aspects), seed)


def fit_aspects(split: Split[AspectReview], job: Job) -> Fitted:
    aspects = [aspect for review in split.training for aspect in review.aspects]
    if not aspects:
        raise DataError("No training row has an opinion. Check the files and their columns.")
    counts = Counter(aspect.sentiment for aspect in aspects)
    facts = [
        *split.summary(),
        "Opinions: " + ", ".join(f"{counts[name]:,} {name}" for name in SENTIMENTS) + "; "
        f"{sum(bool(a.term) for a in aspects):,} with a term, {sum(bool(a.phrase) for a in aspects):,} with a phrase.",
    ]
    for line in facts:
        job.log(line)
    start = choose_start("aspects", ASPECT_PRESETS, job, split.words)
    job.log(origin := f"Started from {start.origin}.")
    network = AspectNetwork(start.settings, len(start.indexer.vocabulary), start.transformer)
    start.load_into(network)

    # A tagger that has never been taught terms, or phrases, must not guess at them.
    taught = {
        "term_threshold": any(review.marks_terms for review in split.training),
        "phrase_threshold": any(review.marks_phrases for review in split.training),
    }
    parent = start.parent and start.parent.manifest
    thresholds = {name: 0.5 if is_taught else getattr(parent, name, _NEVER) for name, is_taught in taught.items()}
    manifest = AspectManifest(labels=list(SENTIMENTS), settings=start.settings, encoder=start.encoder)
    manifest = manifest.model_copy(update=thresholds)
    task = AspectTask(network, manifest, start.indexer, split.training, list(map(len, split.words)), split.validation)
    job.log(run := fit(task, start.settings, job))

    fitted = Fitted(network, start.indexer, manifest, [*facts, origin, run])
    chosen = best_thresholds(fitted, split.validation, [name for name, is_taught in taught.items() if is_taught])
    readable = start.readable_share([tokenize(review.text).words for review in split.validation])
    return replace(fitted, manifest=manifest.model_copy(update=chosen | {"readable_share": readable}))


def best_thresholds(fitted: Fitted, validation: Sequence[AspectReview], names: list[str]) -> dict[str, float]:
    """For terms and for phrases, the tagger's threshold with the best exact-span F1."""
    marked = [review for review in validation if review.marks_terms]
    scores: dict[str, list[float]] = {name: [] for name in names}
    for threshold in _THRESHOLDS:
        trial = replace(fitted, manifest=fitted.manifest.model_copy(update=dict.fromkeys(names, threshold)))
        found = extract(trial.analyzer(), marked)
        for name, trials in scores.items():
            key = TERM_KEYS["term_f1"] if name == "term_threshold" else PHRASE_KEYS["phrase_f1"]
            counts = match_counts(marked, found, key)
            trials.append(span_f1(counts[[name == "term_threshold" or review.marks_phrases for review in marked]]))
    return {name: _THRESHOLDS[trials.index(max(trials))] for name, trials in scores.items()}

"""Fit a rating model."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch

from plaudit.corpora.examples import Corpus, RatedReview
from plaudit.errors import DataError
from plaudit.networks.rating import RatingNetwork
from plaudit.results import Label
from plaudit.runtime.folder import RatingManifest
from plaudit.settings import RATING_PRESETS, RatingSettings, changed
from plaudit.text.describe import describe_words, ordered_labels
from plaudit.text.indexing import pad
from plaudit.text.titles import title_words
from plaudit.text.tokens import tokenize
from plaudit.training.calibration import Calibration, calibrate, rebalance
from plaudit.training.fitting import fit
from plaudit.training.job import Fitted, Job
from plaudit.training.rating_task import RatingTask
from plaudit.training.splits import Split, split_corpus
from plaudit.training.start import Start, choose_start, open_parent

_PER_LABEL_WEIGHTS = ["classifier.3.weight", "classifier.3.bias", "score.2.weight", "rating_to_title.weight"]
_ROWS_TO_RECALIBRATE = 200  # on fewer, the correction follows a handful of rows of the rare labels
_MOST_ROWS_TO_REBALANCE = 2_000


@dataclass
class Prepared:
    """All that comes before the first step."""

    task: RatingTask
    start: Start[RatingSettings]
    descriptions: dict[str, list[str]]
    ordered_names: bool
    facts: list[str]


def split_ratings(corpus: Corpus[RatedReview], validation: Corpus[RatedReview] | None, seed: int) -> Split[RatedReview]:
    return split_corpus(corpus, validation, lambda review: review.label, seed)


def prepare_rating(split: Split[RatedReview], job: Job, labels: Sequence[Label] | None = None) -> Prepared:
    counts = Counter(review.label for review in split.training)
    inherited = [] if job.init is None else open_parent("rating", job.init).manifest.labels
    order = _checked_labels(labels, counts, split.validation, inherited)
    titles = [title_words(review.title, words) for review, words in zip(split.training, split.words, strict=True)]
    titled = sum(map(bool, titles))
    automatic = sum(bool(review.title) for review in split.training) - titled
    facts = [
        *split.summary(),
        "Labels: " + ", ".join(f"{label} ({counts[label]:,})" for label in order) + ".",
        f"Titles: {titled:,} to learn from; {automatic:,} automatic or wordless ones train the rating only.",
    ]
    if lone := [str(label) for label in order if counts[label] == 1]:
        facts.append(
            f"Warning: only one row has the label {' or '.join(lone)}. Check that it is not a slip or a total."
        )
    if isinstance(order[0], str) and not labels and order != inherited:
        facts.append(
            "The labels have no order, so a highlight is positive where it speaks for the chosen label. If they run "
            "from bad to good, give them in that order with --labels."
        )
    for line in facts:
        job.log(line)

    start = choose_start("rating", RATING_PRESETS, job, split.words, titles)
    vocabulary, settings = start.indexer.vocabulary, start.settings
    if start.encoder and settings.adversarial_step:
        raise DataError("adversarial_step moves word vectors, which a pretrained encoder does not read. Leave it out.")
    parent = start.parent.manifest if start.parent and isinstance(start.parent.manifest, RatingManifest) else None
    has_names = isinstance(order[0], str)
    ordered_names = has_names and bool(labels or (parent and parent.labels == order and parent.ordered_names))
    fitting = {
        "ordinal_weight": settings.ordinal_weight if ordered_names or not has_names else 0,
        "titles": settings.titles and bool(titled or (parent and parent.settings.titles)),
        "title_vocabulary": min(settings.title_vocabulary, len(vocabulary)),
    }
    # The search picks one more word than it has beams, from a review that may have only one.
    fitting["beam"] = min(settings.beam, fitting["title_vocabulary"])
    settings = start.settings = changed(settings, fitting)
    if parent and order == parent.labels:
        descriptions = parent.descriptions
    else:
        row_labels = [review.label for review in split.training]
        found = describe_words(split.words, row_labels, settings.strategy, settings.description_words, vocabulary)
        descriptions = {str(label): found[label] for label in order}
        start.fresh += [*_PER_LABEL_WEIGHTS, "descriptions"]
    description_ids = pad([np.array(vocabulary.ids(words), int) for words in descriptions.values()])[0]

    network = RatingNetwork(settings, len(vocabulary), torch.from_numpy(description_ids), start.transformer)
    start.load_into(network)
    lengths = [min(len(words), settings.training_tokens) for words in split.words]
    task = RatingTask(network, settings, start.indexer, order, split.training, lengths, split.validation)
    job.log(origin := f"Started from {start.origin}.")
    return Prepared(task, start, descriptions, ordered_names, [*facts, origin])


def fit_rating(split: Split[RatedReview], job: Job, labels: Sequence[Label] | None = None) -> Fitted:
    prepared = prepare_rating(split, job, labels)
    return calibrated(prepared, split, job, [fit(prepared.task, prepared.task.settings, job)])


def calibrated(prepared: Prepared, split: Split[RatedReview], job: Job, facts: list[str]) -> Fitted:
    """All that comes after the last step. `facts` tell of the run."""
    task, start = prepared.task, prepared.start
    temperature, offsets = 1.0, [0.0] * len(task.labels)
    parent = _same_labelled_parent(start, task.labels)
    if task.settings.calibrate and parent and len(split.validation) < _ROWS_TO_RECALIBRATE:
        temperature, offsets, summary = _inherited_calibration(task, parent, split.training, job.seed)
        facts.append(summary)
    elif task.settings.calibrate:
        counts = Counter(review.label for review in split.training)
        logits, truth, _ = task.validation_outputs()
        # A label that only the starting model knew gets no lift.
        sizes = np.array([counts[label] or max(counts.values()) for label in task.labels])
        temperature, offsets, summary = calibrate(logits, truth, sizes)
        facts.append(summary)
    for line in facts:
        job.log(line)
    manifest = RatingManifest(
        labels=task.labels,
        settings=task.settings,
        descriptions=prepared.descriptions,
        temperature=temperature,
        label_offsets=offsets,
        ordered_names=prepared.ordered_names,
        readable_share=start.readable_share([tokenize(review.text).words for review in split.validation]),
        encoder=start.encoder,
    )
    return Fitted(task.network, start.indexer, manifest, prepared.facts + facts)


def _inherited_calibration(task: RatingTask, parent: RatingManifest, rows: list[RatedReview], seed: int) -> Calibration:
    """For too few validation rows: the parent's temperature, and its offsets too if the training `rows` are few."""
    if len(rows) < _ROWS_TO_RECALIBRATE:
        reason = f"fitting a new one needs {_ROWS_TO_RECALIBRATE} rows"
        summary = f"Imbalance: the starting model's correction is kept, since {reason}."
        return Calibration(parent.temperature, parent.label_offsets, summary)
    sample = random.Random(seed).sample(rows, min(len(rows), _MOST_ROWS_TO_REBALANCE))
    logits, truth, _ = replace(task, validation=sample).validation_outputs()
    return rebalance(logits, truth, parent.temperature)


def _same_labelled_parent(start: Start[RatingSettings], labels: list[Label]) -> RatingManifest | None:
    parent = start.parent and start.parent.manifest
    return parent if isinstance(parent, RatingManifest) and parent.labels == labels else None


def _checked_labels(
    labels: Sequence[Label] | None,
    counts: Counter[Label],
    validation: Sequence[RatedReview],
    inherited: Sequence[Label],
) -> list[Label]:
    """The labels in order. Those of the starting model are kept if they cover the data, and then need no rows."""
    order = list(labels or (inherited if set(counts) <= set(inherited) else ordered_labels(counts)))
    known = order if order == inherited else counts
    if len(set(order)) < len(order):
        raise DataError(f"--labels names a label twice: {order}.")
    if len(counts) < 2:
        raise DataError(f"Every training row has the label {next(iter(counts))!r}. Training needs two labels or more.")
    if unseen := [label for label in [*order, *(review.label for review in validation)] if label not in known]:
        raise DataError(
            f"No training row has the label {unseen[0]!r}. Add some, or remove it from --labels and --valid."
        )
    if unlisted := [label for label in counts if label not in order]:
        raise DataError(f"The label {unlisted[0]!r} is not one of {order}. Correct its rows or add it to --labels.")
    return order

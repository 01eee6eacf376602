"""The statements tagger: the rating model's reader, taught on real and made-up reviews."""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from plaudit.corpora.examples import Corpus, StatementReview
from plaudit.networks.statements import StatementNetwork
from plaudit.runtime.folder import BUNDLED, WEIGHTS, StatementManifest, open_folder
from plaudit.training.job import Fitted, Job
from plaudit.training.saving import CARD, save_model
from plaudit.training.statements import fit_statements, split_statements
from plaudit.training.weights import load_weights
from recipes.statements.made_up import MadeUp, composed_reviews
from recipes.statements.real import added_rows, english_reviews, given_rows
from recipes.statements.tickets import verdicts

SETTINGS = {
    "epochs": 6,
    "learning_rate": 4e-3,
    "batch_size": 64,
    "dropout": 0.2,
    "word_rate": 0.3,
    "check_every": 10_000,
}
# Lower than the one that finds most exact spans: a report sets doubtful statements aside unless they fit an issue.
THRESHOLD = 0.4


def validation_reviews(data: Path) -> list[StatementReview]:
    return english_reviews(given_rows(data, "valid"))


def fit_tagger(data: Path, businesses: Sequence[MadeUp], kept: Path, job: Job) -> Fitted:
    """The result is kept in the folder `kept`, where a rerun finds it."""
    if not kept.exists():
        generator, nothing = random.Random(job.seed), verdicts()
        rows = english_reviews([*given_rows(data, "train"), *added_rows(data)])
        for business in businesses:
            rows += [*business.reviews, *composed_reviews(business, nothing, generator)]
        split = split_statements(Corpus(rows), Corpus(validation_reviews(data)), job.seed)
        fitted = fit_statements(split, replace(job, init=BUNDLED / "rating", vectors=None, settings=SETTINGS))
        save_model(fitted, kept, split.validation, [], compact=False)
    folder = open_folder(kept)
    assert isinstance(folder.manifest, StatementManifest)
    network = StatementNetwork(folder.manifest.settings, len(folder.indexer.vocabulary))
    network.load_state_dict(load_weights(kept / WEIGHTS))
    facts = [line[2:] for line in (kept / CARD).read_text("utf-8").splitlines() if line.startswith("- ")]
    return Fitted(network, folder.indexer, folder.manifest.model_copy(update={"threshold": THRESHOLD}), facts)

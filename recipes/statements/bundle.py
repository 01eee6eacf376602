"""The bundled statements model. The tagger and the encoder each learn in two stages, which a rerun takes up."""

import random
from collections import Counter
from dataclasses import replace
from pathlib import Path

import torch

from plaudit.corpora.examples import Corpus, StatementReview
from plaudit.networks.statements import StatementNetwork
from plaudit.runtime.folder import BUNDLED, WEIGHTS, StatementManifest, open_folder
from plaudit.training.embedder import Embedding, from_bert
from plaudit.training.job import Fitted, Job
from plaudit.training.saving import CARD, save_model
from plaudit.training.statements import fit_statements, split_statements
from plaudit.training.weights import load_weights
from recipes.statements import encoder
from recipes.statements.made_up import composed_reviews, ticketed_reviews, unmarked_stretches, written_reviews
from recipes.statements.real import added_rows, english_reviews, given_rows, real_businesses
from recipes.statements.tickets import made_up_businesses, term_businesses, verdicts

_TAGGER = {"batch_size": 64, "dropout": 0.25, "word_rate": 0.3, "check_every": 10_000}
TAGGER_STAGES = [_TAGGER | {"epochs": 6, "learning_rate": 4e-3}, _TAGGER | {"epochs": 2, "learning_rate": 2e-3}]
MARKED_FOLDERS = [["marked"], ["marked", "stories"]]  # of each stage
ENCODER_RATE = 1.5e-4
# Lower than the one that finds most exact spans: a report sets doubtful statements aside unless they fit an issue.
THRESHOLD = 0.4

ABOUT = f"""Marks the problems, safety reports and requests in English reviews, and gives each a vector by which reports
group them into issues.

All of its labels are model-labelled. The real reviews come from the rating model's sources, whose terms are in its
card, and from reviews of pet insurers, a social app, airlines (Skytrax; CC0), fitness apps (Wei et al. 2023; MIT) and
restaurants. Apart from the two licences named, these copies state none. The rest of the text is made up, by a language
model, and is in `recipes/statements/labels/`.

The tagger starts from the rating model's reader. The encoder starts from {encoder.ENCODER}
(Reimers and Gurevych 2019; Apache-2.0), and learns which statements are one ticket."""


def make(data: Path, output: Path, job: Job, command: str) -> None:
    work = job.checkpoints or output.parent
    tagger = replace(fit_tagger(data, work, job), embedding=fit_encoder(data, work, job))
    save_model(tagger, output, _validation(data), [ABOUT, command])


def fit_tagger(data: Path, work: Path, job: Job) -> Fitted:
    businesses, parent = made_up_businesses(), BUNDLED / "rating"
    for stage, (settings, folders) in enumerate(zip(TAGGER_STAGES, MARKED_FOLDERS, strict=True)):
        if not (folder := work / f"tagger-{stage + 1}").exists():
            rows = [
                *english_reviews([*given_rows(data, "train"), *added_rows(data)]),
                *written_reviews(),
                *ticketed_reviews(businesses, folders)[0],
                *composed_reviews(businesses, verdicts(), job.seed)[stage::2],
            ]
            split = split_statements(Corpus(rows), Corpus(_validation(data)), job.seed)
            fitted = fit_statements(split, replace(job, init=parent, vectors=None, settings=settings))
            save_model(fitted, folder, split.validation, [], compact=False)
        parent = folder
    return _reopened(parent)


def _reopened(path: Path) -> Fitted:
    folder = open_folder(path)
    assert isinstance(folder.manifest, StatementManifest)
    network = StatementNetwork(folder.manifest.settings, len(folder.indexer.vocabulary))
    network.load_state_dict(load_weights(path / WEIGHTS))
    facts = [line[2:] for line in (path / CARD).read_text("utf-8").splitlines() if line.startswith("- ")]
    return Fitted(network, folder.indexer, folder.manifest.model_copy(update={"threshold": THRESHOLD}), facts)


def fit_encoder(data: Path, work: Path, job: Job) -> Embedding:
    embedding = from_bert(encoder.ENCODER)
    for stage, folders in enumerate(MARKED_FOLDERS):
        if (weights := work / f"encoder-{stage + 1}.pt").exists():
            embedding.network.load_state_dict(torch.load(weights))
        else:
            batches = _batches(data, folders, embedding, job.seed + stage, is_last=stage > 0)
            encoder.tune(embedding, batches, ENCODER_RATE, job.log)
            torch.save(embedding.network.state_dict(), weights)
    return replace(embedding, names=_names(data), verdicts=verdicts())


def _batches(data: Path, folders: list[str], embedding: Embedding, seed: int, *, is_last: bool) -> list[encoder.Batch]:
    """The last stage meets statements as a tagger gives them, and ends with more of the kinds of review it has most."""
    generator = random.Random(seed)
    reviews, made_up = ticketed_reviews(made_up_businesses(), folders)
    businesses = [*made_up, *real_businesses(data)]
    if not is_last:
        return encoder.epoch([*businesses, *term_businesses()], verdicts(), generator)
    stretches = unmarked_stretches([*reviews, *written_reviews(), *english_reviews(list(added_rows(data)))])
    nothing = [*verdicts() * 10, *generator.sample(stretches, 8_000)]
    common = [business for business in businesses if sum(len(ticket.quotes) for ticket in business.tickets) > 450]
    batches = [
        batch
        for some in (businesses, common)
        for batch in encoder.epoch([*some, *term_businesses()], nothing, generator, vague=6)
    ]
    brands = encoder.unheard_words(embedding, batches)
    return [encoder.roughened(batch, generator.choice(brands), generator) for batch in batches]


def _names(data: Path) -> list[str]:
    """Every made-up ticket's name, and the summaries that several real statements share."""
    made_up = ticketed_reviews(made_up_businesses(), MARKED_FOLDERS[-1])[1]
    uses = Counter(
        said["summary"] for row in [*given_rows(data, "train"), *added_rows(data)] for said in row["statements"]
    )
    names = {
        ticket.name
        for business in [*made_up, *real_businesses(data)]
        for ticket in business.tickets
        if ticket.quotes[1:]
    }
    return sorted(names | {summary for summary, count in uses.items() if count > 1})


def _validation(data: Path) -> list[StatementReview]:
    return english_reviews(given_rows(data, "valid"))

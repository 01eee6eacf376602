"""The bundled aspects model. It starts from the rating model's second round, which has read far more reviews."""

import random
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from plaudit.corpora.examples import AspectReview, Corpus, RatedReview
from plaudit.training.aspects import best_thresholds, fit_aspects, split_aspects
from plaudit.training.job import Fitted, Job
from recipes.corpora import Corpora, contrasts, for_polarity, joined, marked_sentences, polarity_rows, validation_rows
from recipes.sense_table import said
from recipes.senses import restated
from recipes.star_opinions import star_opinions
from recipes.written_aspects import written_reviews

WIDE_ROUND = {
    "epochs": 3,
    "dropout": 0.25,
    "respells": True,
    "batch_size": 48,
    "learning_rate": 3e-3,
    "word_rate": 0.2,
    "check_every": 10_000,
}
NARROW_ROUND = WIDE_ROUND | {"epochs": 5, "dropout": 0.2, "keeps_vocabulary": True, "keeps_last": True}
LAST_ROUND = NARROW_ROUND | {"epochs": 2.5, "dropout": 0.25, "learning_rate": 1.5e-3, "averaged_epochs": 0.5}
NARROW_WIDTH = 112
_LAST_ROWS = 3_000
_CONTRASTS, _WRITTEN_REPEATS = 16_000, 3

ABOUT = """Finds aspect terms and opinion phrases in English reviews, pairs them, and gives each pair a sentiment.

Trained on these corpora, which their authors labelled: DMASTE (Xu et al. 2023; MIT), OATS (Chebolu et al. 2024),
ACOS laptops (Cai et al. 2021), MAMS (Jiang et al. 2019; Apache-2.0) and T-shirt reviews (Mukherjee et al. 2021).
OATS, ACOS and the T-shirt set state no licence. No SemEval file was used to train or choose it, and sentences of
MAMS that stand in SemEval-14's test sets were removed. Some neutral mentions were labelled by a rule, and
the made-up sentences of `recipes/written/` are model-labelled.
Word vectors start from GloVe 840B (Pennington, Socher and Manning 2014; PDDL)."""
ROWS = """It starts from the rating model's second round, whose sources and terms are in that model's card. It is
trained on everything, with single, joined and restated sentences as well. It is then cut to a narrower network, trained
again, and given a short last round. That has more of DMASTE, and titles and made-up reviews whose sentiment is
model-labelled from their stars. The lines below are of that last round."""


def fit_wide(corpora: Corpora, taught: list[AspectReview], job: Job) -> Fitted:
    """`taught` are a teacher's reviews, and `job.init` is the rating model's second round."""
    written = written_reviews("aspects")
    plain = restated([*corpora["dmaste-train"], *corpora["oats-train"], *corpora["acos-train"], *written], job.seed)
    return _fit([*taught, *_marked_rows(corpora, written, job.seed), *plain * 2], corpora, WIDE_ROUND, job)


def fit_narrow(corpora: Corpora, taught: list[AspectReview], job: Job) -> Fitted:
    """`job.init` is the wide round's model, cut to `NARROW_WIDTH`."""
    generator = random.Random(job.seed)
    plain = [*said(generator), *said(generator)]
    return _fit([*taught, *_marked_rows(corpora, written_reviews(), job.seed), *plain], corpora, NARROW_ROUND, job)


def fit_last(corpora: Corpora, taught: list[AspectReview], rated: list[RatedReview], job: Job) -> Fitted:
    """The mean of two short rounds from `job.init`. One has fewer neutral mentions, and one tells them better."""
    polarity, mentions = polarity_rows(corpora), for_polarity(written_reviews("mentions_*"))
    fewer = random.Random(job.seed).sample(polarity, min(2 * _LAST_ROWS, len(polarity)))
    rows = _short_round_rows(corpora, taught, rated, job)
    fitted, other = (
        _fit([*rows, *neutral], corpora, LAST_ROUND, job)
        for neutral in ([*polarity, *mentions * _WRITTEN_REPEATS], fewer)
    )
    for weight, twin in zip(fitted.network.parameters(), other.network.parameters(), strict=True):
        weight.detach().lerp_(twin.detach(), 0.5)
    thresholds = best_thresholds(fitted, validation_rows(corpora), ["term_threshold", "phrase_threshold"])
    facts = [*fitted.facts, "The weights are the mean of that run's and those of one with fewer neutral mentions."]
    return replace(fitted, manifest=fitted.manifest.model_copy(update=thresholds), facts=facts)


def _short_round_rows(
    corpora: Corpora, taught: list[AspectReview], rated: list[RatedReview], job: Job
) -> list[AspectReview]:
    """They lean on DMASTE, whose terms are drawn better than the teacher's."""
    generator, others = random.Random(job.seed), for_polarity([*corpora["oats-train"], *corpora["acos-train"]])
    return [
        *corpora["dmaste-train"] * 3,
        *generator.sample(taught, min(_LAST_ROWS, len(taught))),
        *written_reviews() * _WRITTEN_REPEATS,
        *generator.sample(list(said(generator)), 2 * _LAST_ROWS),
        *generator.sample(others, min(2 * _LAST_ROWS, len(others))),
        *star_opinions(Path(job.init or ""), rated, generator),
    ]


def _marked_rows(corpora: Corpora, written: list[AspectReview], seed: int) -> list[AspectReview]:
    sentences = [sentence for review in corpora["dmaste-train"] for sentence in marked_sentences(review)]
    others = [*corpora["oats-train"], *corpora["acos-train"]]
    random.Random(seed).shuffle(others)
    # These corpora draw phrases more narrowly than DMASTE, so they teach the tagger terms alone.
    grouped = [replace(joined(others[at : at + 4]), marks_phrases=False) for at in range(0, len(others), 4)]
    polarity = polarity_rows(corpora)
    return [
        *corpora["dmaste-train"] * 3,
        *(sentence for sentence in sentences if sentence.aspects),
        *grouped,
        *polarity * 2,
        *written * _WRITTEN_REPEATS,
        *contrasts([*sentences, *others, *polarity, *written], _CONTRASTS, seed),
    ]


def _fit(rows: list[AspectReview], corpora: Corpora, settings: Mapping[str, Any], job: Job) -> Fitted:
    split = split_aspects(Corpus(rows), Corpus(validation_rows(corpora)), job.seed)
    return fit_aspects(split, replace(job, vectors=None, settings={**settings, **job.settings}))

"""The bundled rating model."""

import random
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from plaudit.corpora.examples import Corpus, RatedReview
from plaudit.text.tokens import tokenize
from plaudit.training.fitting import fit
from plaudit.training.job import Fitted, Job
from plaudit.training.rating import calibrated, fit_rating, prepare_rating, split_ratings
from plaudit.training.splits import Split
from recipes import short_texts

FIRST_ROUND = {
    "epochs": 2,
    "batch_size": 128,
    "learning_rate": 4e-3,
    "weight_decay": 0.03,
    "dropout": 0.12,
    "adversarial_step": 0.1,
    "training_tokens": 256,
    "check_every": 2_400,
    "grounded_titles": True,
}
SECOND_ROUND = FIRST_ROUND | {
    "epochs": 1.1,
    "learning_rate": 2.5e-3,
    "word_rate": 0.25,
    "dropout": 0.2,
    "word_dropout": 0.07,
    "adversarial_step": 0.15,
    "ordinal_weight": 0.5,
    "teacher_share": 0.5,
    "title_weight": 0.45,
    "check_every": 1_000,
    "respells": True,
    # The list of words also says what counts as English, and reviews of apps come in many languages.
    "keeps_vocabulary": True,
}
THIRD_ROUND = SECOND_ROUND | {
    "epochs": 1,
    "learning_rate": 9e-4,
    "dropout": 0.15,
    "adversarial_step": 0,
    "length_bonus": 1.2,
}
NARROW_ROUND = THIRD_ROUND | {
    "epochs": 2.3,
    "learning_rate": 3e-3,
    "word_rate": 0.15,
    "dropout": 0.12,
    "word_dropout": 0.06,
    "adversarial_step": 0.1,
    "teacher_share": 0.7,
    "check_every": 1_500,
    "keeps_last": True,
}
LAST_ROUND = NARROW_ROUND | {
    "epochs": 1,
    "learning_rate": 2e-3,
    "word_rate": 0.5,
    "dropout": 0.05,
    "word_dropout": 0.03,
    "adversarial_step": 0,
    "check_every": 10_000,
    "beam": 2,
}
NARROW_WIDTH = 96
_COMPLAINTS, _WRITTEN_REPEATS = 15_000, 4
_LAST_SHARE, _LAST_WEIGHT = 0.17, 0.6
_TRAILS_OFF = re.compile(r"(\.\s?\.|…)\W*$")
_THIRD_SHARE, _THIRD_WEIGHT = 0.3, 0.4

ABOUT = """Gives English reviews a rating from 1 to 5, a title and the deciding words.

Trained on reviews with their authors' own stars and titles: Amazon reviews 2014 (McAuley et al.),
2018 (Ni et al.) and 2023 (Hou et al.), LARA electronics (Wang, Lu and Zhai), Multi-Domain Sentiment (Blitzer et al.),
Women's E-Commerce Clothing (Brooks), and public scrapes of toy reviews (p-vbordei/ProductExplorer) and Zurich
restaurants (fatihsolmaz22/Bachelorarbeit_FS22). The copies used state no licence; the Amazon sets ask for a citation.
Reviews of services are of pet insurers (dgazeyreyn/trustpilot-pet-insurance-reviews) and a social app
(Yes-and/text-analytics-semestral-work), with no stated licence, of airline seats and lounges
(quankiquanki/skytrax-reviews-dataset; CC0), and of fitness apps (Mini-BAR, Wei et al. 2023; MIT).
Word vectors start from GloVe 840B (Pennington, Socher and Manning 2014; PDDL)."""
ROWS = """It is trained in five rounds, and the lines below are of the last. The first reads reviews of products
alone, and the next two add services. The network is then cut to a narrower one, which learns from the stars and from a
teacher: the third round, with a linear model of word pairs. The rows repeat reviews of under five stars, and include
titles and single sentences with their reviews' stars, and made-up short reviews, which are model-labelled."""


def rated(rows: list[dict[str, Any]]) -> list[RatedReview]:
    """Those that have words."""
    return [RatedReview(row["text"], int(row["rating"]), row["title"]) for row in rows if tokenize(row["text"]).words]


def fit_products(reviews: list[RatedReview], validation: list[RatedReview], job: Job) -> Fitted:
    rows = _weighted(reviews) + short_texts.titles(reviews, random.Random(job.seed))
    split = split_ratings(Corpus(rows), Corpus(validation), job.seed)
    return fit_rating(split, replace(job, settings={**FIRST_ROUND, **job.settings}))


def fit_all(
    products: list[RatedReview], services: list[RatedReview], validation: list[RatedReview], job: Job
) -> Fitted:
    """`job.init` is the first round's model."""
    generator, reviews = random.Random(job.seed + 1), products + services
    rows = [
        *_weighted(products),
        *_weighted(services),
        *(review for review in services if review.label in (2, 3, 4)),
        *short_texts.titles(reviews, generator),
        *short_texts.sentences(reviews, generator),
        *short_texts.complaints(_COMPLAINTS, generator),
        *[*short_texts.written("denials", "events")] * _WRITTEN_REPEATS,
    ]
    return fit_rating(*_later_round(rows, validation, SECOND_ROUND, job))


def fit_third(
    products: list[RatedReview], services: list[RatedReview], validation: list[RatedReview], job: Job
) -> Fitted:
    """`job.init` is the second round's model, which has read so many complaints that it takes any fact for one."""
    generator = random.Random(job.seed + 2)
    real = [*_weighted(products), *_weighted(services) * 2, *short_texts.titles(products + services, generator)]
    rows = [
        *generator.sample(real, round(_THIRD_SHARE * len(real))),
        *short_texts.sentences(services * 2, generator),
        *short_texts.complaints(round(_THIRD_SHARE * _COMPLAINTS), generator),
        *[*short_texts.written("denials", "events", "good_*")] * _WRITTEN_REPEATS,
    ]
    # The whole way overshoots: plain complaints begin to pass for praise.
    return _fit_part_way(*_later_round(rows, validation, THIRD_ROUND, job), _THIRD_WEIGHT)


def fit_narrow(
    products: list[RatedReview], services: list[RatedReview], validation: list[RatedReview], job: Job
) -> Fitted:
    """`job.init` is the third round's model, cut to `NARROW_WIDTH`."""
    generator, reviews = random.Random(job.seed + 3), products + services
    rows = [
        *_weighted(reviews),
        *(review for review in services if review.label in (2, 3, 4)),
        *short_texts.titles(reviews, generator),
        *short_texts.sentences(reviews + services, generator),
        *short_texts.complaints(_COMPLAINTS // 2, generator),
        *short_texts.senses(generator),
        *[*short_texts.written()] * 3,
    ]
    return fit_rating(*_later_round(rows, validation, NARROW_ROUND, job))


def fit_last(
    products: list[RatedReview], services: list[RatedReview], validation: list[RatedReview], job: Job
) -> Fitted:
    """`job.init` is the narrow round's model, which is unsure of events. It reads more of them, good and bad."""
    generator, reviews = random.Random(job.seed + 4), products + services
    # The closing marks are not learned, so "Great phone but..." would teach that a title may end at "but".
    whole = [replace(review, title=None) if _TRAILS_OFF.search(review.title or "") else review for review in reviews]
    real = [*_weighted(whole), *short_texts.titles(reviews, generator)]
    rows = [
        *generator.sample(real, round(_LAST_SHARE * len(real))),
        *short_texts.complaints(3 * _COMPLAINTS, generator),
        *short_texts.senses(generator),
        *[*short_texts.written()] * _WRITTEN_REPEATS,
    ]
    # The whole way costs accuracy on real reviews.
    return _fit_part_way(*_later_round(rows, validation, LAST_ROUND, job), _LAST_WEIGHT)


def _later_round(
    rows: list[RatedReview], validation: list[RatedReview], settings: Mapping[str, Any], job: Job
) -> tuple[Split[RatedReview], Job]:
    """Its word vectors come with `job.init`."""
    split = split_ratings(Corpus(rows), Corpus(validation), job.seed)
    return split, replace(job, vectors=None, settings={**settings, **job.settings})


def _fit_part_way(split: Split[RatedReview], job: Job, share: float) -> Fitted:
    prepared = prepare_rating(split, job)
    weights = list(prepared.task.network.parameters())
    before = [weight.detach().clone() for weight in weights]
    run = fit(prepared.task, prepared.task.settings, job)
    for weight, old in zip(weights, before, strict=True):
        weight.detach().lerp_(old.to(weight.device), 1 - share)
    return calibrated(prepared, split, job, [run, f"The weights kept lie {share:.0%} of the way to that step."])


def _weighted(reviews: list[RatedReview]) -> list[RatedReview]:
    """Five-star reviews are most of the data, and each teaches least."""
    return reviews + [review for review in reviews if review.label != 5]

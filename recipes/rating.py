"""The bundled rating model."""

import random
from dataclasses import replace
from typing import Any

from plaudit.corpora.examples import Corpus, RatedReview
from plaudit.text.titles import title_words
from plaudit.training.job import Fitted, Job
from plaudit.training.rating import fit_rating, split_ratings

SETTINGS = {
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
_TITLES_KEPT: dict[Any, float] = {1: 1, 2: 1, 3: 1, 4: 0.4, 5: 0.2}

ABOUT = """Gives English reviews a rating from 1 to 5, a title and the deciding words.

Trained on reviews with their authors' own stars and titles: Amazon reviews 2014 (McAuley et al.),
2018 (Ni et al.) and 2023 (Hou et al.), LARA electronics (Wang, Lu and Zhai), Multi-Domain Sentiment (Blitzer et al.),
Women's E-Commerce Clothing (Brooks), and public scrapes of toy reviews (p-vbordei/ProductExplorer) and Zurich
restaurants (fatihsolmaz22/Bachelorarbeit_FS22). The copies used state no licence; the Amazon sets ask for a citation.
Word vectors start from GloVe 840B (Pennington, Socher and Manning 2014; PDDL)."""
ROWS = """The rows counted below hold each review of under five stars twice. They also include reviews' titles, as
short texts with their reviews' stars."""


def rated(rows: list[dict[str, Any]]) -> list[RatedReview]:
    return [RatedReview(row["text"], int(row["rating"]), row["title"]) for row in rows]


def fit(reviews: list[RatedReview], validation: list[RatedReview], job: Job) -> Fitted:
    generator = random.Random(job.seed)
    # Five-star reviews are most of the data, and each teaches least.
    rows = reviews + [review for review in reviews if review.label != 5]
    rows += [
        RatedReview(review.title, review.label)
        for review in reviews
        if review.title and generator.random() < _TITLES_KEPT[review.label] and title_words(review.title, [])
    ]
    split = split_ratings(Corpus(rows), Corpus(validation), job.seed)
    return fit_rating(split, replace(job, settings={**SETTINGS, **job.settings}))

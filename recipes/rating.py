"""The bundled rating model."""

import random
from dataclasses import replace
from typing import Any

from plaudit.examples import Corpus, RatedReview
from plaudit.text.titles import title_words
from plaudit.training.job import Fitted, Job
from plaudit.training.rating import fit_rating, split_ratings

SETTINGS = {
    "epochs": 2,
    "batch_size": 64,
    "learning_rate": 3e-3,
    "dropout": 0.12,
    "training_tokens": 256,
    "check_every": 1_500,
}
_FIVE_STARS_KEPT = 0.55  # they are most of the data, and each teaches least
_GOOD_TITLES_KEPT = 0.25

ABOUT = """Gives English reviews a rating from 1 to 5, a title and the deciding words.

Trained on reviews with their authors' own stars and titles, from 42 domains: Amazon reviews 2014 (McAuley et al.),
2018 (Ni et al.) and 2023 (Hou et al.), LARA electronics (Wang, Lu and Zhai), Multi-Domain Sentiment (Blitzer et al.),
Women's E-Commerce Clothing (Brooks), and public scrapes of toy reviews (p-vbordei/ProductExplorer) and Zurich
restaurants (fatihsolmaz22/Bachelorarbeit_FS22). The copies used state no licence; the Amazon sets ask for a citation.
Word vectors start from GloVe 840B (Pennington, Socher and Manning 2014; PDDL)."""
ROWS = """Nearly half of the five-star reviews are left out. The rows counted below include reviews' titles, as short
texts with their reviews' stars."""


def rated(rows: list[dict[str, Any]]) -> list[RatedReview]:
    return [RatedReview(row["text"], int(row["rating"]), row["title"]) for row in rows]


def fit(reviews: list[RatedReview], validation: list[RatedReview], job: Job) -> Fitted:
    generator = random.Random(job.seed)
    rows = [review for review in reviews if review.label != 5 or generator.random() < _FIVE_STARS_KEPT]
    rows += [
        RatedReview(review.title, review.label)
        for review in rows
        if review.title
        and (review.label in (1, 2) or generator.random() < _GOOD_TITLES_KEPT)
        and title_words(review.title, [])
    ]
    split = split_ratings(Corpus(rows), Corpus(validation), job.seed)
    return fit_rating(split, replace(job, settings={**SETTINGS, **job.settings}))

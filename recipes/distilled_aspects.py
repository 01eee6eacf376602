"""Raw reviews from every domain, marked by a pretrained encoder that is fine-tuned on DMASTE."""

import random
from collections import defaultdict
from dataclasses import replace
from typing import Any

from plaudit.corpora.examples import AspectReview, Corpus
from plaudit.training.aspects import fit_aspects, split_aspects
from plaudit.training.job import Fitted, Job
from recipes.corpora import Corpora

TEACHER = {"epochs": 3, "batch_size": 12, "encoder_rate": 1.5e-4, "learning_rate": 2e-3, "check_every": 10_000}

_REVIEWS_A_GROUP = 1_200
_LONGEST_REVIEW = 600

ABOUT = """Some training rows are model-labelled: {teacher}, fine-tuned on DMASTE, marked raw reviews from
the rating model's training files, of products and of services."""


def fit_teacher(corpora: Corpora, encoder: str, job: Job) -> Fitted:
    """The other corpora draw spans differently, and only DMASTE has whole reviews."""
    split = split_aspects(Corpus(corpora["dmaste-train"]), Corpus(corpora["dmaste-valid"]), job.seed)
    return fit_aspects(split, replace(job, encoder=encoder, vectors=None, settings={**TEACHER, **job.settings}))


def teach(teacher: Fitted, reviews: list[dict[str, Any]], seed: int) -> list[AspectReview]:
    """As many low ratings as high ones where a domain has them, since complaints are what users look for."""
    groups = defaultdict(list)
    for row in random.Random(seed).sample(reviews, len(reviews)):
        if len(row["text"]) <= _LONGEST_REVIEW:
            groups[row["domain"], row["rating"] > 3].append(row["text"])
    texts = [text for group in groups.values() for text in group[:_REVIEWS_A_GROUP]]
    results = teacher.analyzer().analyze(texts, ["aspects"])
    return [AspectReview(result.text or "", tuple(result.aspects)) for result in results if result.aspects is not None]

"""An aspects model distilled from a pretrained encoder that is fine-tuned on the marked corpora. It wants a GPU."""

import random
from collections import defaultdict
from dataclasses import replace
from typing import Any

from plaudit.examples import AspectReview, Corpus
from plaudit.text.tokens import tokenize
from plaudit.training.aspects import fit_aspects, split_aspects
from plaudit.training.job import Fitted, Job
from recipes.corpora import (
    CONJUNCTIONS,
    Corpora,
    common_terms,
    for_polarity,
    joined,
    mentions,
    polarity_rows,
    validation_rows,
)
from recipes.texts import sentences_of

TEACHER = {"epochs": 4, "batch_size": 32, "encoder_rate": 5e-5, "check_every": 10_000}
STUDENT = {"epochs": 6, "batch_size": 256, "learning_rate": 3e-3, "dropout": 0.15, "check_every": 10_000}

_REVIEWS_A_DOMAIN = 9_000
_LONGEST_REVIEW = 1_200
_SENTENCES, _CONTRASTS = 130_000, 70_000
# The corpora draw spans differently. The teacher sees this word before the others, and so answers as DMASTE would.
_OTHER_STYLE = "¶"

ABOUT = """Most training rows are model-labelled: {teacher}, fine-tuned on those corpora, marked raw reviews from the
rating model's training data, whose sources and terms are in that model's card."""


def fit_teacher(corpora: Corpora, encoder: str, job: Job) -> Fitted:
    oats = random.Random(job.seed).sample(corpora["oats-train"], len(corpora["oats-train"]))
    groups = [oats[at : at + 4] for at in range(0, len(oats), 4)] + [[review] for review in corpora["acos-train"]]
    restyled = [joined([AspectReview(_OTHER_STYLE, ()), *group]) for group in groups]
    rows = [*corpora["dmaste-train"] * 2, *restyled, *polarity_rows(corpora)]
    split = split_aspects(Corpus(rows), Corpus(validation_rows(corpora)), job.seed)
    return fit_aspects(split, replace(job, encoder=encoder, vectors=None, settings={**TEACHER, **job.settings}))


def teach(teacher: Fitted, reviews: list[dict[str, Any]], seed: int) -> list[AspectReview]:
    """Raw reviews marked in full; then sentences, alone and joined, with a sentiment for each thing they mention."""
    generator = random.Random(seed)
    by_domain = defaultdict(list)
    # Low ratings go first, since complaints are what users look for and the corpora have few.
    for row in sorted(generator.sample(reviews, len(reviews)), key=lambda row: row["rating"] > 3):
        if len(row["text"]) <= _LONGEST_REVIEW:
            by_domain[row["domain"]].append(row["text"])
    texts = [text for domain in by_domain.values() for text in domain[:_REVIEWS_A_DOMAIN]]
    analyzer = teacher.analyzer()
    marked = [
        AspectReview(result.text or "", tuple(result.aspects))
        for result in analyzer.analyze(texts, ["aspects"])
        if result.aspects is not None
    ]

    things = common_terms(marked, least=15)
    sentences = [
        sentence
        for text in generator.sample(texts, len(texts) // 2)
        for sentence in sentences_of(text)
        if len(sentence) < 250 and not things.isdisjoint(tokenize(sentence).words)
    ]
    short = [sentence.rstrip(".!") for sentence in sentences if len(sentence) < 70]
    contrasts = [
        generator.choice(CONJUNCTIONS).join(generator.sample(short, generator.choice((2, 2, 3)))) + "."
        for _ in range(min(_CONTRASTS, len(short)))
    ]
    mentioning = sentences[:_SENTENCES] + contrasts
    terms = [[(span.start, span.end) for span in mentions(text, things)] for text in mentioning]
    judged = analyzer.analyze(mentioning, ["aspects"], terms)
    return marked + for_polarity(AspectReview(r.text or "", tuple(r.aspects)) for r in judged if r.aspects)


def fit_student(corpora: Corpora, taught: list[AspectReview], job: Job) -> Fitted:
    polarity = polarity_rows(corpora) + for_polarity([*corpora["oats-train"], *corpora["acos-train"]])
    rows = [*taught, *corpora["dmaste-train"] * 3, *polarity]
    split = split_aspects(Corpus(rows), Corpus(validation_rows(corpora)), job.seed)
    return fit_aspects(split, replace(job, settings={**STUDENT, **job.settings}))

"""A rating model distilled from a fine-tuned pretrained encoder. It wants a GPU."""

import random
from dataclasses import replace

from plaudit.corpora.examples import Corpus, RatedReview
from plaudit.text.titles import title_words
from plaudit.text.tokens import tokenize
from plaudit.training.job import Fitted, Job
from plaudit.training.rating import fit_rating, split_ratings
from recipes.texts import sentences_of

TEACHER = {
    "titles": False,
    "calibrate": False,
    "epochs": 1,
    "batch_size": 96,
    "encoder_rate": 4e-5,
    "training_tokens": 256,
    "check_every": 10_000,
}
STUDENT = {
    "epochs": 8,
    "batch_size": 512,
    "learning_rate": 4e-3,
    "dropout": 0.15,
    "check_every": 10_000,
    "grounded_titles": True,
}

ABOUT = """Beside the stars it learns the probabilities of {teacher}, fine-tuned on the same reviews. The rows counted
below include excerpts and titles of those reviews, which are model-labelled by that teacher."""


def fit_teacher(reviews: list[RatedReview], validation: list[RatedReview], encoder: str, job: Job) -> Fitted:
    split = split_ratings(Corpus(reviews), Corpus(validation), job.seed)
    return fit_rating(split, replace(job, encoder=encoder, vectors=None, settings={**TEACHER, **job.settings}))


def excerpts(reviews: list[RatedReview], seed: int) -> list[str]:
    """Titles and runs of sentences. They teach short texts, and most come from the rarer, lower ratings."""
    texts, generator = [], random.Random(seed)
    for review in reviews:
        is_low = review.label in (1, 2, 3)
        if review.title and (is_low or generator.random() < 0.25) and title_words(review.title, []):
            texts.append(review.title)
        if len(review.text) < 3_000 and (is_low or generator.random() < 0.4):
            sentences = sentences_of(review.text)
            for most in (1, 2, 6) if is_low else (generator.choice((1, 5)),):
                if len(sentences) > 1:
                    count = generator.randint(1, min(most, len(sentences) - 1))
                    first = generator.randint(0, len(sentences) - count)
                    texts.append(" ".join(sentences[first : first + count]))
    return [text for text in dict.fromkeys(texts) if tokenize(text).words]


def teach(teacher: Fitted, reviews: list[RatedReview], seed: int) -> list[RatedReview]:
    """The reviews with the teacher's probabilities, then excerpts with the teacher's label too."""
    extra = excerpts(reviews, seed)
    results = teacher.analyzer().analyze([*(review.text for review in reviews), *extra], ["rating"])
    taught = []
    for review, result in zip([*reviews, *[None] * len(extra)], results, strict=True):
        if result.rating:
            review = review or RatedReview(result.text or "", result.rating.label)
            taught.append(replace(review, probabilities=tuple(result.rating.probabilities.values())))
    return taught


def fit_student(taught: list[RatedReview], validation: list[RatedReview], job: Job) -> Fitted:
    split = split_ratings(Corpus(taught), Corpus(validation), job.seed)
    return fit_rating(split, replace(job, settings={**STUDENT, **job.settings}))

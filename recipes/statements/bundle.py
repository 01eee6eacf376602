"""The bundled statements model: two large teachers learn from the labels, and teach the two small networks."""

import pickle
import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from plaudit.corpora.examples import StatementReview
from plaudit.training.embedder import Embedding
from plaudit.training.job import Job
from recipes.statements import encoder
from recipes.statements.made_up import MadeUp, composed_reviews, made_up_businesses, unmarked_stretches
from recipes.statements.real import added_rows, english_reviews, given_rows, real_businesses
from recipes.statements.tagger_teacher import TaggerTeacher
from recipes.statements.teacher import untuned_teacher
from recipes.statements.tickets import term_businesses, verdicts

Kept = TypeVar("Kept")


@dataclass
class Stages:
    """Each stage's result is kept in the folder `work`, where a rerun finds it."""

    data: Path
    work: Path
    job: Job

    def kept(self, name: str, make: Callable[[random.Random], Kept]) -> Kept:
        if not (path := self.work / f"{name}.pickle").exists():
            self.job.log(f"Making the {name}.")
            self.work.mkdir(parents=True, exist_ok=True)
            path.write_bytes(pickle.dumps(make(random.Random(self.job.seed))))
        result: Kept = pickle.loads(path.read_bytes())
        return result

    @cached_property
    def made_up(self) -> list[MadeUp]:
        return made_up_businesses()

    def labelled_reviews(self, composed_share: float, generator: random.Random) -> list[StatementReview]:
        reviews, nothing = english_reviews([*given_rows(self.data, "train"), *added_rows(self.data)]), verdicts()
        for business in self.made_up:
            composed = composed_reviews(business, nothing, generator)
            reviews += [*business.reviews, *(review for review in composed if generator.random() < composed_share)]
        return reviews

    def tagger_teacher(self, generator: random.Random) -> TaggerTeacher:
        teacher = TaggerTeacher()
        teacher.learn(self.labelled_reviews(0.3, generator), generator, self.job.log)
        return teacher

    def ticket_batches(self, embedding: Embedding, generator: random.Random) -> list[encoder.Batch]:
        """Real statements come twice, being fewer and worth more."""
        stretches = unmarked_stretches(review for business in self.made_up for review in business.reviews)
        scraps = [" ".join(stretch.split()[:2]) for stretch in generator.sample(stretches, len(stretches) // 10)]
        businesses = [*self.made_up, *real_businesses(self.data) * 2, *term_businesses()]
        batches = encoder.epoch(businesses, [*verdicts() * 12, *stretches, *scraps], generator, vague=5)
        brands = encoder.unheard_words(embedding, batches)
        return [encoder.roughened(batch, generator.choice(brands), generator) for batch in batches]

    def encoder_teacher(self, generator: random.Random) -> Embedding:
        teacher = untuned_teacher()
        encoder.learn_tickets(teacher, self.ticket_batches(teacher, generator), 6e-5, self.job.log)
        return teacher

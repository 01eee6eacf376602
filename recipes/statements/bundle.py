"""The bundled statements model: two large teachers learn from the labels, and teach the two small networks."""

import pickle
import random
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TypeVar

from torch import Tensor

from plaudit.corpora.examples import Corpus, StatementReview
from plaudit.runtime.analyzer import load
from plaudit.training.embedder import Embedding, from_bert
from plaudit.training.job import Fitted, Job
from plaudit.training.saving import save_model
from plaudit.training.statement_task import TaughtReview
from plaudit.training.statements import fit_statements, split_statements
from recipes.rating_rounds import Rounds
from recipes.statements import encoder
from recipes.statements.distilling import distil, embedded
from recipes.statements.made_up import MadeUp, composed_reviews, made_up_businesses, unmarked_stretches
from recipes.statements.real import added_rows, english_reviews, given_rows, real_businesses
from recipes.statements.tagger_teacher import TaggerTeacher
from recipes.statements.teacher import TEACHER, untuned_teacher
from recipes.statements.tickets import term_businesses, verdicts
from recipes.statements.unlabelled import surprising_sentences, unlabelled_texts
from recipes.texts import HELD_OUT

_ROUND = {"batch_size": 96, "dropout": 0.15, "word_rate": 0.3, "check_every": 10_000}
FIRST_ROUND = _ROUND | {"epochs": 5, "learning_rate": 4e-3}
SECOND_ROUND = _ROUND | {"epochs": 1, "learning_rate": 1.5e-3, "kind_weight": 2}
# Lower than the one that finds most exact spans: a report sets doubtful statements aside unless they fit an issue.
THRESHOLD = 0.3

ABOUT = f"""Marks the problems, safety reports and requests in English reviews, and gives each a vector by which reports
group them into issues.

All of its labels are model-labelled. The real reviews come from the rating model's sources, whose terms are in its
card, and from reviews of pet insurers, a social app, airlines (Skytrax; CC0) and fitness apps (Wei et al. 2023; MIT).
Apart from the two licences named, these copies state none. The rest of the text is made up, by a language model, and is
in `recipes/statements/labels/`.

The tagger starts from the rating model's reader, and the encoder from {encoder.ENCODER}.
Each is taught by a tuned copy of {TEACHER}. Both of these are by Sentence Transformers
(Apache-2.0)."""

Kept = TypeVar("Kept")
Pools = list[tuple[list[str], Tensor]]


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

    def taught_reviews(self, generator: random.Random) -> dict[str, list[TaughtReview]]:
        teacher = self.kept("tagger teacher", self.tagger_teacher)
        texts = unlabelled_texts(self.data, self._labelled_texts(), generator)
        return {domain: list(teacher.teach(own)) for domain, own in texts.items()}

    def ticket_batches(self, embedding: Embedding, generator: random.Random) -> list[encoder.Batch]:
        """Real statements come twice. Made-up ones are thinned, since more of them for one ticket teach no more."""
        stretches = unmarked_stretches(review for business in self.made_up for review in business.reviews)
        scraps = [" ".join(stretch.split()[:2]) for stretch in generator.sample(stretches, len(stretches) // 10)]
        thinned = [business.thinned(7, generator) for business in self.made_up]
        businesses = [*thinned, *real_businesses(self.data) * 2, *term_businesses()]
        batches = encoder.epoch(businesses, [*verdicts() * 12, *stretches, *scraps], generator, vague=5)
        brands = encoder.unheard_words(embedding, (text for batch in batches for _, text in batch))
        return [
            [(ticket, encoder.rough(text, brand, generator)) for ticket, text in batch]
            for batch, brand in zip(batches, generator.choices(brands, k=len(batches)), strict=True)
        ]

    def encoder_teacher(self, generator: random.Random) -> Embedding:
        teacher = untuned_teacher()
        encoder.learn_tickets(teacher, self.ticket_batches(teacher, generator), 6e-5, self.job.log)
        return teacher

    def labelled_pools(self, generator: random.Random) -> Pools:
        """The tickets' texts by business, with the teacher's vector of each."""
        teacher = self.kept("encoder teacher", self.encoder_teacher)
        thinned = [business.thinned(10, generator) for business in self.made_up]
        pools = [business.texts() for business in [*thinned, *real_businesses(self.data)]]
        brands = encoder.unheard_words(teacher, chain.from_iterable(pools))
        pools = [[encoder.rough(text, generator.choice(brands), generator) for text in pool] for pool in pools]
        stretches = unmarked_stretches(review for business in self.made_up for review in business.reviews)
        pools += [business.texts() for business in term_businesses()]
        return _placed(teacher, [*pools, [*verdicts(), *generator.sample(stretches, 2_000)]])

    def taught_pools(self, _: random.Random) -> Pools:
        """The same for the statements that the tagger's teacher found."""
        domains = self.kept("taught reviews", self.taught_reviews).values()
        pools = [[said.text for review in reviews for said in review.statements] for reviews in domains]
        return _placed(self.kept("encoder teacher", self.encoder_teacher), pools)

    def small_encoder(self, generator: random.Random) -> Embedding:
        student = from_bert(encoder.ENCODER)
        pools = [*self.kept("labelled pools", self.labelled_pools), *self.kept("taught pools", self.taught_pools)]
        taught = {text: vector for texts, vectors in pools for text, vector in zip(texts, vectors, strict=True)}
        distil(student, [texts for texts, _ in pools], taught, generator, self.job.log)
        return student

    def first_tagger(self, generator: random.Random) -> Fitted:
        start = Rounds(self.data, HELD_OUT, self.job).first()
        return self._tagger(start, FIRST_ROUND, self._tagger_reviews(generator))

    def surprising_reviews(self, generator: random.Random) -> list[TaughtReview]:
        """Sentences on which the first tagger goes against the stars. It takes much short praise for a complaint."""
        save_model(self.kept("first tagger", self.first_tagger), self.work / "first", self.validation, [])
        texts = surprising_sentences(self.data, load(self.work / "first"), self._labelled_texts(), generator)
        return list(self.kept("tagger teacher", self.tagger_teacher).teach(texts))

    def small_tagger(self, generator: random.Random) -> Fitted:
        surprising = self.kept("surprising reviews", self.surprising_reviews)
        earlier = [review for review in self._tagger_reviews(generator) if generator.random() < 0.6]
        fitted = self._tagger(self.work / "first", SECOND_ROUND, [*earlier, *surprising * 4])
        return replace(fitted, manifest=fitted.manifest.model_copy(update={"threshold": THRESHOLD}))

    def _tagger_reviews(self, generator: random.Random) -> list[StatementReview]:
        taught = chain.from_iterable(self.kept("taught reviews", self.taught_reviews).values())
        return [*self.labelled_reviews(1, generator), *taught]

    def _tagger(self, parent: Path, settings: Mapping[str, float], reviews: list[StatementReview]) -> Fitted:
        split = split_statements(Corpus(reviews), Corpus(self.validation), self.job.seed)
        return fit_statements(split, replace(self.job, init=parent, vectors=None, settings=settings))

    def _labelled_texts(self) -> list[str]:
        rows = [*given_rows(self.data, "train"), *given_rows(self.data, "valid"), *added_rows(self.data)]
        return [row["text"] for row in rows]

    @cached_property
    def validation(self) -> list[StatementReview]:
        return english_reviews(given_rows(self.data, "valid"))

    def names(self) -> list[str]:
        """The tickets' names, and the summaries that several real statements share."""
        uses = Counter(said["summary"] for row in given_rows(self.data, "train") for said in row["statements"])
        tickets = (ticket for business in [*self.made_up, *real_businesses(self.data)] for ticket in business.tickets)
        shared = {summary for summary, count in uses.items() if count > 1}
        return sorted(shared | {ticket.name for ticket in tickets if len(ticket.quotes) > 1})


def _placed(teacher: Embedding, pools: list[list[str]]) -> Pools:
    distinct = (sorted({text.casefold() for text in pool}) for pool in pools)
    return [(texts, embedded(teacher, texts)) for texts in distinct if len(texts) > 1]


def make(data: Path, output: Path, job: Job, command: str) -> None:
    stages = Stages(data, job.checkpoints or output.parent, job)
    embedding = replace(stages.kept("small encoder", stages.small_encoder), names=stages.names(), verdicts=verdicts())
    fitted = replace(stages.kept("small tagger", stages.small_tagger), embedding=embedding)
    save_model(fitted, output, stages.validation, [ABOUT, command])

"""Rated reviews with titles, and training a system on them."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import torch

from plaudit.corpora.examples import RatedReview
from plaudit.errors import DataError
from plaudit.papers.dataset import Dataset, Trained
from plaudit.papers.lgdsc.systems import BASELINES, DUAL_VIEW, HSSC, LGDSC
from plaudit.papers.lgdsc.task import PaperTask
from plaudit.papers.records import Predictions
from plaudit.papers.system import System
from plaudit.settings import RATING_PRESETS, RatingSettings, changed
from plaudit.support.atomic import replacing
from plaudit.text.markup import plain
from plaudit.text.titles import title_words
from plaudit.text.tokens import Tokens, tokenize
from plaudit.training.fitting import fit
from plaudit.training.job import Job
from plaudit.training.rating import prepare_rating
from plaudit.training.splits import Split
from plaudit.training.vectors import WordVectors, word2vec

ROUGES = ("rouge1", "rouge2", "rougeL")

_REDUCED = changed(
    RATING_PRESETS["paper"],
    {
        "vocabulary_size": 10_000,
        "embedding_width": 32,
        "width": 32,
        "attention_width": 8,
        "title_width": 16,
        "title_vocabulary": 500,
        "title_tokens": 6,
        "beam": 1,
        "training_tokens": 64,
        "sum_title_loss": False,
        "title_weight": 0.05,  # at the paper's 0.8, so narrow an encoder learns titles and hardly any rating
        "epochs": 2,
        "batch_size": 64,
        "learning_rate": 1.5e-2,
        "schedule": "linear",
        "patience": 8,
    },
)
_TOY = {"embedding_width": 7, "width": 6, "attention_width": 5, "title_width": 3, "title_tokens": 4, "beam": 3}
PRESETS = {"reduced": _REDUCED, "paper": RATING_PRESETS["paper"], "toy": changed(_REDUCED, _TOY)}


@dataclass
class ReviewData(Dataset):
    training: list[RatedReview]
    validation: list[RatedReview]
    test: list[RatedReview]
    folder: Path  # for the word vectors

    @property
    def mapped(self) -> Sequence[System]:
        return [HSSC, DUAL_VIEW, LGDSC]

    @cached_property
    def _words(self) -> list[list[str]]:
        return [tokenize(review.text).words for review in self.training]

    @cached_property
    def _test_tokens(self) -> list[Tokens]:
        return [tokenize(review.text) for review in self.test]

    def vectors(self, width: int) -> WordVectors:
        """word2vec on the training reviews and titles, learned once for every system and seed."""
        path = self.folder / f"word2vec-{self.data_hash}-{width}.npz"
        if not path.exists():
            titles = [tokenize(review.title or "").words for review in self.training]
            learned = word2vec([*self._words, *titles], width, seed=0)
            with replacing(path) as draft:
                np.savez_compressed(draft, words=np.array(learned.words, str), matrix=learned.matrix.astype(np.float16))
        with np.load(path) as saved:
            return WordVectors("word2vec", saved["words"].tolist(), saved["matrix"])

    def prepare(self, system: System, settings: RatingSettings, seed: int) -> PaperTask:
        """The product's own preparation, with the system's network and task in place of its own."""
        if settings.adversarial_step:
            raise DataError("Not every system of the paper can take an adversarial_step. Leave it out.")
        rows = self._rows(system.share, seed)
        split = Split(
            [self.training[row] for row in rows], [self._words[row] for row in rows], self.validation, Counter()
        )
        # A narrower word table takes the principal components of the paper's vectors.
        vectors = self.vectors(max(settings.embedding_width, PRESETS["paper"].embedding_width))
        job = Job(settings=settings.model_dump(), vectors=vectors, seed=seed)
        prepared = prepare_rating(split, job)
        task = prepared.task
        torch.manual_seed(seed)
        network = system.network(task.settings, len(task.indexer.vocabulary), task.network.descriptions)
        prepared.start.load_into(network)
        return network.task(**vars(replace(task, network=network)))

    def _rows(self, share: float, seed: int) -> list[int]:
        """The same share of each label's training rows."""
        by_label = defaultdict(list)
        for row in np.random.default_rng(seed).permutation(len(self.training)).tolist():
            by_label[self.training[row].label].append(row)
        return sorted(row for rows in by_label.values() for row in rows[: math.ceil(share * len(rows))])

    def _titles_scored(self, system: System) -> bool:
        """Beam search is slow, so only Table 2's rows, under any name, and variants write the test titles."""

        def identity(system: System) -> tuple[type, RatingSettings, float]:
            return system.network, changed(self.settings, system.settings), system.share

        in_table = bool(system.revision) or identity(system) in map(identity, [*BASELINES, LGDSC])
        return in_table and identity(system)[1].titles

    def train(self, system: System, settings: RatingSettings, job: Job) -> Trained:
        task = self.prepare(system, settings, job.seed)
        # A share of the rows gets as many steps as all of them, or its curve would measure the length of training.
        summary = fit(task, changed(task.settings, {"epochs": settings.epochs and settings.epochs / system.share}), job)
        reviews = list(map(task.as_tested, self._test_tokens))
        batches = list(task.test_batches(reviews))
        titles = task.write_titles(reviews, batches) if self._titles_scored(system) else None
        predictions = {
            "validation": Predictions(truth=task.truth(self.validation), answers=task.answer(task.held_out)),
            "test": Predictions(truth=task.truth(self.test), answers=task.answer(batches), titles=titles),
        }
        return Trained(task.network, summary, predictions)

    def title_scores(self, titles: Sequence[str]) -> dict[str, float]:
        """ROUGE F1 without stemming, over the test rows whose title is not automatic."""
        from rouge_score.rouge_scorer import RougeScorer

        scorer = RougeScorer(ROUGES)
        scores = [
            scorer.score(plain(review.title or ""), title)
            for review, tokens, title in zip(self.test, self._test_tokens, titles, strict=True)
            if title_words(review.title, tokens.words)
        ]
        return {name: float(np.mean([score[name].fmeasure for score in scores])) for name in ROUGES if scores}

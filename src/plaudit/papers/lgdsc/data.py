"""Rated reviews with titles, and training a system on them."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from plaudit.corpora.examples import RatedReview
from plaudit.errors import DataError
from plaudit.papers.dataset import Dataset, Trained, read_glove
from plaudit.papers.lgdsc.linear import Tfidf
from plaudit.papers.lgdsc.presets import PRESETS
from plaudit.papers.lgdsc.systems import BASELINES, DUAL_VIEW, HSSC, LGDSC, UNDESCRIBED
from plaudit.papers.lgdsc.task import PaperTask
from plaudit.papers.records import Predictions
from plaudit.papers.system import System
from plaudit.settings import changed
from plaudit.support.atomic import replacing
from plaudit.text.describe import ordered_labels
from plaudit.text.markup import plain
from plaudit.text.titles import title_words
from plaudit.text.tokens import Tokens, tokenize
from plaudit.training.fitting import fit
from plaudit.training.job import Job
from plaudit.training.rating import Prepared, prepare_rating
from plaudit.training.splits import Split
from plaudit.training.vectors import WordVectors, word2vec

ROUGES = ("rouge1", "rouge2", "rougeL")

# The settings that decide the vocabulary, the word table and the descriptions.
_PREPARING = ("vocabulary_size", "embedding_width", "title_vocabulary", "beam", "strategy", "description_words")
_LENT = ("reader.", "decoder.")
_COMMON_WORDS = 3_000


def sample_labels(reviews: Sequence[RatedReview], how_many: Callable[[int], int], seed: int) -> list[int]:
    """Row numbers, in order. `how_many` takes the count of a label's rows, and gives the count to keep."""
    by_label = defaultdict(list)
    for row in np.random.default_rng(seed).permutation(len(reviews)).tolist():
        by_label[reviews[row].label].append(row)
    return sorted(row for rows in by_label.values() for row in rows[: how_many(len(rows))])


def _borrow(network: nn.Module, lent: Mapping[str, Tensor], name: str) -> None:
    own = {key: weight for key, weight in network.state_dict().items() if key.startswith(_LENT)}
    if misfit := next((key for key in own if key not in lent or lent[key].shape != own[key].shape), None):
        raise DataError(f"{name} changes {misfit}, which this table's warm start lends. Add it to lgdsc-table-2.")
    network.load_state_dict({key: lent[key] for key in own}, strict=False)


@dataclass
class ReviewData(Dataset):
    training: list[RatedReview]
    validation: list[RatedReview]
    test: list[RatedReview]
    folder: Path  # for the word vectors that are learned here
    glove: Path | None = None  # read in their place
    is_standard: bool = False  # runs keep their last step, and read the test reviews whole
    _prepared: dict[tuple[Any, ...], Prepared] = field(default_factory=dict, init=False)

    @property
    def mapped(self) -> Sequence[System]:
        return [HSSC, DUAL_VIEW, LGDSC]

    def keeps_weights(self, system: System, seed: int) -> bool:
        return super().keeps_weights(system, seed) or (self.is_standard and self.is_same(system, UNDESCRIBED))

    @cached_property
    def _words(self) -> list[list[str]]:
        return [tokenize(review.text).words for review in self.training]

    @cached_property
    def _test_tokens(self) -> list[Tokens]:
        return [tokenize(review.text) for review in self.test]

    def vectors(self, width: int) -> WordVectors:
        """GloVe, or word2vec on the training reviews and titles, learned once for every system and seed."""
        if self.glove:
            return read_glove(self.glove)
        path = self.folder / f"word2vec-{self.data_hash}-{width}.npz"
        if not path.exists():
            titles = [tokenize(review.title or "").words for review in self.training]
            learned = word2vec([*self._words, *titles], width, seed=0)
            with replacing(path) as draft:
                np.savez_compressed(draft, words=np.array(learned.words, str), matrix=learned.matrix.astype(np.float16))
        with np.load(path) as saved:
            return WordVectors("word2vec", saved["words"].tolist(), saved["matrix"])

    def prepare(self, system: System, seed: int, lent: Mapping[str, Tensor] | None = None) -> PaperTask:
        """The product's own preparation, with the system's network and task in place of its own."""
        settings = self.settings_of(system)
        if settings.adversarial_step:
            raise DataError("Not every system of the paper can take an adversarial_step. Leave it out.")
        prepared = self._shared(system, seed, {name: getattr(settings, name) for name in _PREPARING})
        task, vocabulary = prepared.task, prepared.task.indexer.vocabulary
        settings = changed(settings, task.settings.model_dump(include={*_PREPARING}))
        torch.manual_seed(seed)
        network = system.network(settings, len(vocabulary), task.network.descriptions.clone())
        prepared.start.load_into(network)
        if lent:
            _borrow(network, lent, system.name)
        words = enumerate(vocabulary.words[:_COMMON_WORDS])
        network.begin(torch.tensor([row for row, word in words if word.isalpha()]))
        lengths = [min(len(self._words[row]), settings.training_tokens) for row in self._rows(system, seed)]
        indexer = replace(task.indexer, respells=settings.respells)
        return network.task(network, settings, indexer, task.labels, task.examples, lengths, task.validation)

    def _shared(self, system: System, seed: int, settings: dict[str, Any]) -> Prepared:
        """Counting the words takes a tenth as long as a run, and one run after another needs the same counts."""
        key = (system.share, system.rows, seed, *settings.values())
        if key not in self._prepared:
            rows = self._rows(system, seed)
            split = Split(
                [self.training[row] for row in rows], [self._words[row] for row in rows], self.validation, Counter()
            )
            # A narrower word table takes the principal components of the paper's vectors.
            vectors = self.vectors(max(settings["embedding_width"], PRESETS["paper"].embedding_width))
            job = Job(settings=self.settings.model_dump() | settings, vectors=vectors, seed=seed)
            self._prepared = {key: prepare_rating(split, job)}
        return self._prepared[key]

    def _rows(self, system: System, seed: int) -> list[int]:
        """The same share of each label's training rows."""
        share = system.rows / len(self.training) if system.rows else system.share
        return sample_labels(self.training, lambda count: math.ceil(share * count), seed)

    def _titles_scored(self, system: System) -> bool:
        """Beam search is slow, so only Table 2's rows, under any name, and variants write the test titles."""
        in_table = bool(system.revision) or any(self.is_same(system, other) for other in [*BASELINES, LGDSC])
        return in_table and self.settings_of(system).titles

    def train(self, system: System, job: Job, lent: Mapping[str, Tensor]) -> Trained:
        if system.network is Tfidf:
            return self._train_linear(system, job.seed)
        task = self.prepare(system, job.seed, lent)
        settings = task.settings
        task.skips_validation = self.is_standard and settings.schedule == "linear"
        if settings.epochs:
            # On a share of the rows a run makes more passes, or its curve would measure the length of training.
            passes = system.share**-0.5 if self.is_standard else 1 / system.share
            settings = changed(settings, {"epochs": settings.epochs * passes})
        summary = fit(task, settings, job)
        reviews = self._test_tokens if self.is_standard else list(map(task.as_tested, self._test_tokens))
        batches = list(task.test_batches(reviews))
        titles = task.write_titles(reviews, batches) if self._titles_scored(system) else None
        predictions = {
            "validation": Predictions(truth=task.truth(self.validation), answers=task.answer(task.held_out)),
            "test": Predictions(truth=task.truth(self.test), answers=task.answer(batches), titles=titles),
        }
        return Trained(task.network, summary, predictions, task.descriptions())

    def _train_linear(self, system: System, seed: int) -> Trained:
        labels, rows = ordered_labels(review.label for review in self.training), self._rows(system, seed)
        parts = {"validation": self.validation, "test": self.test}
        texts = {
            "validation": [tokenize(review.text).words for review in self.validation],
            "test": [tokens.words for tokens in self._test_tokens],
        }
        truth = {part: [labels.index(review.label) for review in reviews] for part, reviews in parts.items()}
        wanted = [labels.index(self.training[row].label) for row in rows]
        linear = Tfidf([self._words[row] for row in rows], wanted, texts["validation"], truth["validation"], seed)
        predictions = {part: Predictions(truth=truth[part], answers=linear.answer(texts[part])) for part in parts}
        return Trained(None, f"Kept C = {linear.model.C}.", predictions)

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

"""The product's training task, with what a comparison of systems adds: answers for whole test sets."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import torch

from plaudit.corpora.examples import RatedReview
from plaudit.evaluation.metrics import confusion_matrix, macro_f1
from plaudit.runtime.titles import TitleWriter
from plaudit.text.indexing import batches_by_length, pad
from plaudit.text.titles import copy_slots
from plaudit.text.tokens import Tokens, tokenize
from plaudit.text.vocabulary import PAD, UNKNOWN
from plaudit.training.rating_task import RatingTask
from plaudit.training.torch_graphs import TorchGraphs, as_tensors

Batch = tuple[list[int], dict[str, np.ndarray]]  # row numbers, and the inputs of `Lgdsc.judge`


class PaperTask(RatingTask):
    network: Any
    skips_validation = False  # a short run whose rate falls to zero ends at its best

    def _title(self, words: list[str], title: list[str], padded_length: int) -> tuple[np.ndarray, ...]:
        slots, previous, targets = super()._title(words, title, padded_length)
        if not self.network.copies:
            targets = np.where(targets < self.settings.title_vocabulary, targets, UNKNOWN)
        return slots, previous, targets

    def as_tested(self, review: Tokens) -> Tokens:
        """At most twice the training length, as in the paper, whose reviews have up to 800 tokens against 400.

        Eq. 23 grows with a review's length, so a wider gap would count against LGDSC alone.
        """
        most = 2 * self.settings.training_tokens
        return review if len(review.words) <= most else tokenize(review.text[: review.spans[most - 1][1]])

    def test_batches(self, reviews: Sequence[Tokens]) -> Iterator[Batch]:
        """Reviews with neither title nor label."""
        most_tokens = 32_768 if self._device.type == "cuda" else 16_384
        for rows in batches_by_length([len(review.words) for review in reviews], most_tokens, most_tokens // 32):
            texts = [reviews[row].words for row in rows]
            indexed = [self.indexer.index(words) for words in texts]
            slots = [
                np.array(copy_slots(words, text.ids.tolist(), self.settings.title_vocabulary))
                for words, text in zip(texts, indexed, strict=True)
            ]
            yield rows, self.indexer.batch(indexed) | {"slots": pad(slots)[0]}

    @property
    def _device(self) -> torch.device:
        return self.network.descriptions.device

    def descriptions(self) -> dict[str, list[str]]:
        words, described = self.indexer.vocabulary.words, self.network.described().tolist()
        return {
            str(label): [words[row] for row in rows if row != PAD]
            for label, rows in zip(self.labels, described, strict=True)
        }

    def truth(self, reviews: Sequence[RatedReview]) -> list[int]:
        return [self.labels.index(review.label) for review in reviews]

    @torch.no_grad()
    def answer(self, batches: Sequence[Batch]) -> list[int]:
        answers = np.zeros(sum(len(rows) for rows, _ in batches), int)
        for rows, inputs in batches:
            answers[rows] = self.network.judge(**as_tensors(inputs, self._device)).argmax(dim=-1).cpu().numpy()
        return answers.tolist()

    def write_titles(self, reviews: Sequence[Tokens], batches: Sequence[Batch]) -> list[str]:
        graphs = TorchGraphs(self.network)
        titles: dict[int, str] = {}
        writer = TitleWriter(graphs, self.indexer.vocabulary, self.settings)
        for rows, inputs in batches:
            ids, is_token = inputs["ids"], inputs["is_token"]
            (states,) = graphs.run("encode", ids=ids, is_token=is_token)
            (logits,) = graphs.run("rate", states=states, is_token=is_token)
            written = writer.write([reviews[row] for row in rows], ids, is_token, states, logits)
            titles |= dict(zip(rows, written, strict=True))
        return [titles[row] for row in range(len(reviews))]

    @cached_property
    def held_out(self) -> list[Batch]:
        return list(self.test_batches([self.as_tested(tokenize(review.text)) for review in self.validation]))

    def validate(self) -> tuple[float, str]:
        """The paper's schedule follows the loss. Otherwise macro-F1, which means the same for every system."""
        if self.skips_validation:
            return 0, "is left to the end"
        if self.settings.schedule == "halving":
            return super().validate()
        truth, answers = np.array(self.truth(self.validation)), np.array(self.answer(self.held_out))
        f1 = macro_f1(confusion_matrix(truth, answers, len(self.labels)))
        return f1, f"macro-F1 {100 * f1:.1f}"

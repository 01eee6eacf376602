"""LGDSC's batches and its four losses (Eqs. 22 and 35-39)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize

from plaudit.corpora.examples import RatedReview
from plaudit.evaluation.metrics import confusion_matrix, macro_f1
from plaudit.networks.rating import RatingNetwork
from plaudit.results import Label
from plaudit.settings import RatingSettings
from plaudit.text.indexing import Indexer, batches_by_length, pad
from plaudit.text.titles import copy_slots, title_words
from plaudit.text.tokens import tokenize
from plaudit.text.vocabulary import END, SPECIALS, START, UNKNOWN
from plaudit.training.torch_graphs import as_tensors


def title_loss(word_probs: Tensor, targets: Tensor, is_step: Tensor, per_word: bool) -> Tensor:
    """Eq. 22, as a mean over words or over titles. word_probs: (title, step, slot). The rest: (title, step)."""
    surprise = -torch.log(word_probs.gather(2, targets[:, :, None])[..., 0] + 1e-9) * is_step
    return surprise.sum() / (is_step.sum() if per_word else len(is_step))


def inconsistency(source_logits: Tensor, summary_logits: Tensor) -> Tensor:
    """Eq. 38: KL(source ‖ summary), as a mean over the batch."""
    source, summary = source_logits.log_softmax(dim=-1), summary_logits.log_softmax(dim=-1)
    return (source.exp() * (source - summary)).sum(dim=-1).mean()


def ordinal_loss(logits: Tensor, wanted: Tensor) -> Tensor:
    """The cross-entropy of "above or below?" at each gap between neighbouring labels, summed over the gaps."""
    log_probs = logits.log_softmax(dim=-1)
    below, above = log_probs.logcumsumexp(dim=-1)[:, :-1], log_probs.flip(-1).logcumsumexp(dim=-1).flip(-1)[:, 1:]
    is_below = wanted.cumsum(dim=-1)[:, :-1]
    return -(is_below * below + (1 - is_below) * above).sum(dim=-1).mean()


@dataclass
class RatingTask:
    network: RatingNetwork
    settings: RatingSettings
    indexer: Indexer
    labels: list[Label]
    examples: Sequence[RatedReview]
    lengths: Sequence[int]
    validation: Sequence[RatedReview]

    divergence = staticmethod(inconsistency)

    def batch(self, rows: Sequence[int]) -> dict[str, Any]:
        return self.arrays([self.examples[row] for row in rows], self.settings.training_tokens)

    def arrays(self, reviews: Sequence[RatedReview], most_tokens: int | None = None) -> dict[str, Any]:
        words = [self.indexer.read(tokenize(review.text)).words for review in reviews]
        titles = [title_words(review.title, whole) for review, whole in zip(reviews, words, strict=True)]
        words = [whole[:most_tokens] for whole in words]
        text = self.indexer.batch([self.indexer.index(kept) for kept in words])
        wanted = np.eye(len(self.labels), dtype=np.float32)[[self.labels.index(review.label) for review in reviews]]
        for row, review in enumerate(reviews):
            if review.probabilities:
                wanted[row] += self.settings.teacher_share * (np.array(review.probabilities) - wanted[row])
        batch = {"text": text, "wanted": wanted}
        titled = [row for row, title in enumerate(titles) if title and self.settings.titles]
        if titled:
            parts = [self._title(words[row], titles[row], text["ids"].shape[1]) for row in titled]
            (slots, _), (previous, is_step), (targets, _) = (pad(part) for part in zip(*parts, strict=True))
            batch["title"] = {"slots": slots, "previous": previous, "is_step": is_step}
            batch |= {"titled": np.array(titled), "title_targets": targets}
        return batch

    def _title(self, words: list[str], title: list[str], padded_length: int) -> tuple[np.ndarray, ...]:
        """The review's slots, the decoder's inputs, and the slots that it should write."""
        size, vocabulary = self.settings.title_vocabulary, self.indexer.vocabulary
        slots = copy_slots(words, vocabulary.ids(words), size)
        slot_of = dict(zip(words, slots, strict=True))
        ids = vocabulary.ids(title)
        targets = [
            slot_of.get(word, row if len(SPECIALS) <= row < size else UNKNOWN)
            for word, row in zip(title, ids, strict=True)
        ]
        # A title that is too long is cut with no end token, so that the decoder learns no false ending.
        steps = self.settings.title_tokens + 1
        padded = np.array(slots + [0] * (padded_length - len(slots)))
        return padded, np.array([START, *ids][:steps]), np.array([*targets, END][:steps])

    def loss(self, batch: dict[str, Any]) -> Tensor:
        return self._forward(batch)[1]

    def _forward(self, batch: dict[str, Any]) -> tuple[Tensor, Tensor]:
        """The source view's logits, and Eq. 39. A review with no usable title trains the source view alone."""
        settings, is_token = self.settings, batch["text"]["is_token"]
        states = self.encode(batch)
        logits = self.network.rate(states, is_token)
        loss = settings.source_weight * cross_entropy(logits, batch["wanted"])
        if settings.ordinal_weight:
            loss = loss + settings.ordinal_weight * ordinal_loss(logits, batch["wanted"])
        if "title" in batch:
            rows, title = batch["titled"], batch["title"]
            reading = self.network.read_title(states[rows], is_token[rows], logits[rows], **title)
            written = title_loss(
                reading.word_probs, batch["title_targets"], title["is_step"], not settings.sum_title_loss
            )
            loss = loss + len(rows) / len(logits) * (
                settings.title_weight * written
                + settings.summary_weight * cross_entropy(reading.logits, batch["wanted"][rows])
                + settings.consistency_weight * self.divergence(logits[rows], reading.logits)
            )
        return logits, loss

    def encode(self, batch: dict[str, Any]) -> Tensor:
        """The reviews' states, after any adversarial step."""
        reader, text = self.network.reader, batch["text"]
        if not (reader.training and self.settings.adversarial_step):
            return self.network.encode(**text)
        embedded = reader.embed(text["ids"])
        nudge = torch.zeros_like(embedded)
        # Every other review stays as it is, which halves the cost and keeps the probabilities true to real text.
        nudge[::2] = self._worst_nudge(embedded[::2], text["is_token"][::2], batch["wanted"][::2])
        return reader.dropout(reader.encoder(embedded + nudge, text["is_token"]))

    def _worst_nudge(self, embedded: Tensor, is_token: Tensor, wanted: Tensor) -> Tensor:
        """The small change to each review's word vectors that most raises its loss (Miyato et al. 2017)."""
        probe = embedded.detach().requires_grad_()
        logits = self.network.rate(self.network.reader.encoder(probe, is_token), is_token)
        (slope,) = torch.autograd.grad(cross_entropy(logits, wanted), probe)
        word_length = probe.detach().norm(dim=-1)[is_token].mean()
        return self.settings.adversarial_step * word_length * normalize(slope.flatten(1)).view_as(slope)

    @cached_property
    def _validation_batches(self) -> list[dict[str, Any]]:
        lengths = [len(tokenize(review.text).words) for review in self.validation]
        rows_a_batch = max(self.settings.batch_size, 32)
        batches = batches_by_length(lengths, 128 * rows_a_batch, rows_a_batch)
        return [self.arrays([self.validation[row] for row in rows]) for rows in batches]

    def validation_outputs(self) -> tuple[np.ndarray, np.ndarray, float]:
        """The validation rows' logits and true label numbers, in no set order, and their mean loss."""
        device = next(self.network.parameters()).device
        batches = self._validation_batches
        with torch.no_grad():
            outputs = [self._forward(as_tensors(batch, device)) for batch in batches]
        loss = sum(float(loss) * len(logits) for logits, loss in outputs) / len(self.validation)
        truth = np.concatenate([batch["wanted"].argmax(axis=1) for batch in batches])
        return torch.cat([logits for logits, _ in outputs]).cpu().numpy(), truth, loss

    def validate(self) -> tuple[float, str]:
        logits, truth, loss = self.validation_outputs()
        f1 = macro_f1(confusion_matrix(truth, logits.argmax(axis=1), len(self.labels)))
        return -loss, f"loss {loss:.4f}, macro-F1 {100 * f1:.1f}"

"""Batches and losses for the statements tagger."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from torch import Tensor

from plaudit.corpora.examples import StatementReview
from plaudit.evaluation.metrics import span_f1
from plaudit.evaluation.statements import kind_counts, statement_counts, tag
from plaudit.networks.statements import StatementNetwork
from plaudit.results import STATEMENT_KINDS
from plaudit.runtime.folder import StatementManifest
from plaudit.text.indexing import Indexer
from plaudit.text.targets import BEGIN, INSIDE, OUTSIDE
from plaudit.text.tokens import Tokens, tokenize
from plaudit.training.job import Fitted

_TAGS = 3
_SAFETY = STATEMENT_KINDS.index("safety")


@dataclass(frozen=True, eq=False)
class TaughtReview(StatementReview):
    """`marks` are a teacher's probabilities, in the shape of `marks_of`, and are learned in place of the statements."""

    marks: np.ndarray


@dataclass
class StatementTask:
    network: StatementNetwork
    manifest: StatementManifest
    indexer: Indexer
    examples: Sequence[StatementReview]
    lengths: Sequence[int]
    validation: Sequence[StatementReview]

    def batch(self, rows: Sequence[int]) -> dict[str, Any]:
        reviews = [self.examples[row] for row in rows]
        tokens = [self.indexer.read(tokenize(review.text)) for review in reviews]
        text = self.indexer.batch([self.indexer.index(review.words) for review in tokens])
        targets = np.zeros((*text["is_token"].shape, _TAGS + len(STATEMENT_KINDS)), np.float32)
        for target, review, words in zip(targets, reviews, tokens, strict=True):
            target[: len(words.words)] = review.marks if isinstance(review, TaughtReview) else marks_of(review, words)
        tags, kinds = targets[..., :_TAGS], targets[..., _TAGS:]
        weights = 1 + (self.manifest.settings.safety_weight - 1) * kinds[..., [_SAFETY]]
        return {"text": text, "tags": tags * np.sqrt(weights), "kinds": kinds * weights}

    def loss(self, batch: dict[str, Any]) -> Tensor:
        """Cross-entropy for each token. Padding's targets are all zero, and so are the kinds outside a statement."""
        marks = self.network.encode(**batch["text"])
        place = (batch["tags"] * marks.tag_logits.log_softmax(dim=-1)).sum()
        kind = (batch["kinds"] * marks.kind_logits.log_softmax(dim=-1)).sum()
        return -(place + self.manifest.settings.kind_weight * kind) / batch["text"]["is_token"].sum()

    def validate(self) -> tuple[float, str]:
        found = tag(Fitted(self.network, self.indexer, self.manifest).analyzer(), self.validation)
        score = span_f1(statement_counts(self.validation, found))
        kinds = (f"{kind} {100 * span_f1(kind_counts(self.validation, found, kind)):.1f}" for kind in STATEMENT_KINDS)
        return score, f"statement F1 {100 * score:.1f}; by review: {', '.join(kinds)}"


def marks_of(review: StatementReview, tokens: Tokens) -> np.ndarray:
    """A review's statements as certain (token, tag and kind) probabilities."""
    tags, kinds = np.full(len(tokens.words), OUTSIDE), np.zeros((len(tokens.words), len(STATEMENT_KINDS)))
    for statement in review.statements:
        first, end = tokens.covering(statement.start, statement.end)
        tags[first:end], tags[first] = INSIDE, BEGIN
        kinds[first:end, STATEMENT_KINDS.index(statement.kind)] = 1
    return np.hstack([np.eye(_TAGS)[tags], kinds])

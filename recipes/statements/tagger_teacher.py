"""The large encoder as a tagger, and the marks that it gives to reviews that have none."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from plaudit.corpora.examples import StatementReview
from plaudit.results import STATEMENT_KINDS, Statement
from plaudit.runtime.spans import tagged_spans
from plaudit.text.targets import OUTSIDE
from plaudit.text.tokens import Tokens, tokenize
from plaudit.training.statement_task import TaughtReview, marks_of
from recipes.statements.teacher import LONGEST, untuned_teacher
from recipes.statements.tuning import fastest_precision, tune

_TAGS = 3
_FROZEN_LAYERS = 4
_PIECES_A_BATCH = 11 * LONGEST
_RATE = 1.2e-4


class _Window(NamedTuple):
    """The start of a review, as much as fits. `firsts` are the places of its words' first pieces."""

    review: StatementReview
    tokens: Tokens
    pieces: list[int]
    firsts: list[int]


class TaggerTeacher(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        embedding = untuned_teacher()
        self.reader, self.tokenizer = embedding.network, Tokenizer.from_str(embedding.pieces.tokenizer_json)
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(LONGEST)
        self.reader.requires_grad_(False).layers[_FROZEN_LAYERS:].requires_grad_(True)
        width = self.reader.pieces.embedding_dim
        self.head = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, _TAGS + len(STATEMENT_KINDS)))

    def learn(self, reviews: Sequence[StatementReview], generator: random.Random, log: Callable[[str], None]) -> None:
        def loss_of(batch: list[_Window]) -> Tensor:
            marks = np.vstack([marks_of(window.review, window.tokens)[: len(window.firsts)] for window in batch])
            return -(torch.from_numpy(marks).float() * torch.cat(self(batch), dim=1)).sum() / len(marks)

        tune(self, list(self._batches(generator.sample(reviews, len(reviews)))), loss_of, _RATE, log)

    @torch.no_grad()
    def teach(self, texts: Iterable[str]) -> Iterator[TaughtReview]:
        """Reviews that do not fit are left out."""
        for batch in self._batches(StatementReview(text, ()) for text in texts):
            tags, kinds = (part.exp() for part in self(batch))
            marks = torch.cat([tags, kinds * (1 - tags[:, [OUTSIDE]])], dim=1)
            for window, own in zip(batch, marks.split([len(window.firsts) for window in batch]), strict=True):
                if len(own) == len(window.tokens.words):
                    found = _statements(window.tokens, own.numpy())
                    yield TaughtReview(window.review.text, tuple(found), own.numpy().astype(np.float16))

    def forward(self, batch: Sequence[_Window]) -> tuple[Tensor, Tensor]:
        """The log-probabilities of each word's tags and kinds, review after review."""
        with fastest_precision():
            states, owners = self.reader.read([window.pieces for window in batch])
        rows = torch.cat([(owners == number).nonzero()[window.firsts, 0] for number, window in enumerate(batch)])
        logits = self.head(states[rows])
        return logits[:, :_TAGS].log_softmax(dim=1), logits[:, _TAGS:].log_softmax(dim=1)

    def _batches(self, reviews: Iterable[StatementReview]) -> Iterator[list[_Window]]:
        batch: list[_Window] = []
        for review in reviews:
            tokens = tokenize(review.text)
            words = [review.text[start:end].replace("’", "'") for start, end in tokens.spans]
            encoding = self.tokenizer.encode(words, is_pretokenized=True)
            places = [encoding.word_to_tokens(word) for word in range(len(words))]
            count = max((word + 1 for word, place in enumerate(places) if place), default=0)
            if sum(len(window.pieces) for window in batch) + len(encoding.ids) > _PIECES_A_BATCH:
                yield batch
                batch = []
            if count:
                batch.append(_Window(review, tokens, encoding.ids, [(place or (0,))[0] for place in places[:count]]))
        if batch:
            yield batch


def _statements(tokens: Tokens, marks: np.ndarray) -> Iterator[Statement]:
    is_token = np.ones((1, len(marks)), bool)
    for _, first, last in tagged_spans(marks[None, :, :_TAGS], 0.35, np.zeros(is_token.shape, int), is_token).tolist():
        start, end = tokens.span(first, last)
        kind = STATEMENT_KINDS[marks[first:last, _TAGS:].sum(axis=0).argmax()]
        yield Statement(kind, tokens.text[start:end], start, end)

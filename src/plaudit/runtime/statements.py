"""Problems, safety reports and requests from a statements model."""

from collections.abc import Sequence

import numpy as np

from plaudit.results import Statement
from plaudit.runtime.folder import StatementManifest
from plaudit.runtime.graphs import Graphs, softmax
from plaudit.runtime.spans import tagged_spans, trimmed
from plaudit.text.indexing import Indexer
from plaudit.text.targets import OUTSIDE, sentence_numbers
from plaudit.text.tokens import Tokens

# Labellers agree on a statement's core more than on its edges, so it runs on while tokens stay this near its threshold.
_EDGE_SHARE = 0.4


class StatementTagger:
    def __init__(self, manifest: StatementManifest, indexer: Indexer, graphs: Graphs) -> None:
        self.manifest, self.indexer, self._graphs = manifest, indexer, graphs
        self.tasks = {"statements"}

    def probabilities(self, reviews: Sequence[Tokens]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each token's (batch, token, tag) and (batch, token, kind) probabilities, and the padding mask."""
        text = self.indexer.batch([self.indexer.index(review.words) for review in reviews])
        tag_logits, kind_logits = self._graphs.run("encode", **text)
        return softmax(tag_logits), softmax(kind_logits), text["is_token"]

    def tag(self, reviews: Sequence[Tokens]) -> list[list[Statement]]:
        """Run one batch."""
        return statements_in(reviews, *self.probabilities(reviews), self.manifest.labels, self.manifest.threshold)


def statements_in(
    reviews: Sequence[Tokens],
    tags: np.ndarray,
    kinds: np.ndarray,
    is_token: np.ndarray,
    labels: Sequence[str],
    threshold: float,
) -> list[list[Statement]]:
    sentences = sentence_numbers([review.sentence_starts for review in reviews], is_token)
    spans = tagged_spans(tags, _EDGE_SHARE * threshold, sentences, is_token)
    found: list[list[Statement]] = [[] for _ in reviews]
    for row, first, last in trimmed(spans, reviews).tolist():
        inside = 1 - tags[row, first:last, OUTSIDE]
        if (probability := float(inside.max())) >= threshold:
            kind = labels[(inside @ kinds[row, first:last]).argmax()]
            review = reviews[row]
            start, end = review.span(first, last)
            found[row].append(Statement(kind, review.text[start:end], start, end, round(probability, 6)))
    return found

"""Terms, phrases and their sentiments from an aspects model."""

from collections.abc import Sequence

import numpy as np

from plaudit.results import Aspect, Span
from plaudit.runtime.folder import AspectManifest
from plaudit.runtime.graphs import Graphs, softmax
from plaudit.runtime.spans import span_of, tagged_spans, trimmed
from plaudit.text.indexing import Indexer
from plaudit.text.targets import candidate_pairs, sentence_numbers, windows
from plaudit.text.tokens import Tokens

_WINDOW_TOKENS_A_RUN = 65_536
_TARGETS_A_RUN, _MOST_RUNS = 40, 8
_LINKED = 0.0  # logits: even odds link a pair,
_LAST_RESORT = -1.5  # and a term left without a phrase takes its best one above this


class AspectFinder:
    def __init__(self, manifest: AspectManifest, indexer: Indexer, graphs: Graphs) -> None:
        self.manifest, self.indexer, self._graphs = manifest, indexer, graphs
        self.tasks = {"aspects"}

    def find(self, reviews: Sequence[Tokens], terms: Sequence[Sequence[Span]] | None = None) -> list[list[Aspect]]:
        """Run one batch. With `terms`, judge just those; without, extract opinions."""
        text = self.indexer.batch([self.indexer.index(review.words) for review in reviews])
        is_token = text["is_token"]
        sentences = sentence_numbers([review.sentence_starts for review in reviews], is_token)
        tag_logits, link_states, polarity_inputs = self._graphs.run("encode", **text)
        spans: list[tuple[Span | None, Span | None]]
        if terms is None:
            targets = self._extract(reviews, softmax(tag_logits), link_states, sentences, is_token)
            spans = [(span_of(reviews[row], *at[:2]), span_of(reviews[row], *at[2:])) for row, *at in targets]
        else:
            given = [(row, term) for row, row_terms in enumerate(terms) for term in row_terms]
            targets = [(row, *reviews[row].covering(term.start, term.end), 0, 0) for row, term in given]
            spans = [(term, None) for _, term in given]

        found: list[list[Aspect]] = [[] for _ in reviews]
        labels = self.manifest.labels
        probs = self._judge(np.array(targets, np.int64).reshape(-1, 5), polarity_inputs, sentences, is_token)
        for target, (term, phrase), row in zip(targets, spans, probs, strict=True):
            sentiment = labels[row.index(max(row))]
            found[target[0]].append(Aspect(term, phrase, sentiment, dict(zip(labels, row, strict=True))))
        return found

    def _extract(
        self,
        reviews: Sequence[Tokens],
        tags: np.ndarray,
        link_states: np.ndarray,
        sentences: np.ndarray,
        is_token: np.ndarray,
    ) -> list[tuple[int, ...]]:
        terms, phrases = (
            trimmed(tagged_spans(tags[:, :, kind], threshold, sentences, is_token), reviews)
            for kind, threshold in enumerate((self.manifest.term_threshold, self.manifest.phrase_threshold))
        )
        term, phrase, pairs = candidate_pairs(terms, phrases, sentences)
        if len(term):
            (logits,) = self._graphs.run("link", link_states=link_states, **pairs)
            best_for_term = np.full(len(terms), -np.inf)
            np.maximum.at(best_for_term, term, logits)
            is_linked = (logits > _LINKED) | ((logits == best_for_term[term]) & (logits > _LAST_RESORT))
            term, phrase = term[is_linked], phrase[is_linked]
        targets = [
            *((*a, *b[1:]) for a, b in zip(terms[term].tolist(), phrases[phrase].tolist(), strict=True)),
            *((row, start, end, 0, 0) for row, start, end in np.delete(terms, term, axis=0).tolist()),
            *((row, 0, 0, start, end) for row, start, end in np.delete(phrases, phrase, axis=0).tolist()),
        ]
        return sorted(targets, key=lambda target: (target[0], target[1] if target[2] else target[3], target[3]))

    def _judge(
        self, targets: np.ndarray, polarity_inputs: np.ndarray, sentences: np.ndarray, is_token: np.ndarray
    ) -> list[list[float]]:
        settings = self.manifest.settings
        longest_span = (targets[:, [2, 4]] - targets[:, [1, 3]]).max(initial=0)
        at_once = max(1, _WINDOW_TOKENS_A_RUN // (3 * settings.reach + 2 * longest_span))
        probs: list[list[float]] = []
        for start in range(0, len(targets), at_once):
            some = targets[start : start + at_once]
            cut = windows(some, sentences, is_token, reach=settings.reach, context_sentences=settings.context_sentences)
            lengths, logits = cut["in_window"].sum(axis=1), np.empty((len(some), len(self.manifest.labels)))
            # The longest window is about twice the usual one, and padding costs as much as words.
            for rows in np.array_split(lengths.argsort(), min(1 + len(some) // _TARGETS_A_RUN, _MOST_RUNS)):
                alike = {name: array[rows, : lengths[rows[-1]]] for name, array in cut.items()}
                logits[rows] = self._graphs.run("judge", polarity_inputs=polarity_inputs, **alike)[0]
            probs += softmax(logits).round(6).tolist()
        return probs

"""Batches and losses for the tagger, the linker and LAC-Pos."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from plaudit.corpora.examples import AspectReview
from plaudit.evaluation.aspects import PHRASE_KEYS, TERM_KEYS, extract, judge_given_terms, match_counts
from plaudit.evaluation.metrics import span_f1
from plaudit.networks.aspects import AspectNetwork
from plaudit.networks.position import PENALTIES, gaussian_position, normalised_position
from plaudit.results import SENTIMENTS, Aspect, Span
from plaudit.runtime.folder import AspectManifest
from plaudit.text.indexing import Indexer
from plaudit.text.targets import BEGIN, INSIDE, OUTSIDE, candidate_pairs, sentence_numbers, windows
from plaudit.text.tokens import Tokens, tokenize
from plaudit.training.job import Fitted

_UNMARKED = -100
_MISSING = (0, 0)
Range = tuple[int, int]
Opinion = tuple[Range, Range, list[float]]  # term, phrase, sentiment probabilities


@dataclass
class AspectTask:
    network: AspectNetwork
    manifest: AspectManifest
    indexer: Indexer
    examples: Sequence[AspectReview]
    lengths: Sequence[int]
    validation: Sequence[AspectReview]

    def batch(self, rows: Sequence[int]) -> dict[str, Any]:
        settings = self.manifest.settings
        reviews = [self.examples[row] for row in rows]
        tokens = [self.indexer.read(tokenize(review.text)) for review in reviews]
        text = self.indexer.batch([self.indexer.index(review.words) for review in tokens])
        is_token = text["is_token"]
        sentences = sentence_numbers([review.sentence_starts for review in tokens], is_token)
        opinions = [[_opinion(t, aspect) for aspect in r.aspects] for t, r in zip(tokens, reviews, strict=True)]

        batch: dict[str, Any] = {"text": text} | _span_arrays(reviews, opinions, sentences, is_token)
        targets = [
            ((row, *term, *phrase), probs)
            for row, found in enumerate(opinions)
            for term, phrase, probs in _polarity_targets(found, len(tokens[row].words))
        ]
        if targets:
            places, wanted = zip(*targets, strict=True)
            batch["sentiments"] = np.array(wanted, np.float32)
            batch["windows"] = windows(
                np.array(places),
                sentences,
                is_token,
                reach=settings.reach,
                context_sentences=settings.context_sentences,
            )
        return batch

    def loss(self, batch: dict[str, Any]) -> Tensor:
        settings, tags = self.manifest.settings, batch["tags"]
        reading = self.network.encode(**batch["text"])
        tagging = cross_entropy(
            reading.tag_logits.flatten(0, 2), tags.flatten(), ignore_index=_UNMARKED, reduction="sum"
        )
        loss = settings.tagger_weight * tagging / batch["text"]["is_token"].sum()
        if "pairs" in batch:
            linking = self.network.link(reading.link_states, **batch["pairs"])
            loss = loss + settings.tagger_weight / 4 * binary_cross_entropy_with_logits(linking, batch["is_linked"])
        if "windows" in batch:
            cut = batch["windows"]
            polarity = self.network.judge(reading.polarity_inputs, **cut)
            if settings.position == "gaussian":
                position = gaussian_position(cut["distance"], cut["in_window"], settings.sigma)
            else:
                position = normalised_position(cut["distance"], cut["in_window"])
            penalty = PENALTIES[settings.penalty](polarity.attention, position).mean()
            loss = loss + cross_entropy(polarity.logits, batch["sentiments"]) + settings.penalty_weight * penalty
        return loss

    def validate(self) -> tuple[float, str]:
        """The mean of the scores that the validation rows can give, and that this network is trained for."""
        analyzer = Fitted(self.network, self.indexer, self.manifest).analyzer()
        scores = {}
        _, truth, answers = judge_given_terms(analyzer, self.validation).T
        if len(truth):
            scores["polarity accuracy"] = float((truth == answers).mean())
        marked = [review for review in self.validation if review.marks_terms]
        if marked and not self.manifest.settings.own_lstm:
            found = extract(analyzer, marked)
            scores["term and sentiment F1"] = span_f1(match_counts(marked, found, TERM_KEYS["term_sentiment_f1"]))
            if all(review.marks_phrases for review in marked):
                scores["triplet F1"] = span_f1(match_counts(marked, found, PHRASE_KEYS["triplet_f1"]))
        description = ", ".join(f"{name} {100 * score:.1f}" for name, score in scores.items())
        return sum(scores.values()) / max(len(scores), 1), description or "has no terms to score"


def _opinion(tokens: Tokens, aspect: Aspect) -> Opinion:
    def covered(span: Span | None) -> Range:
        return tokens.covering(span.start, span.end) if span else _MISSING

    probs = aspect.probabilities or {aspect.sentiment: 1.0}
    return covered(aspect.term), covered(aspect.phrase), [probs.get(sentiment, 0.0) for sentiment in SENTIMENTS]


def _polarity_targets(opinions: list[Opinion], length: int) -> Iterator[Opinion]:
    """Each opinion, and each term alone as well, since that is all there is when a user gives the terms."""
    by_term: defaultdict[Range, list[list[float]]] = defaultdict(list)
    for term, phrase, probs in opinions:
        if phrase != _MISSING:
            yield term, phrase, probs
        if term != _MISSING:
            by_term[term].append(probs)
        elif phrase == _MISSING:
            yield (0, length), phrase, probs
    for term, rows in by_term.items():
        yield term, _MISSING, [sum(column) / len(rows) for column in zip(*rows, strict=True)]


def _span_arrays(
    reviews: Sequence[AspectReview], opinions: list[list[Opinion]], sentences: np.ndarray, is_token: np.ndarray
) -> dict[str, Any]:
    """The tagger's and the linker's targets."""
    is_marked = np.array([(review.marks_terms, review.marks_phrases) for review in reviews])
    tags = np.full((*is_token.shape, 2), OUTSIDE)
    terms, phrases = (
        sorted({(row, *opinion[kind]) for row, found in enumerate(opinions) for opinion in found if opinion[kind][1]})
        for kind in range(2)
    )
    for kind, spans in enumerate((terms, phrases)):
        for row, start, end in spans:
            tags[row, start:end, kind] = INSIDE
            tags[row, start, kind] = BEGIN
    arrays: dict[str, Any] = {"tags": np.where(is_token[:, :, None] & is_marked[:, None, :], tags, _UNMARKED)}
    if terms and phrases:
        term, phrase, pairs = candidate_pairs(np.array(terms), np.array(phrases), sentences)
        linked = {((row, *a), (row, *b)) for row, found in enumerate(opinions) for a, b, _ in found}
        is_linked = [(terms[a], phrases[b]) in linked for a, b in zip(term.tolist(), phrase.tolist(), strict=True)]
        if is_linked:
            arrays |= {"pairs": pairs, "is_linked": np.array(is_linked, np.float32)}
    return arrays

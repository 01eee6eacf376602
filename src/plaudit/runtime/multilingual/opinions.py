"""Aspects from the multilingual reader's (unit, column) outputs."""

from collections.abc import Sequence

import numpy as np

from plaudit.results import SENTIMENTS, Aspect, Span
from plaudit.runtime.graphs import softmax
from plaudit.runtime.multilingual import outputs as columns
from plaudit.runtime.spans import span_of, tagged_spans, trimmed
from plaudit.text.targets import candidate_pairs, sentence_numbers
from plaudit.text.units import Units

_LINKED = 0.0  # logits: at even odds a phrase takes its best term,
_LAST_RESORT = -1.5  # and above this a term takes its best phrase


def extracted(units: Units, outputs: np.ndarray, threshold: float) -> list[Aspect]:
    is_unit = np.ones((1, len(outputs)), bool)
    sentences = sentence_numbers([units.sentence_starts], is_unit)
    terms, phrases = (
        trimmed(tagged_spans(columns.tag_chances(outputs, part), threshold, sentences, is_unit), [units])
        for part in (columns.TERM, columns.PHRASE)
    )
    term, phrase, _ = candidate_pairs(terms, phrases, sentences)
    at, to = terms[term, 1], phrases[phrase, 1]
    logits = (outputs[at, columns.AS_TERM] * outputs[to, columns.AS_PHRASE]).sum(axis=1) - np.log1p(np.abs(at - to))
    is_linked = (_is_best(logits, phrase) & (logits > _LINKED)) | (_is_best(logits, term) & (logits > _LAST_RESORT))
    term, phrase = term[is_linked], phrase[is_linked]
    pairs = [
        *zip(terms[term, 1:].tolist(), phrases[phrase, 1:].tolist(), strict=True),
        *((alone, [0, 0]) for alone in np.delete(terms, term, axis=0)[:, 1:].tolist()),
        *(([0, 0], alone) for alone in np.delete(phrases, phrase, axis=0)[:, 1:].tolist()),
    ]
    pairs.sort(key=lambda pair: (pair[0][0] if pair[0][1] else pair[1][0], pair[1][0]))
    return [_aspect(span_of(units, *a), span_of(units, *b), outputs[slice(*(b if b[1] else a))]) for a, b in pairs]


def judged(units: Units, outputs: np.ndarray, terms: Sequence[Span]) -> list[Aspect]:
    return [_aspect(term, None, outputs[slice(*units.covering(term.start, term.end))]) for term in terms]


def _is_best(logits: np.ndarray, owners: np.ndarray) -> np.ndarray:
    best = np.full(owners.max(initial=0) + 1, -np.inf)
    np.maximum.at(best, owners, logits)
    is_best: np.ndarray = logits == best[owners]
    return is_best


def _aspect(term: Span | None, phrase: Span | None, outputs: np.ndarray) -> Aspect:
    chances = softmax(outputs[:, columns.SENTIMENT].mean(axis=0))
    return Aspect(
        term, phrase, SENTIMENTS[chances.argmax()], dict(zip(SENTIMENTS, chances.round(6).tolist(), strict=True))
    )

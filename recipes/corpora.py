"""The marked corpora, and the rows that are cut or joined from them."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from plaudit.corpora.aspects import read_aspects
from plaudit.corpora.examples import AspectReview
from plaudit.results import Aspect, Span
from plaudit.text.tokens import tokenize
from recipes.texts import sentences_of

_CONJUNCTIONS = (", but ", ", and ", " but ", ", ")
_LONGEST_CLAUSE = 60

Corpora = dict[str, list[AspectReview]]


def read_corpora(folder: Path) -> Corpora:
    corpora = {
        f"{name}-{part}": read_aspects(folder / "spans" / f"{name}-{part}.jsonl").examples
        for name in ("dmaste", "oats", "acos", "mams")
        for part in ("train", "valid")
    }
    corpora["shirts-train"] = read_aspects(folder / "three-line" / "Menstshirt_Train.xml.seg").examples
    tests = read_aspects(sorted((folder / "semeval14").glob("*_Test.xml"))).examples
    off_limits = {tuple(tokenize(review.text).words) for review in tests}
    return {
        name: [review for review in reviews if tuple(tokenize(review.text).words) not in off_limits]
        for name, reviews in corpora.items()
    }


def validation_rows(corpora: Corpora) -> list[AspectReview]:
    return [*corpora["dmaste-valid"], *for_polarity([*corpora["mams-valid"], *corpora["acos-valid"]])]


def polarity_rows(corpora: Corpora) -> list[AspectReview]:
    """MAMS and the T-shirts, and neutral mentions of products: things named in sentences that have no opinion."""
    marked = [*corpora["dmaste-train"], *corpora["oats-train"], *corpora["acos-train"]]
    things = _common_terms(marked, least=8)
    plain = [review.text for review in corpora["oats-train"] if not review.aspects]
    for review in corpora["dmaste-train"]:
        spans = [span.text for aspect in review.aspects for span in (aspect.term, aspect.phrase) if span]
        plain += [sentence for sentence in sentences_of(review.text) if not any(span in sentence for span in spans)]
    # Some opinions went unmarked, so a sentence must also be free of the words that phrases are made of.
    phrases = [{aspect.phrase for aspect in review.aspects} for review in marked]
    in_phrase = Counter(word for found in phrases for span in found if span for word in tokenize(span.text).words)
    uses = Counter(word for review in marked for word in tokenize(review.text).words)
    loaded = {word for word, count in in_phrase.items() if count > 1 and 3 * count >= uses[word]}
    neutral = [
        AspectReview(text, tuple(Aspect(span, None, "neutral") for span in _mentions(text, things)))
        for text in plain
        if loaded.isdisjoint(tokenize(text).words)
    ]
    return for_polarity([*corpora["mams-train"], *corpora["shirts-train"], *neutral])


def for_polarity(reviews: Iterable[AspectReview]) -> list[AspectReview]:
    return [replace(review, marks_terms=False, marks_phrases=False) for review in reviews if review.aspects]


def _common_terms(reviews: Sequence[AspectReview], least: int) -> set[str]:
    """Words that are a term in at least a tenth of their uses."""
    as_term = Counter(
        term.text.lower() for review in reviews for term in {aspect.term for aspect in review.aspects} if term
    )
    uses = Counter(word for review in reviews for word in tokenize(review.text).words)
    return {word for word, count in as_term.items() if count >= least and 0 < uses[word] <= 10 * count}


def _mentions(text: str, things: set[str]) -> list[Span]:
    """Each run of words that name things, such as "battery" or "keyboard cover"."""
    tokens = tokenize(text)
    runs: list[tuple[int, int]] = []
    for position, word in enumerate(tokens.words):
        if word in things:
            start, end = tokens.spans[position]
            runs.append((runs.pop()[0] if position and tokens.words[position - 1] in things else start, end))
    return [Span(text[start:end], start, end) for start, end in runs]


def joined(reviews: Sequence[AspectReview], between: str = " ", end: str = "") -> AspectReview:
    text, aspects = "", []
    for review in reviews:
        text += between if text else ""
        aspects += [_moved(aspect, len(text)) for aspect in review.aspects if aspect.term or aspect.phrase]
        text += review.text
    return AspectReview(text + end, tuple(aspects))


def marked_sentences(review: AspectReview) -> Iterator[AspectReview]:
    """Each sentence with its own opinions, unless one of them reaches outside it."""
    end = 0
    for sentence in sentences_of(review.text):
        start = review.text.index(sentence, end)
        end = start + len(sentence)
        held = [
            (aspect, [start <= span.start and span.end <= end for span in (aspect.term, aspect.phrase) if span])
            for aspect in review.aspects
        ]
        if all(all(inside) for _, inside in held if any(inside)):
            yield AspectReview(sentence, tuple(_moved(aspect, -start) for aspect, inside in held if any(inside)))


def contrasts(sentences: Iterable[AspectReview], count: int, seed: int) -> list[AspectReview]:
    """Short sentences of differing sentiment, joined into one, so that a term's own clause must decide it."""
    clauses: dict[str, list[AspectReview]] = {"negative": [], "neutral": [], "positive": []}
    for sentence in sentences:
        clause = replace(sentence, text=sentence.text.rstrip(" .!"))
        sentiments = {aspect.sentiment for aspect in clause.aspects}
        spans = [span for aspect in clause.aspects for span in (aspect.term, aspect.phrase) if span]
        is_whole = all(span.end <= len(clause.text) for span in spans)
        if len(clause.text) <= _LONGEST_CLAUSE and len(sentiments) == 1 and is_whole and clause.aspects[0].term:
            clauses[sentiments.pop()].append(clause)
    generator = random.Random(seed)
    rows = []
    for _ in range(count):
        kinds = ["negative", "positive", "neutral"][: generator.choice((2, 2, 3))]
        parts = [generator.choice(clauses[kind]) for kind in generator.sample(kinds, len(kinds))]
        rows.append(joined(parts, generator.choice(_CONJUNCTIONS), "."))
    return for_polarity(rows)


def _moved(aspect: Aspect, by: int) -> Aspect:
    term, phrase = (span and Span(span.text, span.start + by, span.end + by) for span in (aspect.term, aspect.phrase))
    return replace(aspect, term=term, phrase=phrase)

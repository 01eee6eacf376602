"""Plain sentences for the adjectives whose sentiment depends on their term, such as "short" and "high".

Reviews seldom leave such a word to decide alone, so each marked pair is said again with nothing else to go by.
"""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from plaudit.corpora.examples import AspectReview
from plaudit.results import Aspect, Span

_SENTENCES = (
    "The {term} is {word}.",
    "the {term} is {word}",
    "The {term} was {word}",
    "Their {term} is very {word}",
    "Its {term} seems {word}.",
    "The {term} on this model is quite {word}",
    "I found the {term} {word}.",
    "{word} {term}",
    "It has a {word} {term}.",
)
_COPULA = re.compile(r" (?:is|are|was|were) (?:very |really |so )?")
_LEAST_USES, _LEAST_MINORITY, _SAYINGS = 8, 0.15, 3


def restated(reviews: Iterable[AspectReview], seed: int) -> list[AspectReview]:
    generator = random.Random(seed)
    return [
        _said(sentence, term, word, sentiment)
        for word, terms in _two_sided(reviews).items()
        for term, sentiment in terms.items()
        for sentence in generator.sample(_SENTENCES, _SAYINGS)
    ]


def _two_sided(reviews: Iterable[AspectReview]) -> dict[str, dict[str, str]]:
    """For each such adjective, its terms and their usual sentiments."""
    votes: defaultdict[str, defaultdict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    after_copula: Counter[str] = Counter()
    for review in reviews:
        for aspect in review.aspects:
            if aspect.term and aspect.phrase and aspect.sentiment != "neutral":
                word = re.sub("^(?:very|really|so|pretty) ", "", aspect.phrase.text.lower())
                if word.isalpha():
                    votes[word][aspect.term.text.lower()][aspect.sentiment] += 1
                    after_copula[word] += bool(_COPULA.fullmatch(review.text, aspect.term.end, aspect.phrase.start))
    usual = {word: {term: max(n, key=n.__getitem__) for term, n in terms.items()} for word, terms in votes.items()}
    return {
        word: terms
        for word, terms in usual.items()
        if len(terms) >= _LEAST_USES
        and after_copula[word] > 1
        and _LEAST_MINORITY <= [*terms.values()].count("positive") / len(terms) <= 1 - _LEAST_MINORITY
    }


def span_in(frame: str, name: str, parts: Mapping[str, str]) -> Span:
    """Where the part called `name` stands once `frame` is filled with `parts`."""
    start = len(frame.partition(f"{{{name}}}")[0].format(**parts))
    return Span(parts[name], start, start + len(parts[name]))


def _said(sentence: str, term: str, word: str, sentiment: str) -> AspectReview:
    parts = {"term": term, "word": word}
    aspect = Aspect(span_in(sentence, "term", parts), span_in(sentence, "word", parts), sentiment)
    return AspectReview(sentence.format(**parts), (aspect,), marks_terms=False, marks_phrases=False)

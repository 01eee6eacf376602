"""Every review's opinions, placed in topics."""

from array import array
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from plaudit.report.grouping.matching import Matcher
from plaudit.report.grouping.screening import literal_phrase
from plaudit.report.grouping.vocabulary import vocabulary
from plaudit.report.grouping.wording import NOT, phrase_key
from plaudit.report.reviews import Mentions, Opinion

_LONGEST_WORDING = 40
_MOST_WORDINGS = 4000


@dataclass
class Wordings:
    """How a topic's opinions are most often put, by distinct reviews."""

    terms: Counter[str] = field(default_factory=Counter)
    complaints: Counter[str] = field(default_factory=Counter)
    praise: Counter[str] = field(default_factory=Counter)


@dataclass(frozen=True)
class Tagged:
    """`unplaced` counts the reviews that complain, but of nothing in any topic."""

    mentions: Mentions
    wordings: list[Wordings]
    unplaced: int


def tag_reviews(reviews: Iterable[tuple[str, list[Opinion]]], matcher: Matcher, topic_count: int) -> Tagged:
    review_of, topic_of, side_of, opinion_of, clarity_of = array("i"), array("i"), array("b"), array("i"), array("f")
    wordings = [Wordings() for _ in range(topic_count)]
    unplaced = 0
    for review, (text, opinions) in enumerate(reviews):
        clearest: dict[tuple[int, bool], tuple[float, int]] = {}
        terms: dict[tuple[int, str], None] = {}
        for place, opinion in enumerate(opinions):
            term = opinion.term(text)
            if (topic := matcher.by_term(term)) is not None:
                terms[topic, term.lower()] = None
            elif (topic := matcher.by_phrase(literal_phrase(text, opinion), opinion.is_praise)) is None:
                continue
            key = (topic, opinion.is_praise)
            clearest[key] = max(clearest.get(key, (-1.0, 0)), (_clarity(opinion), -place))
        for topic, term in terms:
            _count(wordings[topic].terms, term)
        for (topic, is_praise), (clarity, minus_place) in clearest.items():
            review_of.append(review)
            topic_of.append(topic)
            side_of.append(is_praise)
            opinion_of.append(-minus_place)
            clarity_of.append(clarity)
            phrases = wordings[topic].praise if is_praise else wordings[topic].complaints
            _count(phrases, opinions[-minus_place].phrase(text))
        complains = any(not opinion.is_praise for opinion in opinions)
        unplaced += complains and all(is_praise for _, is_praise in clearest)
    mentions = Mentions(
        np.asarray(review_of),
        np.asarray(topic_of),
        np.asarray(side_of, bool),
        np.asarray(opinion_of),
        np.asarray(clarity_of),
    )
    return Tagged(mentions, wordings, unplaced)


def says_why(phrase: str) -> bool:
    """False of "terrible" and "not good", which could be said of anything."""
    known = vocabulary()
    return any(word != NOT and word not in known.verdicts for word in phrase_key(phrase))


def _clarity(opinion: Opinion) -> float:
    """A sure opinion, with its wording close to its target, makes the best quote."""
    if opinion.phrase_start == opinion.phrase_end:
        return opinion.confidence - 0.3
    if opinion.term_start == opinion.term_end:
        return opinion.confidence - 0.02
    distance = max(opinion.phrase_start - opinion.term_end, opinion.term_start - opinion.phrase_end, 0)
    return opinion.confidence - min(distance, 150) / 500


def _count(wordings: Counter[str], wording: str) -> None:
    if 0 < len(wording) <= _LONGEST_WORDING:
        wordings[" ".join(wording.lower().replace("’", "'").split())] += 1
    if len(wordings) > _MOST_WORDINGS:
        for rare, _ in wordings.most_common()[_MOST_WORDINGS // 2 :]:
            del wordings[rare]

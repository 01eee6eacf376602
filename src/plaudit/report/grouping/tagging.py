"""Every review's opinions and statements, placed in topics."""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from plaudit.report.grouping.matching import Hit, Matcher
from plaudit.report.reviews import Content, Floats, Mentions, Opinion

_LONGEST_WORDING = 40
_MOST_WORDINGS = 4000
_UNHAPPY_STARS = 2
# How sure a complaint counts as where it comes from a statement, or from a phrase in an unhappy review.
_STATED, _IMPLIED = 0.8, 0.5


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


def tag_reviews(contents: Iterable[Content], stars: Floats, matcher: Matcher, topic_count: int) -> Tagged:
    numbers, clarities = array("i"), array("f")
    wordings = [Wordings() for _ in range(topic_count)]
    unplaced = 0
    for review, (content, is_unhappy) in enumerate(zip(contents, (stars <= _UNHAPPY_STARS).tolist(), strict=True)):
        clearest: dict[tuple[int, bool], tuple[float, Opinion]] = {}
        terms: set[tuple[int, str]] = set()
        for topic, opinion in _placed(content, matcher, is_unhappy):
            key, clarity = (topic, opinion.is_praise), _clarity(opinion)
            if key not in clearest or clarity > clearest[key][0]:
                clearest[key] = clarity, opinion
            if matcher.by_term(term := opinion.term(content.text).lower()) == topic:
                terms.add((topic, term))
        for topic, term in terms:
            _count(wordings[topic].terms, term)
        for (topic, is_praise), (clarity, opinion) in clearest.items():
            numbers.extend((review, topic, is_praise, *opinion[:4]))
            clarities.append(clarity)
            _count(wordings[topic].praise if is_praise else wordings[topic].complaints, opinion.phrase(content.text))
        complains = any(not opinion.is_praise for opinion in content.opinions)
        unplaced += complains and all(is_praise for _, is_praise in clearest)
    table = np.asarray(numbers).reshape(-1, 7)
    mentions = Mentions(table[:, 0], table[:, 1], table[:, 2].astype(bool), table[:, 3:], np.asarray(clarities))
    return Tagged(mentions, wordings, unplaced)


def _placed(content: Content, matcher: Matcher, is_unhappy: bool) -> Iterator[tuple[int, Opinion]]:
    """Opinions go by their term or else by their wording. A topic's phrases also count where no opinion was found."""
    text = content.text
    phrases = {False: list(matcher.complaints.find(text)), True: list(matcher.praise.find(text))}
    explained: list[tuple[int, int]] = []
    for opinion in content.opinions:
        wording = opinion.phrase_start, opinion.phrase_end
        if (topic := matcher.by_term(opinion.term(text))) is None:
            hit = matcher.best(_touching(phrases[opinion.is_praise], *wording))
            topic = hit and hit.topic
        if topic is not None:
            explained += [wording, (opinion.term_start, opinion.term_end)]
            yield topic, opinion
    for start, end, *_ in (statement for statement in content.statements if not statement.in_title):
        yield from (
            (hit.topic, Opinion(0, 0, start, end, False, _STATED)) for hit in _touching(phrases[False], start, end)
        )
    for hit in phrases[False] if is_unhappy else ():
        if not hit.is_denied and not any(_touching([hit], *span) for span in explained):
            yield hit.topic, Opinion(0, 0, hit.start, hit.end, False, _IMPLIED)


def _touching(hits: list[Hit], start: int, end: int) -> list[Hit]:
    return [hit for hit in hits if hit.start < end and start < hit.end]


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

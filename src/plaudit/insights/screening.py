"""Checks on the model's opinions against the words around them."""

import re
from functools import cache

from plaudit.insights.reviews import Opinion
from plaudit.insights.vocabulary import vocabulary
from plaudit.insights.wording import NOT, phrase_key
from plaudit.results import Aspect

LEAST_CONFIDENCE = 0.6

_FARTHEST_PHRASE = 60
_CONTEXT = 40
_CLAUSE_END = re.compile(r"[.,!?;:()\n]|\b(?:and|but|because)\b", re.IGNORECASE)
_NEW_SUBJECT = re.compile(r"(?:[,;.!?]|\b(?:and|but|because|so|while))\s+(?:the|i|my|this|they|we)\b", re.IGNORECASE)
_NONE = re.compile(r"\b(?:none of (?:them|the \w+)|nothing|without|zero)\b", re.IGNORECASE)
_SPARED = re.compile(r"free|proof|resist|duty|\b(?:less|few|fewer|fix\w*|solv\w+|anti|hardly)\b", re.IGNORECASE)


def clear_opinions(text: str, aspects: list[Aspect]) -> list[Opinion]:
    """Leave out what is neutral, what the model is unsure of, and what the wording contradicts."""
    opinions = []
    for aspect in aspects:
        confidence = float(aspect.probabilities.get(aspect.sentiment, 1.0))
        if aspect.sentiment in ("negative", "positive") and confidence >= LEAST_CONFIDENCE:
            term, phrase = ((span.start, span.end) if span else (0, 0) for span in (aspect.term, aspect.phrase))
            opinion = Opinion(*term, *phrase, aspect.sentiment == "positive", confidence)
            if aspect.phrase and _is_contradicted(text, opinion):
                continue
            if aspect.term and aspect.phrase and _are_apart(text, opinion):
                opinion = opinion._replace(term_start=0, term_end=0)
            opinions.append(opinion)
    return opinions


def _is_contradicted(text: str, opinion: Opinion) -> bool:
    """True of the complaints "not too bad" and "none of them were damaged", and of the praise "crashes a lot"."""
    known = vocabulary()
    if known.faults.isdisjoint(phrase_key(opinion.phrase(text))):
        return False
    before = _CLAUSE_END.split(text[max(0, opinion.phrase_start - _CONTEXT) : opinion.phrase_start])[-1]
    key = [word for word in phrase_key(_NONE.sub(NOT, before + opinion.phrase(text))) if word not in known.hedges]
    if opinion.is_praise:
        return NOT not in key and not _SPARED.search(before + text[opinion.phrase_start : opinion.phrase_end + 12])
    return key.count(NOT) == 1 and any(word in known.faults for word in key[key.index(NOT) + 1 :][:1])


def _are_apart(text: str, opinion: Opinion) -> bool:
    """Wording far from its target, or past a new subject, is usually about something else."""
    between = text[min(opinion.term_end, opinion.phrase_end) : max(opinion.term_start, opinion.phrase_start)]
    return len(between) > _FARTHEST_PHRASE or bool(_NEW_SUBJECT.search(between))


@cache
def _figures() -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(vocabulary().figures)})\b", re.IGNORECASE)


def literal_phrase(text: str, opinion: Opinion) -> str:
    """The wording without its figures of speech, which may run past its end: "big" in "a big deal" is no size."""
    length = opinion.phrase_end - opinion.phrase_start
    onward = text[opinion.phrase_start : opinion.phrase_end + _CONTEXT // 2] if length else ""
    return _figures().sub(lambda found: " " * len(found[0]), onward)[:length]

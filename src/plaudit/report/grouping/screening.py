"""Checks on the model's opinions against the words around them."""

import re
from functools import cache

from plaudit.report.grouping.vocabulary import vocabulary
from plaudit.report.grouping.wording import NOT, phrase_key, words
from plaudit.report.reviews import Opinion
from plaudit.results import Aspect

LEAST_CONFIDENCE = 0.6

_FARTHEST_PHRASE = 60
_CONTEXT = 40
_CLAUSE_END = re.compile(r"[.,!?;:()\n]|\b(?:and|but|because)\b", re.IGNORECASE)
_NEW_SUBJECT = re.compile(
    r"[.!]\s|(?:[,;.!?]|\b(?:and|but|because|so|while))\s+(?:the|i|my|this|they|we)\b", re.IGNORECASE
)
_NONE = re.compile(r"\b(?:none of (?:them|the \w+)|nothing|without|zero)\b", re.IGNORECASE)
_SPARED = re.compile(r"free|proof|resist|duty|\b(?:less|few|fewer|fix\w*|solv\w+|anti|hardly)\b", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.!?\n]")
_NOT_THIS_ONE = re.compile(
    r"\b(?:if|unless|in case|old\w*|previous|prior|last|original|other|replac\w+|when|after (?:my|our)|had)\b",
    re.IGNORECASE,
)


def clear_opinions(text: str, aspects: list[Aspect]) -> list[Opinion]:
    """Leave out what is neutral, what the model is unsure of, and what the wording contradicts."""
    opinions = []
    for aspect in aspects:
        term, phrase = ((span.start, span.end) if span else (0, 0) for span in (aspect.term, aspect.phrase))
        confidence = float(aspect.probabilities.get(aspect.sentiment, 1.0))
        opinion = Opinion(*term, *phrase, aspect.sentiment == "positive", confidence)
        is_sure = aspect.sentiment in ("negative", "positive") and confidence >= LEAST_CONFIDENCE
        if (opinion.is_praise or not is_sure) and _reports_failure(text, opinion):
            opinion = opinion._replace(is_praise=False, confidence=LEAST_CONFIDENCE)
        elif not is_sure or _is_contradicted(text, opinion):
            continue
        if aspect.term and aspect.phrase and _are_apart(text, opinion):
            opinion = opinion._replace(term_start=0, term_end=0)
        opinions.append(opinion)
    return opinions


def _reports_failure(text: str, opinion: Opinion) -> bool:
    """Happy sentences nearby can sway the model into reading "stopped working" as praise."""
    key, failures = phrase_key(opinion.phrase(text)), vocabulary().failures
    if not any(key[:length] in failures for length in (1, 2, 3)):
        return False
    before = _SENTENCE_END.split(text[max(0, opinion.phrase_start - 2 * _CONTEXT) : opinion.phrase_start])[-1]
    around = before + text[opinion.phrase_start : opinion.phrase_end + 12]
    return NOT not in words(before) and not any(cue.search(around) for cue in (_NONE, _SPARED, _NOT_THIS_ONE))


def _is_contradicted(text: str, opinion: Opinion) -> bool:
    """True of the complaints "not too bad" and "none of them were damaged", and of the praise "very slow"."""
    known = vocabulary()
    if known.faults.isdisjoint(phrase_key(opinion.phrase(text))):
        return False
    before = _CLAUSE_END.split(text[max(0, opinion.phrase_start - _CONTEXT) : opinion.phrase_start])[-1]
    key = [word for word in phrase_key(_NONE.sub(NOT, before + opinion.phrase(text))) if word not in known.hedges]
    if opinion.is_praise:
        return NOT not in key and not _SPARED.search(before + text[opinion.phrase_start : opinion.phrase_end + 12])
    return key.count(NOT) == 1 and any(word in known.faults for word in key[key.index(NOT) + 1 :][:1])


def _are_apart(text: str, opinion: Opinion) -> bool:
    """Wording far from its target, or past a new sentence or subject, is usually about something else."""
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

"""Turn opinions as corpora and people write them into checked `AspectReview`s."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from plaudit.corpora.examples import AspectReview
from plaudit.results import SENTIMENTS, Aspect, Span
from plaudit.tables.cells import as_text, is_blank
from plaudit.tables.schema.header_names import squeezed
from plaudit.tables.schema.stars import parse_rating

_SENTIMENTS: dict[Any, str] = {
    spelling: sentiment
    for sentiment, number in zip(SENTIMENTS, (-1, 0, 1), strict=True)
    for spelling in (sentiment, sentiment[:3], number)
}


class Mention(NamedTuple):
    """A term or phrase as written down: its words, its offsets, or both."""

    text: Any = None
    start: Any = None
    end: Any = None

    @classmethod
    def of(cls, saved: Any) -> "Mention":
        if isinstance(saved, Mapping):
            return cls(saved.get("text"), saved.get("start"), saved.get("end"))
        return cls(saved)


@dataclass(frozen=True, slots=True)
class Opinion:
    sentiment: Any
    term: Mention
    phrase: Mention = Mention()  # noqa: RUF009
    probabilities: Any = None


class NotInTextError(Exception):
    pass


def checked_review(
    text: str, opinions: Iterable[Opinion], dropped: Counter[str], *, group: str | None = None
) -> AspectReview:
    """An opinion that cannot be used is counted in `dropped`, and its words are then not known to be unmarked."""
    aspects: list[Aspect] = []
    is_whole = True
    for opinion in opinions:
        label = parse_rating(opinion.sentiment)
        label = squeezed(label) if isinstance(label, str) else label
        try:
            term, phrase = locate_mention(text, opinion.term, aspects), locate_mention(text, opinion.phrase, [])
        except NotInTextError:
            reason = "term or phrase is not in the text"
        else:
            if sentiment := _SENTIMENTS.get(label):
                aspects.append(Aspect(term, phrase, sentiment, _probabilities(opinion.probabilities, sentiment)))
                continue
            reason = "conflict" if label == "conflict" else "sentiment is not negative, neutral or positive"
        dropped[reason] += 1
        is_whole = False
    return AspectReview(
        text, tuple(aspects), marks_terms=is_whole and group is None, marks_phrases=is_whole, group=group
    )


def _probabilities(saved: Any, sentiment: str) -> dict[str, float]:
    """Where a person has changed the sentiment, the model's probabilities no longer apply."""
    try:
        probabilities = {name: float(dict(saved)[name]) for name in SENTIMENTS}
    except (KeyError, TypeError, ValueError):
        return {}
    return probabilities if probabilities[sentiment] == max(probabilities.values()) else {}


def _offset(cell: Any) -> Any:
    return cell if cell is None or type(cell) is int else parse_rating(cell)


def locate_mention(text: str, mention: Mention, earlier: list[Aspect]) -> Span | None:
    """Trust the words over the offsets. Without offsets, a term that is listed again is its next occurrence."""
    start, end = _offset(mention.start), _offset(mention.end)
    words = None if is_blank(mention.text) or mention.text == "NULL" else as_text(mention.text)
    if isinstance(start, int) and isinstance(end, int) and start != end:
        if 0 <= start < end <= len(text) and words in (None, text[start:end]):
            return Span(text[start:end], start, end)
        if words is None and start >= 0:
            raise NotInTextError
    if words is None:
        return None
    spans = _occurrences(text, words.strip())
    if not spans:
        # Corpora have terms whose spelling was mended in the text only.
        there = text[start:end] if isinstance(start, int) and isinstance(end, int) and start >= 0 else ""
        if len(there) != len(words) or SequenceMatcher(None, there, words).ratio() < 0.85:
            raise NotInTextError
        return Span(there, start, end)
    if isinstance(start, int):
        return min(spans, key=lambda span: abs(span.start - start))
    used = {aspect.term for aspect in earlier if aspect.phrase is None}
    return next((span for span in spans if span not in used), spans[0])


def _occurrences(text: str, words: str) -> list[Span]:
    spaced = r"\s*".join(map(re.escape, re.findall(r"\w+|\S", words)))
    whole = rf"(?<!\w){spaced}(?!\w)"
    # Scripts without spaces have no word edges to ask for.
    for pattern in (whole, f"(?i){whole}", *([] if words.isascii() else [re.escape(words)])):
        if spans := [Span(match[0], *match.span()) for match in re.finditer(pattern, text)]:
            return spans
    return []

"""The sentence around a statement or an opinion."""

import re
from collections.abc import Sequence

from plaudit.text.tokens import is_unspaced

# Pairs of a kind of mark, or "" for what lies between marks, and text.
Parts = list[tuple[str, str]]

CONTEXT = 110
_LONGEST_SPAN = 300
_LEAST_CONTEXT = 25
_SENTENCE_END = re.compile(r"[.!?؟۔।]+[\"')”]?(?:\s+|(?=[A-Z][a-z]))|[。！？]+[」』）”]?\s*|\n")


def opening(text: str, length: int = 300) -> Parts:
    return [("", _cut_end(text, length).replace("\n", " "))]


def around(text: str, spans: Sequence[tuple[int, int, str]]) -> Parts:
    """The sentences that hold some (start, end, kind) spans, on one line."""
    spans = sorted((start, min(end, start + _LONGEST_SPAN), kind) for start, end, kind in spans if start < end)
    if not spans:
        return opening(text)
    position = spans[0][0]
    parts = [("", _sentence_start(text[:position]).lstrip())]
    for start, end, kind in spans:
        if end > position:
            parts += [("", _bridge(text[position:start])), (kind, text[max(start, position) : end])]
            position = end
    parts.append(("", _sentence_end(text[position : position + CONTEXT + 2]).rstrip()))
    return [(kind, words.replace("\n", " ")) for kind, words in _without_stray_mark(parts) if words]


def _without_stray_mark(parts: Parts) -> Parts:
    """Some exports wrap a review in quotation marks, of which an excerpt would keep one."""
    if sum(text.count('"') for _, text in parts) != 1:
        return parts
    last = parts[-1][1]
    # After a digit, the mark means inches.
    return [
        ("", parts[0][1].removeprefix('"')),
        *parts[1:-1],
        ("", last if last[-2:-1].isdigit() else last.removesuffix('"')),
    ]


def _sentence_start(before: str) -> str:
    before = before[-CONTEXT - 2 :]
    ends = [found.end() for found in _SENTENCE_END.finditer(before + "Aa") if found.end() <= len(before)]
    return _cut_start(before[max(ends, default=0) :], CONTEXT)


def _sentence_end(after: str) -> str:
    """To the end of the sentence, and of the next where that leaves little to read."""
    ends = [found.end() for found in _SENTENCE_END.finditer(after)] + [len(after)]
    end = ends[1] if ends[0] < _LEAST_CONTEXT and len(ends) > 1 and ends[1] <= CONTEXT // 2 else ends[0]
    return _cut_end(after[:end], CONTEXT)


def _bridge(between: str) -> str:
    if len(between) <= 2 * CONTEXT:
        return between
    return _cut_end(between, CONTEXT // 2) + _cut_start(between, CONTEXT // 2).removeprefix("…")


def _cut_start(text: str, length: int) -> str:
    if len(text) <= length:
        return text
    return "… " + (text[-length:] if is_unspaced(text[-length]) else text[-length:].split(" ", 1)[-1])


def _cut_end(text: str, length: int) -> str:
    if len(text) <= length:
        return text
    return (text[:length] if is_unspaced(text[length - 1]) else text[:length].rsplit(" ", 1)[0]) + " …"

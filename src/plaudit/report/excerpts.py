"""The sentence around an opinion, fit to show."""

import re
from collections.abc import Sequence

from plaudit.report.privacy import name_hidden
from plaudit.report.reviews import Opinion
from plaudit.text.markup import plain

# Pairs of a kind, "term", "phrase" or "" for what lies between, and text.
Parts = list[tuple[str, str]]

CONTEXT = 110
_LONGEST_SPAN = 160
_LEAST_CONTEXT = 25
# Markup is removed from this much text around the spans before it is trimmed, so that no tag is cut in half.
_MARGIN = 500
_OPENS = {"term": "\ue002", "phrase": "\ue003"}
_CLOSE = "\ue004"
_KINDS = {mark: kind for kind, mark in _OPENS.items()}
_MARKED = re.compile(f"([{''.join(_KINDS)}])([^{_CLOSE}]*){_CLOSE}")
_SENTENCE_END = re.compile(r"[.!?。！？]+[\"')”]?(?:\s+|(?=[A-Z][a-z]))|\n")
_SPACES = re.compile(r"\s+")
_UNSHOWABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff\ue002-\ue004]")


def shown(text: str) -> str:
    """Text whose contact details are hidden, on one line and with no character that a program would obey."""
    return name_hidden(_UNSHOWABLE.sub("", _SPACES.sub(" ", text)))


def opening(text: str, length: int = 300) -> Parts:
    return [("", _cut_end(shown(plain(text[: length + _MARGIN])).strip(), length))]


def around_opinion(text: str, opinion: Opinion) -> Parts:
    term = (opinion.term_start, opinion.term_end, "term")
    return around(text, [term, (opinion.phrase_start, opinion.phrase_end, "phrase")])


def around(text: str, spans: Sequence[tuple[int, int, str]]) -> Parts:
    """The sentences that hold one or two (start, end, kind) spans."""
    spans = sorted((start, min(end, start + _LONGEST_SPAN), kind) for start, end, kind in spans if start < end)
    if not spans:
        return opening(text)
    pieces, position = [], max(0, spans[0][0] - _MARGIN)
    for start, end, kind in spans:
        if end > position:
            pieces += [text[position:start], _OPENS[kind], text[max(start, position) : end], _CLOSE]
            position = end
    before, *marked = _MARKED.split(plain("".join([*pieces, text[position : position + _MARGIN]])))
    if not marked:
        return opening(text)
    parts = [("", shown(_sentence_start(before)).lstrip())]
    for index in range(0, len(marked), 3):
        mark, span, after = marked[index : index + 3]
        is_last = index + 3 == len(marked)
        parts += [
            (_KINDS[mark], shown(span)),
            ("", shown(_sentence_end(after)).rstrip() if is_last else _bridge(after)),
        ]
    return [part for part in _without_stray_mark(parts) if part[1]]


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
    after = after[: CONTEXT + 2]
    ends = [found.end() for found in _SENTENCE_END.finditer(after)] + [len(after)]
    end = ends[1] if ends[0] < _LEAST_CONTEXT and len(ends) > 1 and ends[1] <= CONTEXT // 2 else ends[0]
    return _cut_end(after[:end], CONTEXT)


def _bridge(between: str) -> str:
    between = shown(between)
    if len(between) <= 2 * CONTEXT:
        return between
    return _cut_end(between, CONTEXT // 2) + _cut_start(between, CONTEXT // 2).removeprefix("…")


def _cut_start(text: str, length: int) -> str:
    return text if len(text) <= length else "… " + text[-length:].split(" ", 1)[-1]


def _cut_end(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length].rsplit(" ", 1)[0] + " …"

"""A review's text made fit to show, with the way from the models' offsets to its own."""

import re
from bisect import bisect_right

from plaudit.report.privacy import HIDDEN, hide_contacts, name_hidden
from plaudit.text.markup import FILLER, mask_markup

# Characters that a terminal, a workbook or a browser would obey, and not show.
_UNSHOWABLE = f"\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff{FILLER}"
_GAP = rf"[\s{_UNSHOWABLE}]"
_TO_CHANGE = re.compile(rf"(?P<gap>{_GAP}(?:{_GAP}+|(?<! )|(?<=\A )|\Z))|{HIDDEN.pattern}")
_SPACE = re.compile(r"\s")


class Shown:
    """`text` has no markup, no contact details, no run of spaces, and no control character but line breaks."""

    def __init__(self, raw: str) -> None:
        masked = mask_markup(hide_contacts(raw))
        # For each change: where it starts and ends in the raw text, and in the shown one.
        self._starts: list[int] = []
        self._changes: list[tuple[int, int, int]] = []
        self._length = len(masked)
        is_plain = masked.isprintable() and "  " not in masked and masked == masked.strip()
        self.text = masked if is_plain else _TO_CHANGE.sub(self._change, masked)

    def _change(self, found: re.Match[str]) -> str:
        if not found["gap"]:
            new = name_hidden(found[0])
        elif found.start() == 0 or found.end() == self._length or not _SPACE.search(found[0]):
            new = ""
        else:
            new = "\n" if "\n" in found[0] or "\r" in found[0] else " "
        start = self._moved(found.start(), is_end=False)
        self._starts.append(found.start())
        self._changes.append((found.end(), start, start + len(new)))
        return new

    def span(self, start: int, end: int) -> tuple[int, int]:
        start, end = (min(max(offset, 0), self._length) for offset in (start, end))
        return (self._moved(start, is_end=False), self._moved(end, is_end=True)) if start < end else (0, 0)

    def _moved(self, offset: int, *, is_end: bool) -> int:
        before = bisect_right(self._starts, offset - is_end)
        if not before:
            return offset
        raw_end, start, end = self._changes[before - 1]
        return end + offset - raw_end if offset >= raw_end else end if is_end else start


def one_line(text: str) -> str:
    return " ".join(text.split())

"""Ratings as people write them."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from plaudit.results import Label
from plaudit.tables.cells import as_text

_NUMBER = r"[-+]?\d{1,9}(?:[.,]\d+)?(?:e[-+]?\d{1,2})?"
_STARS = r"[\s_-]*(?:stars?|sterne?n?|[ée]toiles?|estrellas?|stelle|stjerner?|[★⭐*]\ufe0f?)"
_RATING = re.compile(
    rf"'?(?:rated|rating:?)?\s*(?P<number>{_NUMBER})(?:{_STARS})?"
    rf"(?:\s*(?:/|out of|of|von|sur|de|su)\s*(?P<scale>[1-9]\d{{0,2}})(?:[.,]0)?)?(?:{_STARS})?\.?"
)
_WORDS = {"one": "1", "two": "2", "three": "3", "four": "4", "five": "5"}
_MISSING = {"", "-", "?", "n/a", "na", "nan", "null", "inf", "-inf", "infinity", "\\n", "<na>"}


def parse_rating(cell: Any) -> Label | None:
    """4, 4.0, "4,0", "4 stars" and "4 out of 5" are all the int 4. Any other word is a label by name."""
    return _parse(as_text(cell) or "")[0]


@lru_cache(maxsize=4096)
def _parse(text: str) -> tuple[Label | None, int | None]:
    plain = unicodedata.normalize("NFKC", text).strip().lower().replace("\u2212", "-")
    if plain in _MISSING or (plain.startswith("#") and plain.endswith(("!", "?", "n/a"))):
        return None, None
    if re.fullmatch("[★⭐\ufe0f]+☆*", plain):
        return plain.count("★") + plain.count("⭐"), None
    match = _RATING.fullmatch(re.sub(r"^[a-z]+", lambda word: _WORDS.get(word[0], word[0]), plain))
    if match is None:
        return text.strip(), None
    number = float(match["number"].replace(",", "."))
    return int(number) if number.is_integer() else number, int(match["scale"]) if match["scale"] else None


def find_scale(cells: Iterable[Any]) -> int:
    """The top of the scale: what the cells say ("8/10"), or else the first of 5, 10 and 100 that holds them."""
    parsed = [_parse(as_text(cell) or "") for cell in cells]
    if stated := [scale for _, scale in parsed if scale]:
        return max(set(stated), key=stated.count)
    numbers = sorted(label for label, _ in parsed if isinstance(label, int | float))
    if not numbers:
        return 5
    # A stray 55 or a total does not make a scale.
    top = numbers[-1 - len(numbers) // 50]
    if top > 10 and len(numbers) > 2:
        top = min(top, numbers[-2])
    return 5 if top <= 5 else 10 if top <= 10 else 100


def as_stars(label: Label | None, scale: int) -> float | None:
    """Exports write 0 for "not rated"."""
    if label is None or isinstance(label, str) or not 0 < label <= scale:
        return None
    return max(1.0, label * 5 / scale)

"""Ratings as people write them."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from plaudit.results import Label
from plaudit.tables.cells import as_text

THUMBS = {
    **dict.fromkeys(("true", "yes", "y", "up", "thumbs up", "recommended"), 5.0),
    **dict.fromkeys(("false", "no", "n", "down", "thumbs down", "not recommended"), 1.0),
}
_NUMBER = r"\d{1,9}(?:[.,]\d+)?(?:e[-+]?\d{1,2})?"
_STARS = (
    r"(?<![a-z])(stars?|sterne?n?|[ée]toiles?|estrel+as?|stell[ae]|stj[eä]rn\w+|sterren|yıldız)\b|звезд|星|별|[★⭐*]"
)
_WORDS = {"one": "1", "two": "2", "three": "3", "four": "4", "five": "5"}
_MISSING = {"", "-", "?", "n/a", "na", "nan", "null", "inf", "-inf", "infinity", "\\n", "<na>"}


def parse_rating(cell: Any) -> Label | None:
    """4, 4.0, "4,0", "4 stars" and "4 out of 5" are all the int 4. Any other word is a label by name."""
    return _parse(as_text(cell))[0]


@lru_cache(maxsize=4096)
def _parse(text: str) -> tuple[Label | None, int | None]:
    """The label, and the top of the scale if the cell states it."""
    plain = unicodedata.normalize("NFKC", text).strip().lower().replace("\u2212", "-")
    if plain in _MISSING or (plain.startswith("#") and plain.endswith(("!", "?", "n/a"))):
        return None, None
    if re.fullmatch("[★⭐\ufe0f]+☆*", plain):
        return plain.count("★") + plain.count("⭐"), None
    plain = re.sub(r"^'|^[a-z]+", lambda word: _WORDS.get(word[0], word[0].strip("'")), plain)
    numbers = [float(number.replace(",", ".")) for number in re.findall(_NUMBER, plain)] if len(plain) < 60 else []
    rest, scale = re.sub(_NUMBER, "", plain).strip(), None
    if len(numbers) == 2 and (re.match("/|(out )?of", rest) or (max(numbers) in (5, 10, 100) and len(rest) > 1)):
        # "4 out of 5", or with the scale first, as in Japanese, Korean and Turkish.
        number, scale = numbers[0] if rest.startswith("/") else min(numbers), int(max(numbers))
    elif len(numbers) == 1 and re.search("bubble|(?<![a-z])stars?[_-]", rest):  # a style's name: bubble_45 is 4.5
        number = numbers[0] / 10 if numbers[0] >= 10 else numbers[0]
    elif len(numbers) == 1 and (
        re.fullmatch(r"(rated|rating:?)?[-+. ]*|[-–=:(] ?\w[\w )]+", rest) or re.search(_STARS, rest)
    ):
        number = -numbers[0] if plain.startswith("-") else numbers[0]
    else:
        return text.strip(), None
    return int(number) if number.is_integer() else number, scale


def find_scale(cells: Iterable[Any]) -> int:
    """The top of the scale: what the cells say ("8/10"), or else the first of 5, 10 and 100 that holds them.

    Zeros and ones alone are thumbs, on a scale of 1.
    """
    parsed = [_parse(as_text(cell)) for cell in cells]
    if stated := [scale for _, scale in parsed if scale]:
        return max(set(stated), key=stated.count)
    numbers = sorted(label for label, _ in parsed if isinstance(label, int | float)) or [5]
    # A stray 55 or a total does not make a scale.
    top = numbers[-1 - len(numbers) // 50]
    if top > 10 and len(numbers) > 2:
        top = min(top, numbers[-2])
    return 1 if set(numbers) == {0, 1} else 5 if top <= 5 else 10 if top <= 10 else 100


def as_stars(label: Label | None, scale: int, *, from_zero: bool) -> float | None:
    if label is None or isinstance(label, str):
        return THUMBS.get(str(label).casefold())
    return max(1.0, label * 5 / scale) if 0 < label <= scale or (label == 0 and from_zero) else None

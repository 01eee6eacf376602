"""Reviews' words as numbers in one vocabulary, which compress a quarter better than the text itself."""

import re
from array import array
from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from plaudit.report.analysis.review_list import Review
from plaudit.report.render.payload.packing import pack_json, pack_numbers
from plaudit.report.reviews import Indices

_WORD = re.compile(r" ?\w+| ?.", re.DOTALL)
# No real text packs more tightly, so no more than this is read for each byte of room.
_MOST_CHARACTERS_IN_BYTE = 3
_MARGIN = 0.98


class PackedWords(NamedTuple):
    """`counts` has one entry per review: how many of `numbers` are its own, and 0 if its words are left out."""

    vocabulary: str
    numbers: str
    counts: str


def whole_text(review: Review) -> str:
    return f"{review.title}\n{review.text}"


def pack_words(reviews: Sequence[Review], by_need: Indices, lengths: Sequence[int], room: int) -> PackedWords:
    """The words of as many reviews as fit in `room` bytes, taken from the front of `by_need`."""
    ends = np.cumsum(np.asarray(lengths)[by_need])
    characters = room * _MOST_CHARACTERS_IN_BYTE
    while True:
        kept = int(np.searchsorted(ends, characters, side="right"))
        packed = _pack(reviews, np.sort(by_need[:kept]))
        size = sum(map(len, packed))
        if size <= room or not kept:
            return packed
        characters = int(ends[kept - 1] * _MARGIN * room / size)


def _pack(reviews: Sequence[Review], kept: Indices) -> PackedWords:
    places: defaultdict[str, int] = defaultdict(count().__next__)
    numbers, counts = array("i"), np.zeros(len(reviews), np.int32)
    for review in kept.tolist():
        words = _WORD.findall(whole_text(reviews[review]))
        numbers.extend(map(places.__getitem__, words))
        counts[review] = len(words)
    commonest = np.argsort(-np.bincount(numbers), kind="stable")
    spellings = list(places)
    return PackedWords(
        pack_json([spellings[place] for place in commonest.tolist()]),
        pack_numbers(np.argsort(commonest).astype(np.int32)[np.asarray(numbers)]),
        pack_numbers(counts),
    )

"""The columns of what the multilingual reader gives for each piece."""

import numpy as np

from plaudit.runtime.graphs import softmax
from plaudit.text.targets import BEGIN, INSIDE

STARS = (1, 2, 3, 4, 5)

ATTENTION = 0  # the logit of the piece's share in the rating
PULL = 1  # the signed square root of its word's weight as a highlight
RATING = slice(2, 7)
STATEMENT, KIND = slice(7, 10), slice(10, 13)
TERM, PHRASE, SENTIMENT = slice(13, 16), slice(16, 19), slice(19, 22)
# A term and a phrase are linked by the product of these, less the logarithm of their distance in units.
AS_TERM, AS_PHRASE = slice(22, 38), slice(38, 54)
COLUMNS = 54

_BEGIN_SHARE = 0.65  # so a span goes on unless a new one is over three times as likely


def tag_chances(outputs: np.ndarray, part: slice) -> np.ndarray:
    """(1, unit, tag). Word order differs from English, so a span is broken only where the network is sure."""
    tags = softmax(outputs[None, :, part])
    tags[..., INSIDE] += (1 - _BEGIN_SHARE) * tags[..., BEGIN]
    tags[..., BEGIN] *= _BEGIN_SHARE
    return tags

"""What the heat maps of both papers share."""

from collections.abc import Mapping, Sequence

from plaudit.errors import DataError
from plaudit.papers.figures import heat_maps
from plaudit.papers.sheet import Grid, Sheet
from plaudit.text.tokens import Tokens, tokenize

_MOST_TOKENS = 800


def checked_tokens(text: str) -> Tokens:
    tokens = tokenize(text)
    if not 0 < len(tokens.words) <= _MOST_TOKENS:
        raise DataError(f"--text has {len(tokens.words):,} tokens. A heat map takes 1 to {_MOST_TOKENS}.")
    return tokens


def map_sheet(caption: str, words: Sequence[str], rows: Mapping[str, Sequence[float]]) -> Sheet:
    shown = {name: [round(weight, 3) for weight in weights] for name, weights in rows.items()}
    lines = [[word, *(f"{weights[at]:.3f}" for weights in shown.values())] for at, word in enumerate(words)]
    grid = Grid(caption, [["Token", *shown], *lines])
    return Sheet([grid], {"words": list(words), "weights": shown}, figure=heat_maps(words, rows))

"""The raw reviews, and their sentences."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from plaudit.text.tokens import tokenize

# The bundled rating model and its peers never read these domains, which then stand for users' own kinds of product.
HELD_OUT = ("pet_supplies", "automotive", "video_games")


def read_reviews(folder: Path, pattern: str, without: Collection[str] = ()) -> list[dict[str, Any]]:
    """Rows of text, title, rating and domain, except those of the domains in `without`."""
    rows = [row for path in sorted(folder.glob(pattern)) for row in pq.read_table(path).to_pylist()]
    return [row for row in rows if row.get("domain") not in without]


def sentences_of(text: str) -> list[str]:
    tokens = tokenize(text)
    starts = [tokens.spans[position][0] for position in tokens.sentence_starts]
    return [text[start:end].strip() for start, end in zip(starts, [*starts[1:], None], strict=False)]

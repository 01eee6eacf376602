"""Short texts whose one opinion takes its sentiment from their stars. The marked corpora have few plain events."""

import random
from dataclasses import replace
from pathlib import Path

from plaudit.corpora.examples import AspectReview, RatedReview
from plaudit.runtime.analyzer import analyzer_for
from plaudit.runtime.folder import open_folder
from recipes import short_texts
from recipes.corpora import for_polarity

_SENTIMENTS = {1: "negative", 2: "negative", 4: "positive", 5: "positive"}
_COMPLAINTS, _TITLES_A_SIDE = 3_000, 6_000


def star_opinions(model: Path, reviews: list[RatedReview], generator: random.Random) -> list[AspectReview]:
    """`model` says where the opinion is. A text in which it finds several may be of two minds, and is left out."""
    rows = [*short_texts.written(), *short_texts.complaints(_COMPLAINTS, generator)]
    for stars in (1, 5):
        titles = short_texts.titles([review for review in reviews if review.label == stars], generator)
        rows += generator.sample(titles, min(_TITLES_A_SIDE, len(titles)))
    rows = [row for row in rows if row.label in _SENTIMENTS]
    results = analyzer_for([open_folder(model)], 1).analyze([row.text for row in rows], ["aspects"])
    return for_polarity(
        AspectReview(row.text, (replace(result.aspects[0], sentiment=_SENTIMENTS[int(row.label)], probabilities={}),))
        for row, result in zip(rows, results, strict=True)
        if result.aspects and len(result.aspects) == 1
    )

"""What the reader learns from. Most is English, with the English models' answers, and carries over by the trunk."""

import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow.compute as pc
import pyarrow.dataset as ds

from plaudit.results import Statement
from plaudit.runtime.analyzer import Analyzer, analyzer_for
from plaudit.runtime.folder import BUNDLED, open_folder
from recipes.multilingual import translated
from recipes.multilingual.examples import Example
from recipes.statements.made_up import composed_reviews, made_up_businesses
from recipes.statements.real import added_rows, given_rows
from recipes.statements.tickets import verdicts

_LONGEST = 330  # characters, so that a rated review is one window
_EACH_STAR = {"products": 4_600, "services": 1_100, "french": 450, "german": 350}
_MOST_REPEATS = 2
_COMPOSED, _TRANSLATED = 6_000, 10_000
_TEACHER_SHARE = 0.35
_WITH_ASPECTS = 0.5


def training_examples(data: Path, generator: random.Random) -> list[Example]:
    teacher = analyzer_for([open_folder(BUNDLED / kind) for kind in ("rating", "aspects")], threads=1)
    english = [
        *_evenly(_rows(sorted((data / "reviews").glob("train-*.parquet"))), "products", generator),
        *_evenly(_rows([data / "services" / "services-train.parquet"]), "services", generator),
    ]
    french = [row for row in _rows([data / "services" / "app-review-kinds.parquet"]) if row["language"] == "fr"]
    held_out = {row["text"] for row in given_rows(data, "valid")}
    others = [
        Example(row["text"], _smoothed(row["rating"]), statements=None if _may_state(row) else ())
        for name, rows in (("french", french), ("german", _rows([data / "reviews" / "german.parquet"])))
        for row in _evenly([row for row in rows if row["text"] not in held_out], name, generator)
    ]
    marked = [*given_rows(data, "train"), *added_rows(data)]
    stated = [Example(row["text"], statements=[*map(Statement.from_dict, row["statements"])]) for row in marked]
    businesses, nothing = made_up_businesses(), verdicts()
    composed = [review for business in businesses for review in composed_reviews(business, nothing, generator)]
    made_up = [
        *(review for business in businesses for review in business.reviews),
        *generator.sample(composed, _COMPOSED),
    ]
    return [
        *_with_aspects(_rated(english, teacher), teacher, generator),
        *_with_aspects([Example(review.text, statements=review.statements) for review in made_up], teacher, generator),
        *others,
        *stated,
        *[example for example, row in zip(stated, marked, strict=True) if row["language"] != "en"] * 2,
        *translated.composed_reviews(_TRANSLATED, generator),
    ]


def _rows(files: Sequence[Path]) -> list[dict]:
    return ds.dataset(files).to_table(filter=pc.utf8_length(pc.field("text")) <= _LONGEST).to_pylist()


def _evenly(rows: list[dict], name: str, generator: random.Random) -> list[dict]:
    """Equally many of each star, as far as there are any."""
    pools = [[row for row in rows if row["rating"] == stars] for stars in range(1, 6)]
    pools = [pool * (_MOST_REPEATS if len(pool) < _EACH_STAR[name] else 1) for pool in pools]
    return [row for pool in pools for row in generator.sample(pool, min(len(pool), _EACH_STAR[name]))]


def _may_state(row: dict) -> bool:
    return bool(row.get("problem", True) or row.get("request", True))


def _smoothed(stars: int) -> np.ndarray:
    nearness = np.exp(-2.5 * np.abs(np.arange(1, 6) - stars))
    return nearness / nearness.sum()


def _rated(rows: list[dict], teacher: Analyzer) -> list[Example]:
    """The teacher's leaning to five stars is taken out, by making its mean answer even."""
    results = teacher.analyze([row["text"] for row in rows], ["rating", "highlights"])
    read = [(row, result) for row, result in zip(rows, results, strict=True) if result.rating]
    chances = np.array([list(result.rating.probabilities.values()) for _, result in read])
    for _ in range(10):
        chances /= chances.mean(axis=0)
        chances /= chances.sum(axis=1, keepdims=True)
    given = np.eye(5)[[int(row["rating"]) - 1 for row, _ in read]]
    stars = _TEACHER_SHARE * chances + (1 - _TEACHER_SHARE) * given
    return [Example(row["text"], mixed, result.highlights) for (row, result), mixed in zip(read, stars, strict=True)]


def _with_aspects(examples: list[Example], teacher: Analyzer, generator: random.Random) -> list[Example]:
    texts = [example.text if generator.random() < _WITH_ASPECTS else None for example in examples]
    results = teacher.analyze(texts, ["aspects"])
    return [example._replace(aspects=result.aspects) for example, result in zip(examples, results, strict=True)]

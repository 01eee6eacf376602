"""Real reviews for the teachers to label: short ones, from every domain, and mostly unhappy."""

import random
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

from plaudit.runtime.analyzer import Analyzer
from plaudit.text.markup import plain
from recipes.texts import read_reviews, sentences_of

_MOST_WORDS, _MOST_SENTENCE_WORDS = 70, 14
_TITLED_SHARE = 0.3
# The most unhappy reviews of each domain. Apps and services have fewer domains, so each gives more.
_SOURCES = [
    ("reviews", "train-*.parquet", 1_000),
    ("services", "services-train.parquet", 5_000),
    ("services", "app-review-kinds.parquet", 3_000),
]


def unlabelled_texts(data: Path, labelled: Collection[str], generator: random.Random) -> dict[str, list[str]]:
    """Texts and titles by domain, but for those in `labelled`."""
    known, texts = set(map(_opening, labelled)), defaultdict(list)
    for folder, files, most in _SOURCES:
        rows = read_reviews(data / folder, files)
        room = defaultdict[str, list[int]](([most, most // 3]).copy)
        for row in generator.sample(rows, len(rows)):
            domain, is_happy = row.get("domain", "fitness_app"), (row["rating"] or 0) > 3
            is_usable = len(row["text"].split()) <= _MOST_WORDS and row.get("language", "en") == "en"
            if is_usable and room[domain][is_happy] and _opening(row["text"]) not in known:
                room[domain][is_happy] -= 1
                texts[domain].append(plain(row["text"]))
                if row.get("title") and generator.random() < _TITLED_SHARE:
                    texts[domain].append(plain(row["title"]))
    return {domain: list(dict.fromkeys(own)) for domain, own in texts.items()}


def surprising_sentences(
    data: Path, tagger: Analyzer, labelled: Collection[str], generator: random.Random
) -> list[str]:
    """Short sentences and titles of five stars in which `tagger` finds a statement, and of one star with none."""
    known, surprising = set(map(_opening, labelled)), []
    rows = [row for folder, files, _ in _SOURCES[:2] for row in read_reviews(data / folder, files)]
    for stars, count, most in ((5, 30_000, 9_000), (1, 3_000, 2_000)):
        chosen = generator.sample([row for row in rows if row["rating"] == stars], count)
        texts = {
            sentence
            for row in chosen
            if _opening(row["text"]) not in known
            for sentence in [plain(row["title"] or ""), *sentences_of(plain(row["text"][:300]))[:-1]]
            if 2 <= len(sentence.split()) <= _MOST_SENTENCE_WORDS
        }
        results = tagger.analyze(generator.sample(sorted(texts), len(texts)), ["statements"])
        odd = [r.text for r in results if r.text and r.statements is not None and bool(r.statements) == (stars == 5)]
        surprising += odd[:most]
    return surprising


def _opening(text: str) -> str:
    """The labelled copies were cleaned in another way, so only their first letters are compared."""
    return "".join(filter(str.isalpha, plain(text[:200])))[:60]

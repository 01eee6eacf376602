"""The paper's filter and split, over its own files or over a pooled corpus."""

import hashlib
import math
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from plaudit.corpora.examples import Corpus, RatedReview
from plaudit.corpora.rated_reviews import read_rated
from plaudit.errors import DataError
from plaudit.papers.dataset import find_files, find_glove
from plaudit.papers.lgdsc.data import ReviewData, sample_labels
from plaudit.papers.lgdsc.download import download
from plaudit.papers.lgdsc.presets import PRESETS, family_settings
from plaudit.papers.study import Study
from plaudit.settings import changed
from plaudit.text.tokens import tokenize

POOLED = "Pooled"
# Each domain's name in its file, and the size of its validation set and of its test set in the paper's Table 1.
DOMAINS = {
    "Sports": ("Sports_and_Outdoors", 9_000),
    "Toys": ("Toys_and_Games", 8_000),
    "Home": ("Home_and_Kitchen", 10_000),
    "Movies": ("Movies_and_TV", 20_000),
}
_SHORTEST_REVIEW, _LONGEST_REVIEW, _SHORTEST_TITLE = 16, 800, 4
_POOLED_VALIDATION_ROWS = 2_000
_HOME_DESCRIPTION_WORDS = 30
_COLUMNS = ["text", "title", "rating", "domain"]

Parts = dict[str, Corpus[RatedReview]]


def ended(text: str) -> tuple[str, int]:
    """The text with a final period where it had none, and its count of tokens."""
    words = tokenize(text).words
    return (text, len(words)) if not words or words[-1][-1:] in ".!?" else (f"{text} .", len(words) + 1)


def paper_filter(corpus: Corpus[RatedReview]) -> Corpus[RatedReview]:
    """Section 5.1. A row counts under the first reason that it meets."""
    kept: Corpus[RatedReview] = Corpus([], Counter(corpus.dropped))
    for review in corpus.examples:
        text, length = ended(review.text)
        if length < _SHORTEST_REVIEW:
            kept.dropped[f"review under {_SHORTEST_REVIEW} tokens"] += 1
        elif length > _LONGEST_REVIEW:
            kept.dropped[f"review over {_LONGEST_REVIEW} tokens"] += 1
        elif ended(review.title or "")[1] < _SHORTEST_TITLE:
            kept.dropped[f"title under {_SHORTEST_TITLE} tokens"] += 1
        else:
            kept.examples.append(replace(review, text=text))
    return kept


def _read_pooled(paths: Sequence[Path], domains: Collection[str] | None = None) -> Corpus[RatedReview]:
    corpus: Corpus[RatedReview] = Corpus()
    for path in paths:
        try:
            rows = pq.read_table(path, columns=_COLUMNS).to_pylist()
        except ValueError:
            raise DataError(f"{path} must be a Parquet file with the columns {', '.join(_COLUMNS)}.") from None
        for row in rows:
            if domains and row["domain"] not in domains:
                corpus.dropped["another domain"] += 1
            elif row["rating"] is None:
                corpus.dropped["no rating"] += 1
            else:
                corpus.examples.append(RatedReview(row["text"] or "", row["rating"], row["title"]))
    return paper_filter(corpus)


def _pooled_files(folder: Path | None) -> list[list[Path]]:
    patterns = ("train*.parquet", "valid.parquet", "test.parquet")
    return [find_files(folder, pattern, "the pooled reviews") for pattern in patterns]


def _standard_parts(folder: Path | None) -> Parts:
    """Every domain trains. A label with n times the rarest one's rows keeps √n times as many, since it teaches less."""
    training, validation, test = map(_read_pooled, _pooled_files(folder))
    rarest = min(Counter(review.label for review in training.examples).values(), default=0)
    rows = sample_labels(training.examples, lambda count: math.isqrt(rarest * count), seed=0)
    training.dropped += Counter({"thinned from a common label": len(training.examples) - len(rows)})
    training.examples = [training.examples[row] for row in rows]
    return {"Train": training, "Valid": validation, "Test": test}


def _reduced_parts(folder: Path | None) -> Parts:
    """The four domains train together. They have too few held-out rows, so every domain validates and tests."""
    training, validation, test = _pooled_files(folder)
    held = _read_pooled(validation)
    held.dropped += Counter(
        {f"past the first {_POOLED_VALIDATION_ROWS:,}": len(held.examples) - _POOLED_VALIDATION_ROWS}
    )
    del held.examples[_POOLED_VALIDATION_ROWS:]
    domains = {name.lower() for name, _ in DOMAINS.values()}
    return {"Train": _read_pooled(training, domains), "Valid": held, "Test": _read_pooled(test)}


def _domain_parts(study: Study, domain: str) -> Parts:
    """A random split, the same for every seed. A file too small for the paper's split holds out two tenths."""
    name, size = DOMAINS[domain]
    file = f"reviews_{name}_5.json.gz"
    given = sorted(study.data.rglob(file)) if study.data else []
    corpus = paper_filter(read_rated([given[0] if given else download(file, study.mirror, study.progress)]))
    rows = [corpus.examples[row] for row in np.random.default_rng(0).permutation(len(corpus.examples))]
    size = min(size, len(rows) // 10)
    training = Corpus(rows[2 * size :], corpus.dropped)
    return {"Train": training, "Valid": Corpus(rows[:size]), "Test": Corpus(rows[size : 2 * size])}


def read_parts(study: Study, name: str) -> Parts:
    pooled = _standard_parts if study.preset == "standard" else _reduced_parts
    parts = pooled(study.data) if name == POOLED else _domain_parts(study, name)
    if empty := [part for part, corpus in parts.items() if not corpus.examples]:
        raise DataError(f"No row of {name} is left for {empty[0]} after the paper's filter. Check the files in --data.")
    return parts


def load_reviews(study: Study, name: str) -> ReviewData:
    settings, is_standard = PRESETS[study.preset], study.preset == "standard"
    glove = find_glove(study.data) if is_standard else None
    if name == "Home":
        settings = changed(settings, {"description_words": _HOME_DESCRIPTION_WORDS})
    training, validation, test = (corpus.examples for corpus in read_parts(study, name).values())
    hashed = hashlib.sha256(f"{len(training)} {len(validation)}".encode())
    for review in (*training, *validation, *test):
        hashed.update(ascii((review.text, review.title, review.label)).encode())
    if glove:
        hashed.update(ascii((glove.name, glove.stat().st_size)).encode())
    return ReviewData(
        name,
        changed(settings, study.changes),
        hashed.hexdigest()[:16],
        training,
        validation,
        test,
        study.folder / name,
        glove=glove,
        is_standard=is_standard,
        families=study.unless_set(family_settings(study.preset)),
    )

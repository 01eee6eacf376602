import csv
import re
from zlib import crc32

import numpy as np
import pytest

import plaudit
from plaudit.report import make_report
from plaudit.results import Aspect, Rating, Result, Span, Statement

PRAISE = "great|lovely|sturdy|cheap as chips"
COMPLAINTS = "awful|loose|dim|stopped working|too small|overpriced|wobbles|sheds"
OPINION = re.compile(
    rf"(?:\b(?:the|this) (?P<term>[^.!]{{1,60}}?) (?:is|are) )?(?P<phrase>(?P<praise>{PRAISE})|{COMPLAINTS})", re.I
)
STATEMENTS = {
    "problem": r"(?:(?<=the )[\w ]{1,60}? (?:is|are) )?(?:awful|loose|dim)|stopped working|too small|signs me out",
    "safety": r"caught fire|gave me a shock",
    "request": r"please add \w+",
}
STATEMENT = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in STATEMENTS.items()), re.I)
SYNONYMS = {"zipper": "zip", "item": "product", "flame": "fire", "batterie": "battery"}


class WordEncoder:
    """Stands in for the encoder: texts are alike as far as they share words, or words in `SYNONYMS`."""

    names = ("lid is loose", "battery is awful", "cord is awful", "stopped working", "too small", "caught fire")
    names += tuple(f"fault {number}" for number in range(40))

    @property
    def verdict(self):
        return self.embed(["never again"])[0]

    @property
    def name_vectors(self):
        return self.embed(self.names)

    def is_english(self, text):
        return text.isascii()

    def embed(self, texts):
        vectors = np.zeros((len(texts), 512), np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            words = [word.removesuffix("s") for word in re.findall(r"\w+", text.lower()) if word not in ("is", "are")]
            for place, word in enumerate(words or [""]):
                vector[crc32(SYNONYMS.get(word, word).encode()) % 512] += 1 if place else 2
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


class PatternAnalyzer:
    """Stands in for the models: reads "The lid is loose" and "Stopped working", and keeps what it was asked."""

    labels = (1, 2, 3, 4, 5)
    encoder = WordEncoder()

    def __init__(self):
        self.texts, self.tasks = [], []

    def describe_models(self):
        return []

    def analyze(self, texts, tasks=None):
        tasks = tasks or ["rating", "aspects", "statements"]
        self.texts += texts
        self.tasks += list(tasks) * len(texts)
        return [self.read(text, tasks) for text in texts]

    def read(self, text, tasks):
        if not text or text.startswith("zxqv"):
            return Result(text, "unreadable" if text else "empty")
        aspects = [
            Aspect(
                Span(found["term"], *found.span("term")) if found["term"] else None,
                Span(found["phrase"], *found.span("phrase")),
                "positive" if found["praise"] else "negative",
            )
            for found in OPINION.finditer(text)
        ]
        label = 1 if any(aspect.sentiment == "negative" for aspect in aspects) else 5
        rating = Rating(label, float(label), {str(star): float(star == label) for star in self.labels})
        statements = [Statement(found.lastgroup, found[0], *found.span()) for found in STATEMENT.finditer(text)]
        found = {"rating": rating, "aspects": aspects, "statements": statements}
        return Result(text, **{task: found[task] for task in tasks if task in found})


@pytest.fixture(autouse=True)
def analyzer(monkeypatch, tmp_path):
    """Work in an empty folder, with the stand-in in place of the bundled models."""
    stand_in = PatternAnalyzer()
    monkeypatch.setitem(vars(plaudit), "load", lambda *models, **settings: stand_in)
    monkeypatch.chdir(tmp_path)
    return stand_in


@pytest.fixture
def export(tmp_path):
    """Write texts, or rows given as dicts, to a CSV file."""

    def write(rows, name="reviews.csv"):
        rows = [{"text": row} if isinstance(row, str) else row for row in rows]
        with (tmp_path / name).open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        return name

    return write


@pytest.fixture
def findings(export):
    return lambda rows, **settings: make_report(export(rows), **settings).to_dict()


@pytest.fixture
def year():
    """Two products' reviews for 2025, 40 a month each. The kettle's lid goes from 2 to 12 complaints in October."""
    rows = []
    for product in ("Quillo Kettle", "Quillo Lamp"):
        for month in range(1, 13):
            loose = 12 if product == "Quillo Kettle" and month >= 10 else 2
            opinions = [("The lid is loose.", 2)] * loose + [("The battery is awful.", 1)] * 8
            opinions += [("The design is lovely.", 5)] * (40 - len(opinions))
            rows += [
                {"product": product, "date": f"2025-{month:02}-{1 + 7 * n % 30 % 28:02}", "stars": stars, "text": text}
                for n, (text, stars) in enumerate(opinions)
            ]
    rows[-1]["date"] = "2025-12-31"
    return [{"review_id": f"R{number}", **row} for number, row in enumerate(rows)]

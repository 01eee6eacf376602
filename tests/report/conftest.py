import csv
import re

import pytest

import plaudit
from plaudit.report import make_report
from plaudit.results import Aspect, Rating, Result, Span

PRAISE = "great|lovely|sturdy|cheap as chips"
COMPLAINTS = "awful|loose|dim|stopped working|too small|overpriced|wobbles|sheds"
OPINION = re.compile(
    rf"(?:\b(?:the|this) (?P<term>[^.!]{{1,60}}?) (?:is|are) )?(?P<phrase>(?P<praise>{PRAISE})|{COMPLAINTS})", re.I
)


class PatternAnalyzer:
    """Stands in for the models: reads "The lid is loose" and "Stopped working", and keeps the texts it was given."""

    labels = (1, 2, 3, 4, 5)

    def __init__(self):
        self.texts = []

    def describe_models(self):
        return []

    def analyze(self, texts, tasks=None):
        self.texts += texts
        return [self.read(text, tasks or ["rating", "aspects"]) for text in texts]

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
        return Result(text, rating=rating, aspects=aspects if "aspects" in tasks else None)


@pytest.fixture(autouse=True)
def analyzer(monkeypatch, tmp_path):
    """Work in an empty folder, with the stand-in in place of the bundled models."""
    stand_in = PatternAnalyzer()
    monkeypatch.setitem(vars(plaudit), "load", lambda *models, threads=None: stand_in)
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

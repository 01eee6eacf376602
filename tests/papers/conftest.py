"""Made-up corpora in the papers' own formats, small enough to train every system on."""

import json
import re
from functools import partial
from itertools import product

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from plaudit.papers import comparison
from plaudit.papers.lac_pos import svm, syntax

OPINIONS = {"negative": "awful", "neutral": "ordinary", "positive": "superb"}
TERMS = ["screen", "soup", "wine list"]
VERDICTS = ["dreadful", "poor", "middling", "good", "wonderful"]
THINGS = ["kite", "tent", "kettle", "film", "puzzle", "helmet", "whisk", "ladder"]


def two_targets(number):
    """Nine sentences, each as its text and its (term, start, end, sentiment)s."""
    for first, second in product(OPINIONS, repeat=2):
        one, other = TERMS[number % 3], TERMS[(number + 1) % 3]
        text = f"The {one} was {OPINIONS[first]} {'today ' * number}and the {other} was {OPINIONS[second]}."
        places = [(term, text.index(term), text.index(term) + len(term)) for term in (one, other)]
        yield text, [(*places[0], first), (*places[1], second)]


def write_semeval(path, sentences):
    tag = '<aspectTerm term="{}" from="{}" to="{}" polarity="{}"/>'.format
    rows = (
        f"<sentence><text>{text}</text><aspectTerms>{''.join(tag(*term) for term in terms)}</aspectTerms></sentence>"
        for text, terms in sentences
    )
    path.write_text(f"<sentences>{''.join(rows)}</sentences>")


def write_arts(path, sentences):
    rows = {
        f"{row}_{place}": {"sentence": text, "term": term, "from": start, "to": end, "polarity": kind, "id": str(row)}
        for row, (text, terms) in enumerate(sentences)
        for place, (term, start, end, kind) in enumerate(terms)
    }
    path.write_text(json.dumps(rows, indent=1))


def write_spans(path, sentences):
    def aspect(term, start, end, sentiment):
        return {"term": {"text": term, "start": start, "end": end}, "phrase": None, "sentiment": sentiment}

    rows = ({"text": text, "aspects": [aspect(*term) for term in terms]} for text, terms in sentences)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


def rated(things):
    return [
        {
            "text": f"We bought this {thing} in the spring and found it {verdict}, as all of our friends now know.",
            "title": f"A {verdict} little {thing}",
            "rating": stars,
            "domain": "toys_and_games",
        }
        for thing in things
        for stars, verdict in enumerate(VERDICTS, 1)
    ]


@pytest.fixture(scope="session")
def reviews():
    return rated(THINGS)


@pytest.fixture(scope="session")
def data(tmp_path_factory, reviews):
    folder = tmp_path_factory.mktemp("data")
    conflict = ("The soup was hot and cold.", [("soup", 4, 8, "conflict")])
    for domain, short in (("Laptops", "laptop"), ("Restaurants", "rest")):
        write_semeval(folder / f"{domain}_Train.xml", [*two_targets(0), *two_targets(1), conflict])
        write_semeval(folder / f"{domain}_Test.xml", two_targets(2))
        write_arts(folder / f"{short}_test_enriched.json", two_targets(2))
    for number, part in enumerate(("train", "valid", "test")):
        write_spans(folder / f"mams-{part}.jsonl", two_targets(number))
    words = ["the", "was", "and", "today", "screen", "soup", "wine", "list", *OPINIONS.values()]
    vectors = np.random.default_rng(0).normal(size=(len(words), 7)).round(2)
    lines = (" ".join([word, *map(str, vector)]) + "\n" for word, vector in zip(words, vectors, strict=True))
    (folder / "glove.txt").write_text("".join(lines))

    faults = [{"domain": "books"}, {"text": "Too short"}, {"text": "long " * 800}, {"title": "Fine toy"}]
    parts = {
        "train-0": [*reviews, *(reviews[0] | fault for fault in faults)],
        "valid": rated(["bat"]),
        "test": [row | {"domain": "books"} for row in rated(["atlas", "diary"])],
    }
    for name, rows in parts.items():
        pq.write_table(pa.Table.from_pylist(rows), folder / f"{name}.parquet")
    return folder


@pytest.fixture
def without_spacy(monkeypatch):
    """A parser that hangs each word on the one before it, and a lexicon of two words."""

    def chain(text):
        spans = [match.span() for match in re.finditer(r"\S+", text)]
        return [syntax.Node(start, end, max(place - 1, 0)) for place, (start, end) in enumerate(spans)]

    monkeypatch.setattr(syntax, "load_parser", lambda: None)
    monkeypatch.setattr(syntax, "parse", lambda texts: list(map(chain, texts)))
    monkeypatch.setattr(svm, "load_lexicon", lambda: {"awful": -2.0, "superb": 3.0})


@pytest.fixture(scope="session")
def shared_runs(tmp_path_factory):
    return tmp_path_factory.mktemp("runs")


@pytest.fixture
def reproduce(cli, data, shared_runs, without_spacy, monkeypatch):
    """`plaudit reproduce` at toy size. Tests share finished runs, unless they give `--runs` again."""
    monkeypatch.setattr(comparison, "_RESAMPLES", 20)
    return partial(cli, "reproduce", "--data", data, "--preset", "toy", "--device", "cpu", "--runs", shared_runs)

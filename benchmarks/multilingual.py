"""The multilingual model's scores, speed and memory. For issues, see `benchmarks.issues --multilingual`.

    python -m benchmarks.multilingual DATA [rating] [spans] [speed] [memory]

`speed` needs the `transformers` extra, and downloads the nlptown model. Everything runs on one core.
"""

import argparse
import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

import plaudit
from plaudit.corpora.aspects import read_aspects
from plaudit.corpora.examples import RatedReview, StatementReview
from plaudit.corpora.rated_reviews import read_rated
from plaudit.evaluation.aspects import score_aspects
from plaudit.evaluation.ratings import score_ratings
from plaudit.evaluation.scores import Evaluation
from plaudit.evaluation.statements import score_statements
from plaudit.results import Statement
from plaudit.tables.rows import ReadOptions

PEER = "nlptown/bert-base-multilingual-uncased-sentiment"
EXPORTS = {"French": ("apetiz.csv", "content"), "Danish": ("trustpilot-danish-utf16.csv", "review")}
MOST_OF_A_STAR, TIMED, PEER_BATCH = 200, 128, 16


def evenly(data: Path, language: str) -> list[RatedReview]:
    """Equally many reviews of each star."""
    name, column = EXPORTS[language]
    reviews = read_rated(data / "exports" / name, ReadOptions(text_column=column)).examples
    pools = [[review for review in reviews if review.label == stars] for stars in range(1, 6)]
    count, generator = min(MOST_OF_A_STAR, *map(len, pools)), random.Random(0)
    return [review for pool in pools for review in generator.sample(pool, count)]


def show(name: str, count: int, evaluation: Evaluation) -> None:
    print(f"{name}, {count:,}:", ", ".join(f"{key} {score.value:.3f}" for key, score in evaluation.scores.items()))


def rating(data: Path, analyzer: plaudit.Analyzer) -> None:
    for language in EXPORTS:
        reviews = evenly(data, language)
        show(f"{language} ratings", len(reviews), score_ratings(analyzer, reviews, titles=False))


def spans(data: Path, analyzer: plaudit.Analyzer) -> None:
    rows = map(json.loads, (data / "statements" / "statements-valid.jsonl").read_text("utf-8").splitlines())
    reviews = [
        StatementReview(row["text"], tuple(map(Statement.from_dict, row["statements"])))
        for row in rows
        if row["language"] != "en"
    ]
    show("French and German statements", len(reviews), score_statements(analyzer, reviews))
    spanish = read_aspects(data / "aspects" / "semeval16" / "restaurants_test_spanish.xml").examples
    show("Spanish aspects", len(spanish), score_aspects(analyzer, spanish))


def speed(data: Path, analyzer: plaudit.Analyzer) -> None:
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    torch.set_num_threads(1)
    tokenizer, peer = AutoTokenizer.from_pretrained(PEER), AutoModelForSequenceClassification.from_pretrained(PEER)
    every = [review.text for language in EXPORTS for review in evenly(data, language)]
    texts = sorted(random.Random(0).sample(every, TIMED), key=len)

    @torch.inference_mode()
    def with_peer(texts: list[str]) -> None:
        for first in range(0, len(texts), PEER_BATCH):
            peer(**tokenizer(texts[first : first + PEER_BATCH], padding=True, truncation=True, return_tensors="pt"))

    def rate(run: Callable[[list[str]], object]) -> float:
        run(every[:4])
        began = time.process_time()
        run(texts)
        return len(texts) / (time.process_time() - began)

    ours, theirs, length = rate(analyzer.analyze), rate(with_peer), np.mean(list(map(len, texts)))
    print(f"Reviews of {length:.0f} characters a second: {ours:.1f} against {theirs:.1f}, {ours / theirs:.1f} times")


def memory(data: Path, _: plaudit.Analyzer) -> None:
    with tempfile.TemporaryDirectory() as folder:
        export = data / "exports" / "app-store-mixed-languages.csv"
        command = ["report", export, "--multilingual", "--threads", "1", "-o", Path(folder, "report.html")]
        subprocess.run([sys.executable, "-m", "plaudit", *command], check=True, capture_output=True)
    print(f"A report's peak memory: {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6:,.0f} MB")


def main() -> None:
    # Memory comes first, since a child's peak starts from what its parent holds.
    measures = {measure.__name__: measure for measure in (memory, rating, spans, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("measures", nargs="*", help=f"any of {', '.join(measures)}; all by default")
    given, analyzer = parser.parse_args(), plaudit.load(threads=1, multilingual=True)
    for name, measure in measures.items():
        if name in (given.measures or measures):
            measure(given.data, analyzer)


if __name__ == "__main__":
    main()

"""python -m benchmarks.titles FILE: the bundled model's titles, with and without `grounded_titles`."""

import argparse
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
from rouge_score.rouge_scorer import RougeScorer

from plaudit.corpora.rated_reviews import read_rated
from plaudit.evaluation.scores import bootstrap_mean
from plaudit.runtime.analyzer import analyzer_for
from plaudit.runtime.folder import BUNDLED, open_folder
from plaudit.settings import changed
from plaudit.text.markup import plain
from plaudit.text.titles import title_words
from plaudit.text.tokens import is_word, tokenize


def write_titles(texts: list[str], grounded: bool) -> list[str]:
    folder = open_folder(BUNDLED / "rating")
    settings = changed(folder.manifest.settings, {"grounded_titles": grounded})
    manifest = folder.manifest.model_copy(update={"settings": settings})
    results = analyzer_for([replace(folder, manifest=manifest)], 1).analyze(texts, ["title"])
    return [result.title or "" for result in results]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="reviews with their authors' titles")
    parser.add_argument("--rows", type=int, help="only the first so many")
    parser.add_argument("--show", type=int, default=0, metavar="N", help="print N short reviews with both titles")
    given = parser.parse_args()
    rows = read_rated(given.file).examples[: given.rows]
    reviews = [review for review in rows if title_words(review.title, tokenize(review.text).words)]
    texts = [review.text for review in reviews]
    own_words = [set(tokenize(text).words) for text in texts]
    scorer, rouges, written = RougeScorer(["rouge1"]), [], []
    print(f"{len(reviews):,} reviews with a real title")
    for name, grounded in [("Free", False), ("Grounded", True)]:
        written.append(titles := write_titles(texts, grounded))
        scores = [scorer.score(plain(r.title or ""), title)["rouge1"] for r, title in zip(reviews, titles, strict=True)]
        rouges.append(100 * np.array([score.fmeasure for score in scores]))
        added = [set(filter(is_word, tokenize(t).words)) - own for t, own in zip(titles, own_words, strict=True)]
        words = Counter(word for some in added for word in some)
        stock = sum(count for _, count in Counter(map(str.lower, titles)).most_common(10)) / len(titles)
        print(f"{name}: ROUGE-1 {rouges[-1].mean():.1f}; the ten commonest titles are {stock:.1%} of all")
        print(
            f"  {np.mean(list(map(bool, added))):.1%} add a word; of {len(words)} such words: {words.most_common(20)}"
        )
    gain = bootstrap_mean(rouges[1] - rouges[0])
    print(f"ROUGE-1 changes by {gain.value:+.1f} ({gain.low:+.1f} to {gain.high:+.1f})")
    for text, *titles in [row for row in zip(texts, *written, strict=True) if len(row[0]) < 260][: given.show]:
        print(" | ".join([" ".join(text.split()), *titles]))


if __name__ == "__main__":
    main()

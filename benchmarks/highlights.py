"""The deletion test: how far the expected rating moves without the top three words, and without three random ones.

python -m benchmarks.highlights reviews.parquet
"""

import argparse
import random

import numpy as np

import plaudit
from benchmarks.reference import read_texts
from plaudit.text.tokens import is_word, tokenize

DELETED = 3
FEWEST_WORDS = 10


def word_spans(text: str) -> list[tuple[int, int]]:
    tokens = tokenize(text)
    return [span for word, span in zip(tokens.words, tokens.spans, strict=True) if is_word(word)]


def without(text: str, spans: list[tuple[int, int]]) -> str:
    for start, end in sorted(spans, reverse=True):
        text = text[:start] + text[end:]
    return text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--rows", type=int, default=2000)
    parser.add_argument("--model", action="append", default=[])
    given = parser.parse_args()
    analyzer, generator = plaudit.load(*given.model), random.Random(0)
    texts = [text for text in read_texts(given.file, given.rows) if text and len(word_spans(text)) >= FEWEST_WORDS]
    moves = []
    for text, result in zip(texts, analyzer.analyze(texts, ["rating", "highlights"]), strict=True):
        top = [(highlight.start, highlight.end) for highlight in (result.highlights or [])[:DELETED]]
        cut = [without(text, top), without(text, generator.sample(word_spans(text), DELETED))]
        expected = [each.rating and each.rating.expected for each in (result, *analyzer.analyze(cut, ["rating"]))]
        if None not in expected:
            moves.append(np.abs(np.array(expected[1:]) - expected[0]))
    by_top, by_chance = np.mean(moves, axis=0)
    print(f"{len(moves):,} reviews: top {by_top:.3f} stars, random {by_chance:.3f}, ratio {by_top / by_chance:.1f}")


if __name__ == "__main__":
    main()

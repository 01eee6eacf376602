"""A quick stand-in for the models. Run as a script, it is the `plaudit` command with the stand-in loaded."""

import os
import time

import plaudit
from plaudit.cli.app import main
from plaudit.results import TASKS, Aspect, Highlight, Rating, Result, Span, Statement


class FakeAnalyzer:
    labels = (1, 2, 3, 4, 5)

    def __init__(self, fingerprint):
        self.fingerprint = fingerprint

    def describe_models(self):
        return [{"kind": "rating", "fingerprint": self.fingerprint}]

    def analyze(self, texts, tasks=None):
        time.sleep(float(os.environ.get("FAKE_SECONDS_PER_CALL", 0)))
        return [result_of(text, tasks or TASKS) for text in texts]


def result_of(text, tasks=TASKS):
    if not text or len(text) > 100_000:
        return Result(text, "too_long" if text else "empty")
    label, word = len(text) % 5 + 1, text[:4]
    found = {
        "rating": Rating(label, label + 1 / 3, {str(other): 0.6 if other == label else 0.1 for other in range(1, 6)}),
        "title": text[:20],
        "highlights": [Highlight(word, 0, len(word), -0.1)],
        "aspects": [
            Aspect(Span(word, 0, len(word)), None, "negative", {"negative": 0.7, "neutral": 0.2, "positive": 0.1})
        ],
        "statements": [Statement("problem", word, 0, len(word), 0.9)],
    }
    return Result(text, **{task: found[task] for task in tasks})


def load(*models, threads=None):
    return FakeAnalyzer(",".join(models))


if __name__ == "__main__":
    plaudit.load = load
    main()

"""How often a report finds a planted rise in complaints, and how often it raises a false alarm.

    python -m benchmarks.alerts reviews.parquet

Real reviews get random dates in one year and one of two products. A complaint is planted by adding a sentence to a
review, which the models then have to find.
"""

import argparse
import calendar
import csv
import random
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import plaudit
from plaudit.report import make_report
from plaudit.results import Result
from plaudit.tables.reader import open_tables

POOL, PLANTABLE = 6000, 700
COMPLAINTS = {
    "battery": ["The battery is terrible.", "The battery died after two days.", "Battery life is very poor."],
    "hinge": ["The hinge broke.", "The hinge is loose and flimsy.", "The hinges cracked within a month."],
    "reliability": ["It stopped working after a week.", "Stopped working.", "Now it does not work at all."],
}


class Case(NamedTuple):
    """`volume` and `rate` take a product, A or B, and whether the month is one of the last three."""

    name: str
    topic: str
    volume: Callable[[str, bool], int] = lambda product, late: 150
    rate: Callable[[str, bool], float] = lambda product, late: 0.03


RISES = [
    Case(f"{topic} rises in B", topic, rate=lambda product, late: 0.12 if product == "B" and late else 0.03)
    for topic in COMPLAINTS
]
NO_RISES = [
    Case("no rise", "battery"),
    Case("doubled volume", "battery", volume=lambda product, late: 300 if late else 150),
    Case(
        "changed product mix",
        "battery",
        volume=lambda product, late: 250 if (product == "B") == late else 50,
        rate=lambda product, late: 0.12 if product == "B" else 0.03,
    ),
]


class Remembering:
    """Analyzes each text once, however many reports hold it."""

    def __init__(self) -> None:
        self._analyzer = plaudit.load(threads=1)
        self._results: dict[str, Result] = {}

    def analyze(self, texts: Any, tasks: Any = None) -> list[Result]:
        new = [text for text in texts if text not in self._results]
        self._results.update(zip(new, self._analyzer.analyze(new, tasks=tasks), strict=True))
        return [self._results[text] for text in texts]


def draw_rows(pool: list[tuple[str, Any]], case: Case, seed: int) -> Iterator[list[Any]]:
    chance = random.Random(f"{case.name} {seed}")
    plantable = chance.sample(range(PLANTABLE), PLANTABLE)
    others = chance.sample(range(PLANTABLE, len(pool)), len(pool) - PLANTABLE)
    for product in "AB":
        for month in range(1, 13):
            for _ in range(case.volume(product, month > 9)):
                is_planted = chance.random() < case.rate(product, month > 9)
                number = (plantable if is_planted else others).pop()
                text, stars = pool[number]
                if is_planted:
                    text += " " + COMPLAINTS[case.topic][number % 3]
                day = chance.randint(1, calendar.monthrange(2025, month)[1])
                yield [f"R{number}", product, f"2025-{month:02}-{day:02}", stars, text]


def alerts_of(rows: Iterator[list[Any]], analyzer: Remembering) -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "reviews.csv")
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([["review_id", "product", "date", "stars", "text"], *rows])
        return make_report(path, analyzer=analyzer).document["alerts"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", help=f"a file with at least {POOL:,} different reviews")
    parser.add_argument("--seeds", type=int, default=20)
    arguments = parser.parse_args()
    with open_tables(arguments.data) as tables:
        distinct = {row.text: row.stars for row in tables if row.text}
    if len(distinct) < POOL:
        parser.error(f"{arguments.data} has {len(distinct):,} different reviews, and {POOL:,} are needed.")
    pool = random.Random(0).sample(list(distinct.items()), POOL)
    analyzer, seeds = Remembering(), range(arguments.seeds)

    is_missed, false_alarms = False, 0
    for case in RISES + NO_RISES:
        reports = [alerts_of(draw_rows(pool, case, seed), analyzer) for seed in seeds]
        if case in RISES:
            planted = {"topic": case.topic, "product": "B", "direction": "rising"}
            found = sum(any(planted.items() <= alert.items() for alert in alerts) for alerts in reports)
            is_missed |= found < 0.9 * len(seeds)
            print(f"{case.name}: found in {found} of {len(seeds)} reports", flush=True)
        else:
            raised = sum(map(bool, reports))
            false_alarms += raised
            print(f"{case.name}: an alert in {raised} of {len(seeds)} reports", flush=True)
    sys.exit(is_missed or false_alarms > 0.1 * len(NO_RISES) * len(seeds))


if __name__ == "__main__":
    main()

"""The leading issues' names and a draw of their quotes, for judging, and the score of the judged sheet.

    python -m benchmarks.issue_sheet DATA/exports --draw drawn.csv
    python -m benchmarks.issue_sheet --score results/issue-sheet.csv

A name passes if it is specific, is true to its quotes, and has no twin above it. Quotes are drawn from all of an
issue's statements, and pass if they report it. The committed sheet lacks the column `shown`, which is review text.
Its verdicts are model-labelled.
"""

import argparse
import csv
import random
from collections.abc import Iterator
from pathlib import Path

import plaudit
from plaudit.report import make_report
from plaudit.runtime.analyzer import Analyzer

EXPORTS = ["uber.csv", "amazon-us-microwaves.xlsx", "google-play.csv", "amazon-2018-magazines.json.gz", "flipkart.csv"]
LEADING, QUOTES_AN_EXPORT, SHOWN = 10, 20, 6
COLUMNS = ["judged", "export", "rank", "issue", "row", "field", "start", "end", "passes", "why not", "shown"]


def drawn(export: Path, analyzer: Analyzer) -> Iterator[dict[str, object]]:
    findings, chance, pool = make_report(export, analyzer=analyzer), random.Random(0), []
    statements = [(review.row, statement) for review in findings.reviews for statement in review.statements]
    for number, issue in enumerate(findings.report.issues[:LEADING]):
        own = [(row, statement) for row, statement in statements if statement.issue == number]
        about = {"export": export.name, "rank": number + 1, "issue": issue.name}
        shown = " | ".join(statement.quote for _, statement in chance.sample(own, min(SHOWN, len(own))))
        yield {"judged": "name", **about, "shown": shown}
        pool += [(about, *entry) for entry in own]
    for about, row, said in chance.sample(pool, min(QUOTES_AN_EXPORT, len(pool))):
        place = {"row": row, "field": said.field, "start": said.start, "end": said.end}
        yield {"judged": "quote", **about, **place, "shown": said.quote}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exports", type=Path, nargs="?")
    parser.add_argument("--draw", type=Path)
    parser.add_argument("--score", type=Path, help="a sheet whose column `passes` is filled with 1 or 0")
    given = parser.parse_args()
    if given.draw:
        analyzer = plaudit.load()
        with given.draw.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, COLUMNS)
            writer.writeheader()
            writer.writerows(line for name in EXPORTS for line in drawn(given.exports / name, analyzer))
    if given.score:
        lines = list(csv.DictReader(given.score.read_text("utf-8").splitlines()))
        for judged in ("name", "quote"):
            passes = [int(line["passes"]) for line in lines if line["judged"] == judged]
            print(f"{judged}s: {sum(passes)} of {len(passes)} pass")


if __name__ == "__main__":
    main()

"""How often a report finds a planted rise in an issue, and how often it raises a false alarm.

    python -m benchmarks.alerts uber.csv

Real reviews get random dates in one year and one of two products. A complaint is planted by adding one of its many
wordings to a review. The models then have to find the wordings, and see that they are one issue.
"""

import calendar
import random
import sys
from collections.abc import Callable, Iterator
from typing import NamedTuple

from benchmarks.planting import Planter, Slot

LEAST_FOUND, MOST_FALSE = 17 / 20, 6 / 60


class Case(NamedTuple):
    """`volume` and `rate` take a product, A or B, and whether the month is one of the last three."""

    name: str
    volume: Callable[[str, bool], int] = lambda product, late: 150
    rate: Callable[[str, bool], float] = lambda product, late: 0.03


RISE = Case("a rise in B", rate=lambda product, late: 0.12 if product == "B" and late else 0.03)
QUIET = [
    Case("no rise"),
    Case("doubled volume", volume=lambda product, late: 300 if late else 150),
    Case(
        "changed product mix",
        volume=lambda product, late: 250 if (product == "B") == late else 50,
        rate=lambda product, late: 0.12 if product == "B" else 0.03,
    ),
]


def slots(case: Case, chance: random.Random) -> Iterator[Slot]:
    for product in "AB":
        for month in range(1, 13):
            for _ in range(case.volume(product, month > 9)):
                day = chance.randint(1, calendar.monthrange(2025, month)[1])
                yield Slot({"product": product, "date": f"2025-{month:02}-{day:02}"}, case.rate(product, month > 9))


def main() -> None:
    planter = Planter(__doc__)

    def outcome(case: Case, seed: int) -> tuple[bool, bool, bool]:
        """Whether the planted rise was found, whether any issue had an alert, and whether any topic had."""
        chance = random.Random(f"{case.name} {seed}")
        report, planted = planter.report(slots(case, chance), seed, chance)
        rising = {alert.issue for alert in report.issue_alerts if alert.product == "B" and alert.direction == "rising"}
        return bool(rising & planted), bool(report.issue_alerts), bool(report.alerts)

    runs, false_alarms = len(planter.seeds), 0
    found = sum(outcome(RISE, seed)[0] for seed in planter.seeds)
    print(f"{RISE.name}: found in {found} of {runs} reports", flush=True)
    for case in QUIET:
        _, issues, topics = map(sum, zip(*(outcome(case, seed) for seed in planter.seeds), strict=True))
        false_alarms += issues
        print(f"{case.name}: an issue's alert in {issues} of {runs} reports, and a topic's in {topics}", flush=True)
    sys.exit(found < LEAST_FOUND * runs or false_alarms > MOST_FALSE * len(QUIET) * runs)


if __name__ == "__main__":
    main()

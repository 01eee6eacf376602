"""How many of the leading issues in an export's earlier half keep their id and name in its later half.

    python -m benchmarks.lasting_issues uber.csv

An id that was kept but gathered other reviews would be worthless. So the earlier issues are also carried into their own
half, where they should find their own rows again.
"""

import argparse
import statistics
import sys
import tempfile
from datetime import timedelta
from pathlib import Path

from benchmarks.planting import Remembering
from plaudit.report import make_report
from plaudit.tables.reader import open_tables

LEADING, LEAST_KEPT = 20, 18


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", help="an export with dates")
    data, analyzer = parser.parse_args().data, Remembering()
    with open_tables(data) as tables:
        middle = statistics.median_low(row.date for row in tables if row.date)
    with tempfile.TemporaryDirectory() as folder:
        previous = Path(folder, "findings.json")
        leading = make_report(data, until=middle, json=previous, analyzer=analyzer).report.issues[:LEADING]
        again = make_report(data, until=middle, previous=previous, analyzer=analyzer).report
        later = make_report(data, since=middle + timedelta(days=1), previous=previous, analyzer=analyzer).report
    kept = len({(issue.id, issue.name) for issue in leading} & {(issue.id, issue.name) for issue in later.issues})
    rows = {issue.id: set(issue.rows) for issue in again.issues}
    pairs = [(set(issue.rows), rows.get(issue.id, set())) for issue in leading]
    overlap = statistics.mean(200 * len(first & second) / (len(first) + len(second)) for first, second in pairs)
    print(f"{kept} of the top {len(leading)} issues up to {middle} keep their id and name after it")
    print(f"Carried into their own half, they find their rows again with a mean F1 of {overlap:.0f}")
    for name, report in (("Own half", again), ("Later half", later)):
        print(f"{name}: {' '.join(report.summary.changes)}")
    sys.exit(kept < LEAST_KEPT)


if __name__ == "__main__":
    main()

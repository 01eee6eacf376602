"""How well a report's issues match an answer key, and at which stage the rest is lost.

    python -m benchmarks.issues DATA microwaves uber [--model DIR] [--multilingual] [--text-column NAME] [--details]

DATA holds `exports/`, and `issues/` with the keys and their `score.py`.
"""

import argparse
import json
import runpy
import tempfile
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import tomli_w

from benchmarks.planting import Remembering
from plaudit.report import make_report
from plaudit.report.analysis.findings import Findings
from plaudit.runtime.encoder import unit
from plaudit.tables.rows import ReadOptions

Key = dict[str, Any]


def described(key: Key, make: Callable[..., Findings], folder: Path, scorer: dict[str, Any]) -> float:
    """The mean F1 of the key's issues when the user gives their names and descriptions."""
    issues = [{"name": issue["name"], "description": issue.get("description", "")} for issue in key["issues"]]
    (topics := folder / "topics.toml").write_text(tomli_w.dumps({"format": 2, "discover": False, "issue": issues}))
    report = make(topics=topics).report
    found = {issue.name: {origin.row for origin in issue.rows} & set(key["rows"]) for issue in report.issues}
    scored = [issue for issue in key["issues"] if len(issue["rows"]) >= scorer["SMALLEST_ISSUE"]]
    return float(np.mean([scorer["f1"](set(issue["rows"]), found[issue["name"]]) for issue in scored]))


def statements_by_row(findings: Findings, key: Key) -> dict[int, list[str]]:
    said = {review.row: [statement.quote for statement in review.statements] for review in findings.reviews}
    return {row: said.get(row, []) for row in key["rows"]}


def with_true_placing(key: Key, said: dict[int, list[str]]) -> list[set[int]]:
    """What the tagger allows: each of a row's statements goes to one of the row's true issues."""
    left = Counter({row: len(texts) for row, texts in said.items()})
    groups = []
    for issue in key["issues"]:
        groups.append({row for row in issue["rows"] if left[row] > 0})
        left.subtract(groups[-1])
    return groups


def with_true_centres(key: Key, said: dict[int, list[str]], analyzer: Remembering) -> list[set[int]]:
    """What the tagger and the encoder allow: statements join the nearest of centres made from the key's other rows."""
    rows = np.array([row for row, texts in said.items() for _ in texts])
    vectors = analyzer.embed([text.casefold() for texts in said.values() for text in texts])
    vectors = unit(vectors - vectors.mean(axis=0))
    is_allowed = np.array([np.isin(rows, issue["rows"]) for issue in key["issues"]])
    shares = is_allowed / np.maximum(is_allowed.sum(axis=0), 1)
    for _ in range(5):
        # The key says which issues a row has, and not which of its statements tells which.
        fit = is_allowed * np.exp(10 * unit(shares @ vectors) @ vectors.T)
        shares = fit / np.maximum(fit.sum(axis=0), 1e-9) * is_allowed.any(axis=0)
    groups: list[set[int]] = [set() for _ in key["issues"]]
    for row, vector in zip(rows.tolist(), vectors, strict=True):
        cosines = unit((shares * (rows != row)) @ vectors) @ vector
        if cosines.max() > 0.45:
            groups[cosines.argmax()].add(row)
    return groups


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("keys", nargs="+")
    parser.add_argument("--model", action="append", default=[])
    parser.add_argument("--details", action="store_true", help="print each of the key's issues with its partner")
    parser.add_argument("--multilingual", action="store_true")
    parser.add_argument("--text-column")
    given = parser.parse_args()
    scorer, options = (
        runpy.run_path(str(given.data / "issues" / "score.py")),
        ReadOptions(text_column=given.text_column),
    )
    analyzer = Remembering(*given.model, multilingual=given.multilingual)
    for name in given.keys:
        key = json.loads((given.data / "issues" / f"{name}.json").read_bytes())
        export = given.data / "exports" / key["export"]
        with tempfile.TemporaryDirectory() as folder:
            report = partial(make_report, export, options=options, analyzer=analyzer)
            findings = report(json=(written := Path(folder, "findings.json")))
            scores = scorer["scores"](key, json.loads(written.read_bytes()))
            scores["described F1"] = described(key, report, Path(folder), scorer)
        said = statements_by_row(findings, key)
        scores["with true centres"] = scorer["issue_f1"](key, with_true_centres(key, said, analyzer))
        scores["with true placing"] = scorer["issue_f1"](key, with_true_placing(key, said))
        print(f"{name}: " + ", ".join(f"{measure} {score:.1f}" for measure, score in scores.items()), flush=True)
        issues = findings.report.issues
        groups = [{origin.row for origin in issue.rows} for issue in issues]
        for issue, partner, score in scorer["pairs"](key, groups) if given.details else ():
            print(f"  {score:5.1f}  {issue['name']:55}{'-' if partner is None else issues[partner].name}")


if __name__ == "__main__":
    main()

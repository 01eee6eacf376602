"""Real reviews with model-labelled statements: those of the data folder, and more that `labels/` marks by offset."""

import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from plaudit.corpora.examples import StatementReview
from plaudit.results import Statement
from recipes.statements.tickets import LABELS, Business, gathered

Row = dict[str, Any]  # text, domain, language and statements, as in statements-train.jsonl


def given_rows(data: Path, split: str) -> list[Row]:
    with (data / "statements" / f"statements-{split}.jsonl").open(encoding="utf-8") as file:
        return list(map(json.loads, file))


def added_rows(data: Path) -> Iterator[Row]:
    """A row's domain is the name of its file, within which one issue always has one summary."""
    texts = cache(lambda name: pq.read_table(data / name, columns=["text"])["text"])
    for path in sorted((LABELS / "real").glob("*.jsonl")):
        for marks in map(json.loads, path.read_text("utf-8").splitlines()):
            text = texts(marks["file"])[marks["row"]].as_py()
            statements = [
                {"kind": kind, "text": text[start:end], "start": start, "end": end, "summary": summary}
                for kind, start, end, summary in sorted(marks["statements"], key=lambda mark: mark[1])
            ]
            yield {"text": text, "domain": path.stem, "language": "en", "statements": statements}


def english_reviews(rows: list[Row]) -> list[StatementReview]:
    return [
        StatementReview(row["text"], tuple(map(Statement.from_dict, row["statements"])))
        for row in rows
        if row["language"] == "en"
    ]


def real_businesses(data: Path) -> list[Business]:
    """`summary-tickets.txt` joins the given statements whose summaries say one thing, listing each as row.place."""
    given, labelled, family = given_rows(data, "train"), [], ""
    for line in (LABELS / "summary-tickets.txt").read_text("utf-8").splitlines():
        if line.startswith("# "):
            family = line[2:]
        elif line:
            name, places = line.split(" | ")
            for row, place in (map(int, place.split(".")) for place in places.split()):
                said = given[row]["statements"][place]
                labelled.append((family, name, said["kind"], said["summary"], said["text"]))
    labelled += [
        (f"added {row['domain']}", said["summary"], said["kind"], said["summary"], said["text"])
        for row in added_rows(data)
        for said in row["statements"]
    ]
    return gathered(labelled)

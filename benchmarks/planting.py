"""Real reviews with a complaint planted in some, for reports whose right answer is known."""

import argparse
import csv
import random
import tempfile
import tomllib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import plaudit
from plaudit.report import make_report
from plaudit.report.analysis.values import Report
from plaudit.results import Result
from plaudit.tables.reader import open_tables

POOL, PLANTABLE = 5200, 600
COMPLAINTS = tomllib.loads(Path(__file__).with_name("planted_complaints.toml").read_text("utf-8"))


class Remembering:
    """The bundled models, and their encoder, run once on each text however many reports hold it."""

    def __init__(self, *models: str, multilingual: bool = False) -> None:
        self._analyzer, self.encoder = plaudit.load(*models, threads=1, multilingual=multilingual), self
        self.multilingual = multilingual
        self._results: dict[tuple[str, ...], Result] = {}
        self._vectors: dict[str, np.ndarray] = {}

    def __getattr__(self, name: str) -> Any:
        return getattr(self._analyzer.encoder, name)

    def analyze(self, texts: Any, tasks: Any) -> list[Result]:
        new = [text for text in texts if (text, *tasks) not in self._results]
        self._results.update(zip([(text, *tasks) for text in new], self._analyzer.analyze(new, tasks), strict=True))
        return [self._results[text, *tasks] for text in texts]

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        new = [text for text in texts if text not in self._vectors]
        vectors = self._analyzer.encoder.embed(new)
        self._vectors.update(zip(new, vectors, strict=True))
        return np.array([self._vectors[text] for text in texts], np.float32).reshape(len(texts), vectors.shape[1])


class Slot(NamedTuple):
    """The cells of one review that are not its own, and the chance that it gets the complaint."""

    cells: dict[str, str]
    rate: float


class Planter:
    def __init__(self, description: str | None) -> None:
        parser = argparse.ArgumentParser(description=description)
        parser.add_argument("data", help=f"an app's reviews, of which at least {POOL:,} differ")
        parser.add_argument("--seeds", type=int, default=20)
        arguments = parser.parse_args()
        with open_tables(arguments.data) as tables:
            distinct = {row.text: row.stars for row in tables if row.text}
        if len(distinct) < POOL:
            parser.error(f"{arguments.data} has {len(distinct):,} different reviews, and {POOL:,} are needed.")
        self.seeds = range(arguments.seeds)
        self._pool, self._analyzer = random.Random(0).sample(list(distinct.items()), POOL), Remembering()

    def report(
        self, slots: Iterable[Slot], seed: int, chance: random.Random, **settings: Any
    ) -> tuple[Report, set[str]]:
        """The report, and the names of those of its issues whose reviews are mostly planted ones."""
        wordings = list(COMPLAINTS.values())[seed % len(COMPLAINTS)]
        plantable = chance.sample(range(PLANTABLE), PLANTABLE)
        others = chance.sample(range(PLANTABLE, POOL), POOL - PLANTABLE)
        rows, is_planted = [], []
        for cells, rate in slots:
            is_planted.append(chance.random() < rate)
            number = (plantable if is_planted[-1] else others).pop()
            text, stars = self._pool[number]
            if is_planted[-1]:
                text = f"{text.rstrip('. ')}. {wordings[number % len(wordings)]}"
            rows.append({"review_id": f"R{number}", "stars": stars, "text": text, **cells})
        report = report_on(rows, self._analyzer, **settings)
        shares = {issue.name: np.mean([is_planted[origin.row] for origin in issue.rows]) for issue in report.issues}
        return report, {name for name, share in shares.items() if share > 0.5}


def report_on(rows: list[dict[str, Any]], analyzer: Remembering, **settings: Any) -> Report:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "reviews.csv")
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        return make_report(path, analyzer=analyzer, **settings).report

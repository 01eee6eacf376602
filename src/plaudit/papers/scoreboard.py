"""Tables of scores: systems down, metrics across, beside the published figures."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import mean, stdev
from typing import Any

from plaudit.errors import DataError
from plaudit.papers.comparison import paired_bootstrap
from plaudit.papers.dataset import Dataset
from plaudit.papers.records import CHOSEN_ON_TEST, Record
from plaudit.papers.sheet import Grid, Sheet, percent
from plaudit.papers.study import Run, Study
from plaudit.papers.system import System

METRIC_NAMES = {
    "accuracy": "Accuracy",
    "macro_f1": "Macro-F1",
    "balanced_accuracy": "Balanced accuracy",
    "robustness": "ARS",
    "rouge1": "ROUGE-1",
    "rouge2": "ROUGE-2",
    "rougeL": "ROUGE-L",
}
Published = Mapping[str, Mapping[str, Sequence[float]]]  # by system, then data set, then metric


@dataclass(frozen=True, kw_only=True)
class Scoreboard:
    """Every row is compared with whichever of `rivals` is strongest on the first metric."""

    systems: Sequence[System]
    rivals: Sequence[System]
    metrics: tuple[str, ...]
    test: str = "test"
    title_metrics: tuple[str, ...] = ()
    published: Published = field(default_factory=dict)
    shows_test_choice: bool = False

    def draw(self, study: Study, datasets: Sequence[Dataset], seeds: int) -> Sheet:
        for name, count in Counter(system.name for system in self.systems).items():
            if count > 1:
                raise DataError(f"The table has {count} rows named {name!r}. Give each variant a name of its own.")
        # Seed by seed, so that a table that is cut short is still even.
        study.complete(Run(s, data, seed) for seed in range(seeds) for s in self.systems for data in datasets)
        sheet = Sheet([], {"preset": study.preset, "datasets": {}})
        for data in datasets:
            records = {system.name: self._records(study, system, data, seeds) for system in self.systems}
            numbers = self._numbers({name: found for name, found in records.items() if found})
            sheet.numbers["datasets"][data.name] = data.describe() | numbers
            sheet.grids.append(self._grid(data.name, numbers))
        sheet.notes.append(
            "Scores are percentages: the mean ± the standard deviation over seeds. "
            "Δ has a 95% interval from a paired bootstrap over test rows and seeds."
        )
        if self.published:
            names = " / ".join(METRIC_NAMES[metric] for metric in self.metrics)
            sheet.notes.append(f"Published is {names}, as far as the paper gives them.")
        return sheet

    def _records(self, study: Study, system: System, data: Dataset, seeds: int) -> dict[int, Record]:
        found = study.records(system, data, seeds)
        for seed, record in found.items():
            titles, scores = record.predictions[self.test].titles, record.scores[self.test]
            if titles and not scores.keys() >= {*self.title_metrics}:
                scores |= data.title_scores(titles)
                record.save(study.path(Run(system, data, seed)))
        return found

    def _numbers(self, records: dict[str, dict[int, Record]]) -> dict[str, Any]:
        systems: dict[str, Any] = {}
        for name, runs in records.items():
            scores = [record.scores[self.test] for record in runs.values()]
            metrics = [metric for metric in (*self.metrics, *self.title_metrics) if metric in scores[0]]
            systems[name] = {
                "seeds": list(runs),
                "validation": [percent(record.scores["validation"][self.metrics[0]]) for record in runs.values()],
                **{metric: [percent(score[metric]) for score in scores] for metric in metrics},
            }
            peeks = [record.scores[CHOSEN_ON_TEST] for record in runs.values() if CHOSEN_ON_TEST in record.scores]
            if peeks and self.shows_test_choice:
                systems[name]["chosen_on_test"] = [percent(score[self.metrics[0]]) for score in peeks]
        rivals = [rival.name for rival in self.rivals if rival.name in records]
        rival = max(rivals, key=lambda name: mean(systems[name][self.metrics[0]]), default=None)
        for name, runs in records.items():
            if rival and name != rival and (found := differences(runs, records[rival], self.metrics, self.test)):
                systems[name]["difference"] = found
        return {"compared_with": rival, "systems": systems}

    def _grid(self, dataset: str, numbers: dict[str, Any]) -> Grid:
        metrics = (*self.metrics, *self.title_metrics)
        is_published = any(dataset in row for row in self.published.values())
        header = ["System", "Seeds", *(METRIC_NAMES[metric] for metric in metrics)]
        header += [f"Δ {METRIC_NAMES[metric]}" for metric in self.metrics] + ["Published"] * is_published
        has_peeks = any("chosen_on_test" in found for found in numbers["systems"].values())
        rows = [header + [f"{METRIC_NAMES[self.metrics[0]]}, if chosen on the test set"] * has_peeks]
        for system in self.systems:
            found = numbers["systems"].get(system.name, {})
            row = [system.name, str(len(found["seeds"])) if found else "not run"]
            row += [_spread(found.get(metric)) for metric in metrics]
            row += [interval(found.get("difference", {}).get(metric)) for metric in self.metrics]
            figures = self.published.get(system.name, {}).get(dataset, ())
            row += [" / ".join(f"{figure:.2f}" for figure in figures)] * is_published
            rows.append(row + [_spread(found.get("chosen_on_test"))] * has_peeks)
        rival = numbers["compared_with"]
        return Grid(f"{dataset}; Δ is against {rival}." if rival else dataset, rows)


def differences(
    ours: Mapping[int, Record], theirs: Mapping[int, Record], metrics: Sequence[str], test: str = "test"
) -> dict[str, list[float]]:
    """Each metric's difference and interval, over the seeds that both have. Empty if they share none."""
    if not (seeds := sorted(ours.keys() & theirs.keys())):
        return {}
    one, other = ([side[seed].predictions[test] for seed in seeds] for side in (ours, theirs))
    return {metric: list(map(percent, paired_bootstrap(one, other, metric))) for metric in metrics}


def _spread(values: Sequence[float] | None) -> str:
    return "" if not values else f"{mean(values):.1f}" + (f" ± {stdev(values):.1f}" if len(values) > 1 else "")


def interval(difference: Sequence[float] | None) -> str:
    return "{:+.1f} ({:+.1f}, {:+.1f})".format(*difference) if difference else ""

"""Figures 4 to 6: scores as one setting moves."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import mean
from typing import Any

from plaudit.papers.dataset import Dataset
from plaudit.papers.figures import Curves, curves
from plaudit.papers.lgdsc.systems import DUAL_VIEW, HSSC, LGDSC
from plaudit.papers.scoreboard import METRIC_NAMES
from plaudit.papers.sheet import Grid, Sheet, percent
from plaudit.papers.study import Run, Study
from plaudit.papers.system import System

METRICS = ("macro_f1", "balanced_accuracy")
Sweep = Mapping[str, Mapping[str, Mapping[float, System]]]  # by what moves, then line, then value

_WEIGHTS = {
    "title_weight": "βg, title",
    "source_weight": "βs, source view",
    "summary_weight": "βt, summary view",
    "consistency_weight": "βc, inconsistency",
}


def _moving(setting: str, values: Sequence[float]) -> dict[str, dict[float, System]]:
    return {LGDSC.name: {value: LGDSC.but(f"LGDSC, {setting}={value}", **{setting: value}) for value in values}}


def description_words(preset: str) -> Sweep:
    return {"K": _moving("description_words", (10, 30, 50, 70, 90) if preset == "paper" else (10, 30, 70))}


def loss_weights(preset: str) -> Sweep:
    values = [tenths / 10 for tenths in range(11)] if preset == "paper" else [0, 0.2, 0.8]
    for_titles = values if preset == "paper" else [0, 0.05, 0.8]  # each grid holds its preset's own value
    return {name: _moving(key, for_titles if key == "title_weight" else values) for key, name in _WEIGHTS.items()}


def training_shares(preset: str) -> Sweep:
    shares = (0.2, 0.4, 0.6, 0.8, 1.0) if preset == "paper" else (0.2, 0.6, 1.0)
    lines = {
        system.name: {share: replace(system, name=f"{system.name}, share={share}", share=share) for share in shares}
        for system in (HSSC, DUAL_VIEW, LGDSC)
    }
    return {"Share of training rows": lines}


def systems_of(sweep: Sweep) -> list[System]:
    return [system for lines in sweep.values() for points in lines.values() for system in points.values()]


def draw_sweep(sweep: Sweep, study: Study, datasets: Sequence[Dataset], seeds: int) -> Sheet:
    study.complete(
        Run(system, data, seed) for seed in range(seeds) for system in systems_of(sweep) for data in datasets
    )
    sheet, panels = Sheet([], {"preset": study.preset, "datasets": {}}), []
    for data in datasets:
        points = _points(sweep, study, data, seeds)
        sheet.numbers["datasets"][data.name] = data.describe() | {"points": points}
        rows = [
            [point["axis"], point["system"], f"{point['value']:g}", str(len(point[METRICS[0]]) or "not run")]
            + [f"{mean(point[metric]):.1f}" if point[metric] else "" for metric in METRICS]
            for point in points
        ]
        header = ["Setting", "System", "Value", "Seeds", *(METRIC_NAMES[metric] for metric in METRICS)]
        sheet.grids.append(Grid(data.name, [header, *rows]))
        for metric in METRICS:
            label = f"{data.name}: {METRIC_NAMES[metric]}"
            panels.append([(axis, label, _lines(points, axis, metric)) for axis in sweep])
    sheet.figure = curves(panels if len(sweep) > 1 else [[panel for (panel,) in panels]])
    return sheet


def _points(sweep: Sweep, study: Study, data: Dataset, seeds: int) -> list[dict[str, Any]]:
    points = []
    for axis, lines in sweep.items():
        for line, systems in lines.items():
            for value, system in systems.items():
                records = list(filter(None, (study.record(Run(system, data, seed)) for seed in range(seeds))))
                scores = {metric: [percent(record.scores["test"][metric]) for record in records] for metric in METRICS}
                points.append({"axis": axis, "system": line, "value": value, **scores})
    return points


def _lines(points: Sequence[dict[str, Any]], axis: str, metric: str) -> Curves:
    lines: dict[str, dict[float, float]] = {}
    for point in points:
        if point["axis"] == axis and point[metric]:
            lines.setdefault(point["system"], {})[point["value"]] = mean(point[metric])
    return lines

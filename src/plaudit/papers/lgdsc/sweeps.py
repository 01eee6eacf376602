"""Figures 4 to 6: scores as one setting moves."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import mean
from typing import Any, NamedTuple

from plaudit.papers.dataset import Dataset
from plaudit.papers.figures import Curves, curves
from plaudit.papers.lgdsc.systems import DUAL_VIEW, HSSC, LGDSC, paired
from plaudit.papers.scoreboard import METRIC_NAMES, differences, interval
from plaudit.papers.sheet import Grid, Sheet, percent
from plaudit.papers.study import Run, Study
from plaudit.papers.system import System

METRICS = ("macro_f1", "balanced_accuracy")

_WEIGHTS = {
    "title_weight": "βg, title",
    "source_weight": "βs, source view",
    "summary_weight": "βt, summary view",
    "consistency_weight": "βc, inconsistency",
}
# Each grid holds its preset's own value. 6.4 on the mean over a title's words is about the paper's 0.8 on their sum.
_STANDARD_WEIGHTS = dict(zip(_WEIGHTS, [(0, 0.05, 0.8, 6.4), (0.2, 0.8), (0.05, 0.2), (0.02, 0.2)], strict=True))
_REDUCED_WEIGHTS = dict.fromkeys(_WEIGHTS, (0, 0.2, 0.8)) | {"title_weight": (0, 0.05, 0.8)}
_PAPER_WEIGHTS = dict.fromkeys(_WEIGHTS, tuple(tenths / 10 for tenths in range(11)))


class Point(NamedTuple):
    axis: str
    line: str
    value: float
    system: System
    rival: System


def _moving(axis: str, setting: str, values: Sequence[float], base: System) -> Iterator[Point]:
    for value in values:
        yield Point(axis, LGDSC.name, value, base.but(f"LGDSC, {setting}={value}", **{setting: value}), base)


def description_words(preset: str) -> list[Point]:
    values = (10, 30, 50, 70, 90) if preset == "paper" else (10, 30, 70)
    return list(_moving("K", "description_words", values, paired(LGDSC, preset)))


def loss_weights(preset: str) -> list[Point]:
    """These have no warm start, which would have learned with the preset's weights already."""
    grids: Mapping[str, Any] = {"paper": _PAPER_WEIGHTS, "standard": _STANDARD_WEIGHTS}.get(preset, _REDUCED_WEIGHTS)
    return [point for setting, axis in _WEIGHTS.items() for point in _moving(axis, setting, grids[setting], LGDSC)]


def training_shares(preset: str) -> list[Point]:
    def on_share(system: System, share: float) -> System:
        return replace(system, name=f"{system.name}, share={share}", share=share)

    return [
        Point("Share of training rows", system.name, share, on_share(system, share), on_share(LGDSC, share))
        for system in (HSSC, DUAL_VIEW, LGDSC)
        for share in ((0.2, 0.4, 0.6, 0.8, 1.0) if preset == "paper" else (0.2, 0.6, 1.0))
    ]


def draw_sweep(sweep: Sequence[Point], study: Study, datasets: Sequence[Dataset], seeds: int) -> Sheet:
    study.complete(Run(point.system, data, seed) for seed in range(seeds) for point in sweep for data in datasets)
    sheet, panels = Sheet([], {"preset": study.preset, "datasets": {}}), []
    axes = list(dict.fromkeys(point.axis for point in sweep))
    for data in datasets:
        points = [_measured(point, study, data, seeds) for point in sweep]
        sheet.numbers["datasets"][data.name] = data.describe() | {"points": points}
        rows = [
            [point["axis"], point["system"], f"{point['value']:g}", str(len(point[METRICS[0]]) or "not run")]
            + [f"{mean(point[metric]):.1f}" if point[metric] else "" for metric in METRICS]
            + [interval(point.get("difference"))]
            for point in points
        ]
        header = ["Setting", "System", "Value", "Seeds", *(METRIC_NAMES[metric] for metric in METRICS), "Δ Macro-F1"]
        sheet.grids.append(Grid(data.name, [header, *rows]))
        for metric in METRICS:
            label = f"{data.name}: {METRIC_NAMES[metric]}"
            panels.append([(axis, label, _lines(points, axis, metric)) for axis in axes])
    sheet.figure = curves(panels if len(axes) > 1 else [[panel for (panel,) in panels]])
    sheet.notes.append("Δ is against LGDSC with the preset's settings, on the same rows. It has a 95% interval.")
    return sheet


def _measured(point: Point, study: Study, data: Dataset, seeds: int) -> dict[str, Any]:
    ours, theirs = (study.records(system, data, seeds) for system in (point.system, point.rival))
    found: dict[str, Any] = {"axis": point.axis, "system": point.line, "value": point.value}
    found |= {metric: [percent(record.scores["test"][metric]) for record in ours.values()] for metric in METRICS}
    if not data.is_same(point.system, point.rival) and (gaps := differences(ours, theirs, METRICS[:1])):
        found["difference"] = gaps[METRICS[0]]
    return found


def _lines(points: Sequence[dict[str, Any]], axis: str, metric: str) -> Curves:
    lines: dict[str, dict[float, float]] = {}
    for point in points:
        if point["axis"] == axis and point[metric]:
            lines.setdefault(point["system"], {})[point["value"]] = mean(point[metric])
    return lines

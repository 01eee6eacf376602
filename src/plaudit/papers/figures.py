"""Curves and heat maps. Figures are made without pyplot, so no display is needed."""

from collections.abc import Mapping, Sequence

from matplotlib import colormaps
from matplotlib.figure import Figure

Curves = Mapping[str, Mapping[float, float]]  # by line, then by x

_LETTERS_A_LINE = 96
_LETTER_INCHES, _LINE_INCHES = 0.085, 0.3
_MARGIN_LETTERS = 26


def curves(rows: Sequence[Sequence[tuple[str, str, Curves]]]) -> Figure:
    """A grid of panels, each given as its x label, its y label and its lines. A row shares one scale."""
    figure = Figure(figsize=(3.2 * len(rows[0]) + 0.5, 2.4 * len(rows)), layout="constrained")
    grid = figure.subplots(len(rows), len(rows[0]), squeeze=False, sharey="row")
    for panels, row in zip(rows, grid, strict=True):
        for (x_label, y_label, lines), axes in zip(panels, row, strict=True):
            for name, points in lines.items():
                axes.plot(list(points), list(points.values()), marker="o", label=name)
            axes.set(xlabel=x_label, ylabel=y_label)
            axes.grid(alpha=0.3)
    if len(rows[0][0][2]) > 1:
        grid[0][0].legend(fontsize="small")
    return figure


def heat_maps(words: Sequence[str], rows: Mapping[str, Sequence[float]]) -> Figure:
    """The text once for each row, with each word as red as its share of the row's greatest weight."""
    places, column, line = [], 0, 0
    for word in words:
        if column and column + len(word) > _LETTERS_A_LINE:
            column, line = 0, line + 1
        places.append((column, line))
        column += len(word) + 1
    lines_a_row = line + 1.5
    width = _MARGIN_LETTERS + max(at + len(word) for (at, _), word in zip(places, words, strict=True))
    figure = Figure(figsize=(width * _LETTER_INCHES, len(rows) * lines_a_row * _LINE_INCHES))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(len(rows) * lines_a_row, -1))
    axes.set_axis_off()
    for number, (name, weights) in enumerate(rows.items()):
        top = number * lines_a_row
        axes.text(_MARGIN_LETTERS - 2, top, name, ha="right", va="center", size=9, parse_math=False)
        for word, weight, (column, line) in zip(words, weights, places, strict=True):
            box = {"facecolor": colormaps["Reds"](0.7 * weight / (max(weights) or 1)), "linewidth": 0, "pad": 2}
            x, y = _MARGIN_LETTERS + column, top + line
            axes.text(x, y, word, family="monospace", size=10, va="center", bbox=box, parse_math=False)
    return figure

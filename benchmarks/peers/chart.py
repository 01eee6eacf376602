"""Accuracy against speed."""

from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter


def draw(systems: dict[str, dict[str, float]], rows: int, path: Path) -> None:
    figure = Figure(figsize=(7.5, 3.8), layout="constrained")
    axes = figure.subplots()
    for name, found in systems.items():
        place = found["reviews_a_second"], found["macro_f1"]
        is_ours = name.startswith("Plaudit")
        axes.scatter(*place, s=80, color="#0072b2" if is_ours else "#777777", marker="D" if is_ours else "o", zorder=2)
        label = f"{name}\n{found['megabytes']:,.0f} MB"
        axes.annotate(label, place, (0, -27 if "," in name and "rating" not in name else 9), textcoords="offset points",
                      ha="center", fontsize=9)  # fmt: skip
    axes.set(xscale="log", xlabel="Reviews a second on one thread", ylabel=f"Macro-F1 on {rows:,} test reviews")
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.margins(x=0.1, y=0.25)
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=130)

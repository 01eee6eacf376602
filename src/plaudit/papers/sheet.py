"""A finished table, as Markdown for people and as JSON for programs."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from plaudit.support.atomic import replacing

SHEET_FORMAT = 1


@dataclass
class Grid:
    caption: str
    rows: list[list[str]]  # the header first

    def markdown(self) -> str:
        rows = [[cell.replace("|", "\\|") for cell in row] for row in self.rows]
        widths = [max(3, *map(len, column)) for column in zip(*rows, strict=True)]
        rows.insert(1, ["-" * width for width in widths])
        lines = ("| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in rows)
        return "\n".join([self.caption, "", *lines])


@dataclass
class Sheet:
    """`numbers` holds no text of the corpora, so it can be published."""

    grids: list[Grid]
    numbers: dict[str, Any]
    notes: list[str] = field(default_factory=list)
    figure: Any = None  # Matplotlib's

    def markdown(self) -> str:
        return "\n\n".join([*(grid.markdown() for grid in self.grids), *self.notes])

    def save(self, folder: Path, name: str) -> list[Path]:
        written = [folder / f"{name}.json"]
        with replacing(written[0]) as draft:
            draft.write_text(json.dumps({"format": SHEET_FORMAT, **self.numbers}, indent=1) + "\n", "utf-8")
        if self.figure:
            written.append(folder / f"{name}.png")
            with replacing(written[1]) as draft:
                self.figure.savefig(draft, dpi=100, bbox_inches="tight")
        return written


def percent(share: float) -> float:
    return round(100 * share, 2)

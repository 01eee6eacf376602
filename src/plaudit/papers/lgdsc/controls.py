"""Whether label descriptions do anything: the same runs with other label vectors, on few rows and on all."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from plaudit.papers.dataset import Dataset
from plaudit.papers.lgdsc.matching import Matched, MatchedRandomWords
from plaudit.papers.lgdsc.queries import FreeQueries, LearnedDescriptions, RandomWords, ShuffledDescriptions
from plaudit.papers.lgdsc.sweeps import METRICS
from plaudit.papers.lgdsc.systems import LGDSC, paired
from plaudit.papers.scoreboard import Scoreboard
from plaudit.papers.sheet import Grid, Sheet
from plaudit.papers.study import Run, Study
from plaudit.papers.system import System

# As `plaudit train` describes labels. The paper's own strategy picks words that are next to random already.
_DESCRIBED = LGDSC.but("Distinctive", strategy="distinctive", description_words=30, label_softmax=True)
FORMS = [
    _DESCRIBED,
    replace(_DESCRIBED, name="Random words", network=RandomWords),
    replace(_DESCRIBED, name="Shuffled among labels", network=ShuffledDescriptions),
    replace(_DESCRIBED, name="Free queries", network=FreeQueries),
    replace(_DESCRIBED, name="Learned words", network=LearnedDescriptions),
    replace(_DESCRIBED, name="Matched", network=Matched),
    replace(_DESCRIBED, name="Matched, random words", network=MatchedRandomWords),
]
_FEW_ROWS = {"titles": False, "source_weight": 1, "dropout": 0.2, "learning_rate": 6e-3, "word_rate": 0.5}
_LENGTHS: dict[int, dict[str, Any]] = {
    200: {"epochs": 15, "batch_size": 32},
    1_000: {"epochs": 6, "batch_size": 32},
    5_000: {"epochs": 2.5, "batch_size": 64},
}
_WORDS_SHOWN = 8


def on_rows(forms: Sequence[System], rows: int | None, preset: str) -> list[System]:
    """None is all the rows."""
    if rows is None:
        return [paired(form, preset) for form in forms]
    return [replace(form, settings={**_FEW_ROWS, **_LENGTHS[rows], **form.settings}, rows=rows) for form in forms]


def draw_controls(study: Study, data: Dataset, row_count: int, seeds: int, variants: Sequence[System]) -> Sheet:
    sheet = Sheet([], {"preset": study.preset, "rows": {}})
    for rows in [*(rows for rows in _LENGTHS if rows < row_count), None]:
        systems = on_rows([*FORMS, *variants], rows, study.preset)
        part = Scoreboard(systems=systems, rivals=systems[:1], metrics=METRICS).draw(study, [data], seeds)
        sheet.grids += [Grid(f"{rows or row_count:,} rows of {grid.caption}", grid.rows) for grid in part.grids]
        sheet.numbers["rows"][rows or row_count], sheet.notes = part.numbers["datasets"][data.name], part.notes
    words = {
        system.name: record.descriptions
        for system in systems
        if system.network is LearnedDescriptions or system is systems[0]
        if (record := study.record(Run(system, data, 0))) and record.descriptions
    }
    sheet.numbers["descriptions"] = words
    lines = [
        [name, label, " ".join(found[:_WORDS_SHOWN])]
        for name, by_label in words.items()
        for label, found in by_label.items()
    ]
    sheet.grids.append(Grid("The first words of each description, on all rows.", [["Form", "Label", "Words"], *lines]))
    return sheet

"""The same few trials for each family of networks, scored on the validation rows alone."""

from plaudit.papers.dataset import Dataset
from plaudit.papers.lgdsc.systems import BASELINES, LGDSC
from plaudit.papers.sheet import Grid, Sheet, percent
from plaudit.papers.study import Run, Study

_RATES = (0.25, 0.5, 1)  # times the preset's
_LENGTH = 0.3  # of a run's


def draw_trials(study: Study, data: Dataset) -> Sheet:
    """A family is tried in its last member, which has all of its parts."""
    tried = {system.family: system for system in [*BASELINES, LGDSC]}
    rates, epochs = [times * data.settings.learning_rate for times in _RATES], _LENGTH * (data.settings.epochs or 1)
    runs = {
        family: [Run(system.but(f"{system.name} at {r:g}", learning_rate=r, epochs=epochs), data, 0) for r in rates]
        for family, system in tried.items()
    }
    study.complete(run for trials in runs.values() for run in trials)
    scores = {
        family: [record and percent(record.scores["validation"]["macro_f1"]) for record in map(study.record, trials)]
        for family, trials in runs.items()
    }
    rows = [[family, *("not run" if f1 is None else f"{f1:.1f}" for f1 in found)] for family, found in scores.items()]
    grid = Grid(f"{data.name}: validation macro-F1, by learning rate.", [["Family", *map("{:g}".format, rates)], *rows])
    return Sheet([grid], {"preset": study.preset, **data.describe(), "learning_rates": rates, "macro_f1": scores})

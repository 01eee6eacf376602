"""python -m benchmarks.checkpoint_choice DATA: why LAC-Pos's KL and JS rows swing between seeds in `reduced`."""

import argparse
from pathlib import Path

import numpy as np

from plaudit.papers.lac_pos.data import load_targets
from plaudit.papers.lac_pos.systems import VARIANTS
from plaudit.papers.lac_pos.task import TargetTask, cut_targets
from plaudit.papers.records import Predictions
from plaudit.papers.study import Study
from plaudit.results import SENTIMENTS
from plaudit.training.aspects import split_aspects
from plaudit.training.fitting import fit
from plaudit.training.job import Job


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--variants", nargs="+", default=["N-KL", "N-JS", "G-JS"], choices=VARIANTS)
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1])
    given = parser.parse_args()
    data = load_targets(Study(data=given.data, preset="reduced"), "Restaurant")
    for seed in given.seeds:
        split = split_aspects(data.parts["training"], None, seed)
        training, validation, test = (
            cut_targets(reviews, data.start.indexer.vocabulary, data.settings, parsed=False)
            for reviews in (split.training, split.validation, data.parts["test"].examples)
        )
        for name in given.variants:
            settings = data.settings_of(VARIANTS[name])
            task = TargetTask(data.build(VARIANTS[name], settings, seed), training, validation, watched=test)
            lines: list[str] = []
            print(name, fit(task, settings, Job(seed=seed, log=lines.append)))
            checks = [line.partition("; ")[2] for line in lines if "; validation" in line]
            for epoch, (check, answers) in enumerate(zip(checks, task.watched_answers, strict=True), 1):
                f1 = Predictions(truth=[target.sentiment for target in test], answers=answers).scores()["macro_f1"]
                neutral = np.equal(answers, SENTIMENTS.index("neutral")).mean()
                print(f"  epoch {epoch}: test macro-F1 {100 * f1:.1f}, {neutral:.1%} answered neutral; {check}")


if __name__ == "__main__":
    main()

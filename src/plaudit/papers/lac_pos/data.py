"""SemEval 2014 with ARTS, and MAMS: reading them, and training a system on them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from plaudit.corpora.aspects import read_aspects
from plaudit.corpora.examples import AspectReview, Corpus
from plaudit.errors import DataError
from plaudit.papers.dataset import Dataset, Trained, find_file, find_glove, read_glove
from plaudit.papers.lac_pos import svm, syntax
from plaudit.papers.lac_pos.network import TargetNetwork
from plaudit.papers.lac_pos.systems import LAC, VARIANTS
from plaudit.papers.lac_pos.task import Target, TargetTask, cut_targets
from plaudit.papers.records import CHOSEN_ON_TEST, Predictions, digest
from plaudit.papers.study import Study
from plaudit.papers.system import System
from plaudit.settings import ASPECT_PRESETS, AspectSettings, changed
from plaudit.text.tokens import tokenize
from plaudit.training.aspects import split_aspects
from plaudit.training.fitting import fit
from plaudit.training.job import Job
from plaudit.training.start import Start, choose_start

FILES = {
    "Laptop": {"training": "Laptop*_Train*.xml", "test": "Laptop*_Test*.xml", "arts": "laptop_test_enriched.json"},
    "Restaurant": {
        "training": "Restaurant*_Train*.xml",
        "test": "Restaurant*_Test*.xml",
        "arts": "rest_test_enriched.json",
    },
    "MAMS": {"training": "mams-train.*", "validation": "mams-valid.*", "test": "mams-test.*"},
}
MAPPED_DATA = "Restaurant"
_STANDARD = {
    "bilinear_attention": True,
    "filters": 100,
    "dropout": 0.6,
    "epochs": 30,
    "batch_size": 32,
    "learning_rate": 3e-3,
    "schedule": "constant",
    "averaged_epochs": 2,
    "patience": 3,
    "keeps_last": True,
}
# Nine hops through one matrix do not settle at the others' rate.
_STANDARD_FAMILIES = {"MemNet": {"learning_rate": 7e-4, "dropout": 0.2}}
PRESETS = {
    "standard": changed(ASPECT_PRESETS["paper"], _STANDARD),
    "reduced": changed(ASPECT_PRESETS["paper"], {"epochs": 6, "batch_size": 32, "learning_rate": 3e-3}),
    "paper": ASPECT_PRESETS["paper"],
    "toy": changed(
        ASPECT_PRESETS["paper"], {"embedding_width": 7, "head_width": 6, "width": 2, "filters": 5, "epochs": 1}
    ),
}
# MAMS has three times Restaurant's targets. Laptop has the fewest, so its validation loss is the least steady.
_LENGTHS = {("MAMS", "reduced"): {"epochs": 3}, ("Laptop", "standard"): {"patience": 5}}


@dataclass
class TargetData(Dataset):
    parts: dict[str, Corpus[AspectReview]]
    vectors: Path
    is_standard: bool = False  # validation follows the loss, and the test's own choice of checkpoint is recorded too

    @cached_property
    def start(self) -> Start[AspectSettings]:
        """The vocabulary and the word table, the same for every run."""
        texts = [tokenize(review.text).words for review in self.parts["training"].examples]
        return choose_start("aspects", {"default": self.settings}, Job(vectors=read_glove(self.vectors)), texts)

    @property
    def mapped(self) -> Sequence[System]:
        return [LAC, VARIANTS["N-AD"]] if self.name == MAPPED_DATA else []

    def check(self, system: System) -> None:
        if system.network.needs_parser:
            syntax.load_parser()
        if system.network is svm.Svm:
            svm.load_lexicon()

    def build(self, system: System, settings: AspectSettings, seed: int) -> TargetNetwork:
        start = self.start
        if settings.embedding_width != start.settings.embedding_width:
            raise DataError(f"{system.name} changes embedding_width, which all systems share. Use --set for that.")
        torch.manual_seed(seed)
        network = system.network(settings, len(start.indexer.vocabulary))
        start.load_into(network)
        return network

    def train(self, system: System, job: Job, lent: Mapping[str, Tensor]) -> Trained:
        settings = self.settings_of(system)

        def cut(reviews: Sequence[AspectReview]) -> list[Target]:
            return cut_targets(reviews, self.start.indexer.vocabulary, settings, system.network.needs_parser)

        split = split_aspects(self.parts["training"], self.parts.get("validation"), job.seed)
        training, tests = cut(split.training), {"validation": cut(split.validation)}
        tests |= {name: cut(self.parts[name].examples) for name in ("test", "arts") if name in self.parts}
        if system.network is svm.Svm:
            machine = svm.Svm(training, tests["validation"], job.seed)
            network, summary, answer, peeks = None, f"Kept C = {machine.machine.C}.", machine.answer, []
        else:
            network, watched = self.build(system, settings, job.seed), tests["test"] if self.is_standard else []
            task = TargetTask(network, training, tests["validation"], self.is_standard, watched)
            summary, answer, peeks = fit(task, settings, job), task.answer, task.watched_answers
        predictions = {name: _predictions(rows, answer(rows)) for name, rows in tests.items()}
        if peeks:
            checkpoints = (_predictions(tests["test"], answers) for answers in peeks)
            predictions[CHOSEN_ON_TEST] = max(checkpoints, key=lambda found: found.scores()["accuracy"])
        return Trained(network, summary, predictions)


def _predictions(targets: Sequence[Target], answers: list[int]) -> Predictions:
    groups = np.unique([t.group or "" for t in targets], return_inverse=True)[1].tolist() if targets[0].group else None
    return Predictions(truth=[target.sentiment for target in targets], answers=answers, groups=groups)


def read_part(folder: Path | None, name: str, part: str) -> Corpus[AspectReview]:
    path = find_file(folder, FILES[name][part], f"the {name} {'ARTS' if part == 'arts' else part} file")
    corpus = read_aspects([path])
    if not any(aspect.term for review in corpus.examples for aspect in review.aspects):
        raise DataError(f"{path} has no term with a sentiment. Use the file with the gold labels.")
    return corpus


def load_targets(study: Study, name: str) -> TargetData:
    """ARTS is scored wherever its files are there, since that takes no more training."""
    settings = changed(PRESETS[study.preset], _LENGTHS.get((name, study.preset), {}))
    parts = {
        part: read_part(study.data, name, part)
        for part, pattern in FILES[name].items()
        if part != "arts" or (study.data and any(study.data.rglob(pattern)))
    }
    vectors = find_glove(study.data)
    rows = {
        part: [
            (r.text, [(a.term.start, a.term.end, a.sentiment) for a in r.aspects if a.term]) for r in corpus.examples
        ]
        for part, corpus in parts.items()
    }
    data_hash = digest([rows, vectors.name, vectors.stat().st_size])
    is_standard = study.preset == "standard"
    families = study.unless_set(_STANDARD_FAMILIES if is_standard else {})
    return TargetData(name, changed(settings, study.changes), data_hash, parts, vectors, is_standard, families=families)

"""Every system of both papers passes the contract that the product's networks do."""

import pytest
import torch

from plaudit.corpora.examples import AspectReview, RatedReview
from plaudit.papers.lac_pos import data as poster
from plaudit.papers.lac_pos.network import Targets
from plaudit.papers.lac_pos.svm import Svm
from plaudit.papers.lac_pos.systems import SYSTEMS
from plaudit.papers.lac_pos.task import TargetTask, cut_targets, stacked
from plaudit.papers.lgdsc import presets as paper
from plaudit.papers.lgdsc.controls import FORMS
from plaudit.papers.lgdsc.systems import ABLATIONS, BASELINES, WITH_SOFTMAX
from plaudit.results import Aspect, Span
from plaudit.settings import changed
from plaudit.text.indexing import Indexer
from plaudit.text.tokens import tokenize
from plaudit.text.vocabulary import Vocabulary
from plaudit.training.torch_graphs import as_tensors

VOCABULARY = Vocabulary(["bad", "good", "plain", "lid", "zip", "the", ","])
RATED = [
    RatedReview("bad lid", 1, "Bad lid"),
    RatedReview("the zip , plain", 3, "Plain"),
    RatedReview("good Zorvex lid , good good zip", 5, "Good Zorvex"),
]
MARKED = [
    AspectReview(text, (Aspect(Span(term, text.index(term), text.index(term) + len(term)), None, sentiment),))
    for text, term, sentiment in [
        ("the lid bad", "lid", "negative"),
        ("the zip , plain", "zip", "neutral"),
        ("good , the zip lid , good good", "zip lid", "positive"),
    ]
]
ROWS = [0, 1, 2]  # row n has label number n, and the last is the longest


def rating_system(system):
    sizes = {"width": 10, "title_width": 9, "title_vocabulary": 8, "dropout": 0, "classifier_dropout": 0}
    settings = changed(paper.PRESETS["toy"], sizes | dict(system.settings))
    network = system.network(settings, len(VOCABULARY), torch.tensor([[5, 8], [7, 0], [6, 9]]))
    task = network.task(network, settings, Indexer(VOCABULARY), [1, 3, 5], RATED, [], RATED)

    def logits(rows):
        ((_, inputs),) = task.test_batches([tokenize(RATED[row].text) for row in rows])
        return network.judge(**as_tensors(inputs))

    return task, logits


def target_system(system):
    sizes = {"head_width": 12, "filters": 9, "dropout": 0, "polarity_dropout": 0}
    settings = changed(poster.PRESETS["toy"], sizes | dict(system.settings))
    network, targets = system.network(settings, len(VOCABULARY)), cut_targets(MARKED, VOCABULARY, settings, True)

    def logits(rows):
        return network(Targets(**as_tensors(stacked([targets[row] for row in rows])))).logits

    return TargetTask(network, targets, targets), logits


# Table 4's systems are Table 3's Full, given other words.
NETWORKS = {system.name: (rating_system, system) for system in [*BASELINES, *ABLATIONS, WITH_SOFTMAX, *FORMS[3:6]]} | {
    system.name: (target_system, system) for system in SYSTEMS if system.network is not Svm
}


@pytest.mark.parametrize("name", NETWORKS)
def test_the_model_contract(model_contract, without_spacy, name):
    build, system = NETWORKS[name]
    model_contract(lambda: build(system))


def test_the_svm_overfits_and_ignores_its_neighbours(without_spacy):
    targets = cut_targets(MARKED, VOCABULARY, poster.PRESETS["toy"], True)
    machine = Svm(targets, targets, seed=0)
    assert machine.answer(targets) == [machine.answer([target])[0] for target in targets] == ROWS


@pytest.mark.parametrize("name", ["Max", "Max-copy", "HSSC", "HSSC-copy"])
def test_only_a_copying_system_learns_to_write_an_unknown_word(name):
    torch.manual_seed(0)
    task, _ = rating_system(NETWORKS[name][1])
    batch, optimizer = as_tensors(task.batch(ROWS)), torch.optim.Adam(task.network.parameters(), 0.03, fused=True)
    for _ in range(40):
        optimizer.zero_grad()
        task.loss(batch).backward()
        optimizer.step()
    reviews = [tokenize(review.text) for review in RATED]
    titles = task.write_titles(reviews, list(task.test_batches(reviews)))
    assert (titles[1], "Zorvex" in titles[2]) == ("Plain", name.endswith("copy"))

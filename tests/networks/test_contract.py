"""What every network must do: learn a tiny set with all its weights, survive saving, and ignore its neighbours."""

import pytest
import torch

from plaudit.examples import AspectReview, RatedReview
from plaudit.networks.aspects import AspectNetwork
from plaudit.networks.rating import RatingNetwork
from plaudit.results import SENTIMENTS, Aspect, Span
from plaudit.runtime.folder import AspectManifest, RatingManifest
from plaudit.settings import ASPECT_PRESETS, RATING_PRESETS, changed
from plaudit.text.indexing import Indexer
from plaudit.text.vocabulary import Vocabulary
from plaudit.training.aspect_task import AspectTask
from plaudit.training.job import Fitted
from plaudit.training.rating_task import RatingTask
from plaudit.training.torch_graphs import as_tensors
from plaudit.training.weights import load_weights, save_weights

INDEXER = Indexer(Vocabulary(["bad", "good", "plain", "lid", "zip", "the", ","]))
SIZES = {"embedding_width": 7, "width": 10, "dropout": 0, "word_dropout": 0}
RATED = [
    RatedReview("bad lid", 1, "Bad lid"),
    RatedReview("the zip , plain", 3, "Plain"),
    RatedReview("good Zorvex lid", 5, "Good Zorvex"),
]


def marked(text, *opinions):
    def span(words):
        return words and Span(words, text.index(words), text.index(words) + len(words))

    return AspectReview(text, tuple(Aspect(span(term), span(phrase), mood) for term, phrase, mood in opinions))


MARKED = [
    marked("bad lid , good zip", ("lid", "bad", "negative"), ("zip", "good", "positive")),
    marked("the lid plain", ("lid", "plain", "neutral")),
    marked("bad", (None, "bad", "negative")),
]


def rating(preset, **changes):
    sizes = {"attention_width": 5, "title_width": 9, "title_vocabulary": 8, "title_tokens": 4, "classifier_dropout": 0}
    settings = changed(RATING_PRESETS[preset], SIZES | sizes | changes)
    network = RatingNetwork(settings, len(INDEXER.vocabulary), torch.tensor([[5, 8], [7, 0], [6, 9]]))
    manifest = RatingManifest(labels=[1, 3, 5], settings=settings, descriptions={}, label_offsets=[0, 0, 0])
    return RatingTask(network, settings, INDEXER, [1, 3, 5], RATED, [], RATED), Fitted(network, INDEXER, manifest)


def aspects(preset, **changes):
    settings = changed(
        ASPECT_PRESETS[preset], SIZES | {"head_width": 12, "filters": 9, "polarity_dropout": 0} | changes
    )
    network = AspectNetwork(settings, len(INDEXER.vocabulary))
    manifest = AspectManifest(labels=list(SENTIMENTS), settings=settings)
    return AspectTask(network, manifest, INDEXER, MARKED, [], MARKED), Fitted(network, INDEXER, manifest)


ARCHITECTURES = {
    "lgdsc": lambda: rating("default"),
    "lgdsc as printed": lambda: rating("paper"),
    "label channel alone": lambda: rating("default", channels="label", titles=False),
    "self channel alone": lambda: rating("default", channels="self", titles=False),
    "tagger and lac-pos": lambda: aspects("default", penalty="js"),
    "lac-pos as in the poster": lambda: aspects("paper", penalty="kl"),
}


@pytest.fixture(params=ARCHITECTURES)
def build(request):
    torch.manual_seed(0)
    return ARCHITECTURES[request.param]


def test_it_overfits_a_tiny_set(build):
    task, fitted = build()
    batch, optimizer = as_tensors(task.batch([0, 1, 2])), torch.optim.Adam(task.network.parameters(), 0.02, fused=True)
    for _ in range(90):
        optimizer.zero_grad()
        task.loss(batch).backward()
        optimizer.step()
    results = fitted.analyzer().analyze([example.text for example in task.examples])
    for result, example in zip(results, task.examples, strict=True):
        if isinstance(example, RatedReview):
            assert result.rating.label == example.label
            assert result.title == (example.title if task.settings.titles else None)
        else:
            assert (
                tuple(Aspect(found.term, found.phrase, found.sentiment) for found in result.aspects) == example.aspects
            )


def test_every_parameter_gets_a_gradient(build):
    task, _ = build()
    task.loss(as_tensors(task.batch([0, 1, 2]))).backward()
    assert [name for name, weight in task.network.named_parameters() if not weight.grad.abs().sum() > 0] == []


def test_it_survives_saving_and_loading(build, tmp_path):
    (task, saved), (_, loaded) = build(), build()
    save_weights(saved.network, tmp_path / "weights", compact=False)
    loaded.network.load_state_dict(load_weights(tmp_path / "weights"))
    texts = [example.text for example in task.examples]
    assert loaded.analyzer().analyze(texts) == saved.analyzer().analyze(texts)


def test_a_longer_neighbour_changes_nothing(build, assert_alike):
    analyzer = build()[1].analyzer()
    texts = ["the lid , bad", "good zip , the plain Zorvex lid , good good zip"]
    for terms in (None, [["lid"], ["lid"]]):
        alone = analyzer.analyze(texts[:1], terms=terms and terms[:1])[0]
        assert_alike(analyzer.analyze(texts, terms=terms)[0], alone)

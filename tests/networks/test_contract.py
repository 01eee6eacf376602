import pytest
import torch

from plaudit.corpora.examples import AspectReview, RatedReview, StatementReview
from plaudit.networks.aspects import AspectNetwork
from plaudit.networks.rating import RatingNetwork
from plaudit.networks.statements import StatementNetwork
from plaudit.results import SENTIMENTS, STATEMENT_KINDS, Aspect, Span, Statement
from plaudit.runtime.folder import AspectManifest, RatingManifest, StatementManifest
from plaudit.settings import ASPECT_PRESETS, RATING_PRESETS, STATEMENT_PRESETS, changed
from plaudit.text.indexing import Indexer
from plaudit.text.vocabulary import Vocabulary
from plaudit.training.aspect_task import AspectTask
from plaudit.training.job import Fitted
from plaudit.training.rating_task import RatingTask
from plaudit.training.statement_task import StatementTask
from plaudit.training.torch_graphs import as_tensors

INDEXER = Indexer(Vocabulary(["bad", "good", "plain", "lid", "zip", "the", ","]))
SIZES = {"embedding_width": 7, "width": 10, "dropout": 0, "word_dropout": 0}
RATED = [
    RatedReview("bad lid", 1, "Bad lid"),
    RatedReview("the zip , plain", 3, "Plain"),
    RatedReview("good Zorvex lid , good", 5, "Good Zorvex"),
]


def marked(text, *opinions):
    def span(words):
        return words and Span(words, text.index(words), text.index(words) + len(words))

    return AspectReview(text, tuple(Aspect(span(term), span(phrase), mood) for term, phrase, mood in opinions))


MARKED = [
    marked("bad", (None, "bad", "negative")),
    marked("the lid plain", ("lid", "plain", "neutral")),
    marked("good lid , bad zip", ("lid", "good", "positive"), ("zip", "bad", "negative")),
]


def rating(preset, **changes):
    sizes = {"attention_width": 5, "title_width": 9, "title_vocabulary": 8, "title_tokens": 4, "classifier_dropout": 0}
    settings = changed(RATING_PRESETS[preset], SIZES | sizes | changes)
    network = RatingNetwork(settings, len(INDEXER.vocabulary), torch.tensor([[5, 8], [7, 0], [6, 9]]))
    task = RatingTask(network, settings, INDEXER, [1, 3, 5], RATED, [], RATED)

    def logits(rows):
        text = as_tensors(task.batch(rows))["text"]
        return network.rate(network.encode(**text), text["is_token"])

    return task, logits


def aspects(preset, **changes):
    sizes = {"head_width": 12, "filters": 9, "polarity_dropout": 0}
    settings = changed(ASPECT_PRESETS[preset], SIZES | sizes | changes)
    network = AspectNetwork(settings, len(INDEXER.vocabulary))
    task = AspectTask(network, AspectManifest(labels=list(SENTIMENTS), settings=settings), INDEXER, MARKED, [], MARKED)

    def logits(rows):
        """Of each row's first opinion."""
        batch = as_tensors(task.batch(rows))
        row_of = (batch["windows"]["window"][:, 0] // batch["text"]["ids"].shape[1]).tolist()
        judged = network.judge(network.encode(**batch["text"]).polarity_inputs, **batch["windows"])
        return judged.logits[[row_of.index(place) for place in range(len(rows))]]

    return task, logits


def statements():
    settings = changed(STATEMENT_PRESETS["default"], SIZES | {"head_width": 12})
    texts = ["bad lid", "bad zip , good", "plain zip , the good lid"]
    reviews = [
        StatementReview(text, (Statement(kind, words := " ".join(text.split()[:2]), 0, len(words)),))
        for text, kind in zip(texts, STATEMENT_KINDS, strict=True)
    ]
    network = StatementNetwork(settings, len(INDEXER.vocabulary))
    manifest = StatementManifest(labels=list(STATEMENT_KINDS), settings=settings)
    task = StatementTask(network, manifest, INDEXER, reviews, [], reviews)
    return task, lambda rows: network.encode(**as_tensors(task.batch(rows))["text"]).kind_logits[:, 0]


ARCHITECTURES = {
    "statements": statements,
    "lgdsc": lambda: rating("default"),
    "lgdsc as printed": lambda: rating("paper"),
    "label channel alone": lambda: rating("default", channels="label", titles=False),
    "self channel alone": lambda: rating("default", channels="self", titles=False),
    "bilinear lac-pos": lambda: aspects("paper", bilinear_attention=True),
    "tagger and lac-pos": lambda: aspects("default", penalty="js"),
    "lac-pos as in the poster": lambda: aspects("paper", penalty="kl"),
}


@pytest.mark.parametrize("name", ARCHITECTURES)
def test_the_model_contract(model_contract, name):
    model_contract(ARCHITECTURES[name])


def overfitted_results(task, manifest):
    batch, optimizer = as_tensors(task.batch([0, 1, 2])), torch.optim.Adam(task.network.parameters(), 0.02, fused=True)
    for _ in range(90):
        optimizer.zero_grad()
        task.loss(batch).backward()
        optimizer.step()
    return Fitted(task.network, INDEXER, manifest).analyzer().analyze([example.text for example in task.examples])


def test_the_search_writes_the_titles_that_were_learned():
    torch.manual_seed(0)
    task, _ = rating("default")
    manifest = RatingManifest(labels=task.labels, settings=task.settings, descriptions={}, label_offsets=[0, 0, 0])
    assert [result.title for result in overfitted_results(task, manifest)] == [review.title for review in RATED]


def test_extraction_gives_the_opinions_that_were_learned():
    torch.manual_seed(0)
    task, _ = aspects("default")
    for result, review in zip(overfitted_results(task, task.manifest), MARKED, strict=True):
        assert tuple(Aspect(found.term, found.phrase, found.sentiment) for found in result.aspects) == review.aspects

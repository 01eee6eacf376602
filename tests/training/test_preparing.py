"""All that comes before the first step: the split, the labels, the batches and the starting vectors."""

import gzip
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from gensim.models import KeyedVectors

from plaudit import DataError
from plaudit.corpora.examples import Corpus, RatedReview
from plaudit.settings import RatingSettings
from plaudit.text.vocabulary import END, START, UNKNOWN
from plaudit.training.job import Job
from plaudit.training.rating import fit_rating, prepare_rating, split_ratings
from plaudit.training.schedule import Schedule
from plaudit.training.torch_graphs import as_tensors
from plaudit.training.vectors import read_vectors


@pytest.fixture
def job(made_up):
    return Job(vectors="word2vec", device="cpu", settings=made_up.rating_settings | {"epochs": 1})


def reviews_of(rows):
    return [RatedReview(row["text"], row["rating"], row["title"]) for row in rows]


def prepared(reviews, job):
    return prepare_rating(split_ratings(Corpus(reviews), Corpus([RatedReview("other", reviews[0].label)]), 0), job)


@pytest.mark.parametrize("seed", range(3))
def test_duplicates_stay_on_one_side_and_each_label_is_on_both(seed):
    reviews = [RatedReview(form.format(n), n % 2) for n in range(40) for form in ("Lid no {}.", "lid,  NO {}!")]
    split = split_ratings(Corpus(reviews), None, seed)
    trained, held = (Counter(r.text.split()[-1][:-1] for r in side) for side in (split.training, split.validation))
    assert (len(trained), len(held), trained & held) == (36, 4, Counter())
    assert {review.label for review in split.validation} == {0, 1}


@pytest.mark.parametrize("seed", range(4))
def test_a_rare_label_keeps_a_row_though_its_text_is_another_labels_too(seed):
    reviews = [RatedReview("fine", 1), RatedReview("fine", 5), RatedReview("good", 5)]
    assert {review.label for review in split_ratings(Corpus(reviews), None, seed).training} == {1, 5}


def test_dropped_rows_are_counted_by_reason():
    reviews = [RatedReview(text, 1) for text in ("good", "Bad!", "<br />", "x" * 100_001)]
    split = split_ratings(Corpus(reviews, Counter({"no rating": 2})), Corpus([RatedReview("bad", 1)]), 0)
    assert split.dropped == {
        "no rating": 2,
        "no words": 1,
        "over 100,000 characters": 1,
        "also in the validation data": 1,
    }


def test_a_label_with_one_row_is_pointed_out(made_up, job):
    facts = prepared([*reviews_of(made_up.rated(9)), RatedReview("Total", 27)], job).facts
    assert any("only one row has the label 27." in fact for fact in facts)


def test_the_rounds_of_a_schedule_show_every_row_once_an_epoch():
    schedule = Schedule([*range(1, 51)], RatingSettings(batch_size=4, epochs=3, check_every=5), seed=0)
    batches = [batch for number in range(schedule.rounds) for batch in schedule.batches(number)]
    assert len(batches) == schedule.steps == 3 * 13
    assert Counter(row for batch in batches for row in batch) == dict.fromkeys(range(50), 3)


@pytest.mark.parametrize("title", ["Five Stars", "One Star", "The lid is awful and I ...", None])
def test_a_leaking_title_trains_the_rating_and_never_the_decoder(made_up, job, title):
    task = prepared([RatedReview("The lid is awful and I hate it.", 1, title), *reviews_of(made_up.rated(9))], job).task
    task.loss(as_tensors(task.batch([0]))).backward()
    reached = {name.split(".")[0] for name, weight in task.network.named_parameters() if weight.grad is not None}
    assert reached == {"reader", "source_view"}


def test_an_adversarial_step_raises_the_loss_of_every_other_review_in_training_alone(made_up, job):
    steady = {"dropout": 0, "word_dropout": 0, "classifier_dropout": 0}
    plain, nudged = (
        prepared(
            reviews_of(made_up.rated(9)), replace(job, settings=job.settings | steady | {"adversarial_step": step})
        )
        for step in (0, 0.1)
    )
    batch = as_tensors(plain.task.batch(range(6)))

    def losses(task):
        logits = task.network.rate(task.encode(batch), batch["text"]["is_token"])
        return torch.nn.functional.cross_entropy(logits, batch["wanted"], reduction="none")

    assert (losses(nudged.task) > losses(plain.task)).tolist() == [True, False] * 3
    nudged.task.network.eval()
    assert torch.equal(losses(nudged.task), losses(plain.task))


def test_a_title_is_generated_where_it_can_be_and_else_copied(job):
    reviews = [RatedReview("my zorvex works", 5, "Good zorvex gadget"), RatedReview("broke", 1, "good grief")]
    task = prepared(reviews, replace(job, settings=job.settings | {"title_vocabulary": 6})).task
    batch, (good, zorvex, gadget) = task.batch([0]), task.indexer.vocabulary.ids(["good", "zorvex", "gadget"])
    assert batch["title"]["previous"].tolist() == [[START, good, zorvex, gadget]]
    assert batch["title_targets"].tolist() == [[good, 6 + 1, UNKNOWN, END]]


def test_held_out_labels_reach_neither_the_descriptions_nor_the_weights(made_up, job):
    training = Corpus(reviews_of(made_up.rated(30)))
    first, second = (
        fit_rating(split_ratings(training, Corpus([RatedReview("awful", a), RatedReview("great", b)]), 0), job)
        for a, b in [(1, 5), (5, 1)]
    )
    assert first.manifest.descriptions == second.manifest.descriptions
    torch.testing.assert_close(first.network.state_dict(), second.network.state_dict(), rtol=0, atol=0)


@pytest.mark.parametrize("name", ["glove.txt", "glove.txt.gz", "word2vec.vec", "word2vec.bin", "word2vec.bin.gz"])
def test_vectors_are_read_in_each_format(name):
    vectors = KeyedVectors(2)
    vectors.add_vectors(["The", "café"], [[1, 2], [0.5, -1]])
    vectors.save_word2vec_format("plain", binary=".bin" in name, write_header="word2vec" in name)
    content = Path("plain").read_bytes()
    Path(name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
    read = read_vectors(Path(name))
    assert (read.words, read.matrix.tolist()) == (["The", "café"], [[1, 2], [0.5, -1]])


@pytest.mark.parametrize(("content", "message"), [("a 1 2\nb nan 1\n", "not finite"), ("text,stars\na b c", "format")])
def test_unusable_vectors_are_named(content, message):
    Path("vectors.txt").write_text(content)
    with pytest.raises(DataError, match=f"vectors.txt .*{message}"):
        read_vectors(Path("vectors.txt"))


def test_given_vectors_fill_the_table_and_add_their_words(made_up, job):
    Path("vectors.txt").write_text("Lid 1 2 3\ncover 1 2 3\nzip -3 0 1\n")
    task = prepared(reviews_of(made_up.rated(30)), replace(job, vectors="vectors.txt")).task
    lid, cover, zip_ = task.network.reader.words.weight[
        task.indexer.vocabulary.ids(["lid", "cover", "zip"]), :3
    ].detach()
    assert lid.tolist() == cover.tolist()
    assert (zip_ / lid[0]).tolist() == pytest.approx([-3, 0, 1])


def test_english_starts_from_the_bundled_table_and_other_languages_from_word2vec(made_up, job):
    german = [RatedReview(f"Der Deckel ist {word}", n) for n, word in enumerate(["kaputt", "wunderbar"])] * 5
    assert "word table" in prepared(reviews_of(made_up.rated(9)), replace(job, vectors=None)).start.origin
    assert "word2vec" in prepared(german, replace(job, vectors=None)).start.origin

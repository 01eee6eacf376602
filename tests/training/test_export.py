import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import pytest
import torch
from transformers import DebertaV2Config, DebertaV2Model

from plaudit import DataError
from plaudit.corpora.aspects import read_aspects
from plaudit.corpora.rated_reviews import read_rated
from plaudit.runtime.analyzer import analyzer_for
from plaudit.runtime.folder import open_folder
from plaudit.text.tokens import tokenize
from plaudit.training.aspects import fit_aspects, split_aspects
from plaudit.training.encoders import fetch_encoder
from plaudit.training.job import Job
from plaudit.training.rating import fit_rating, split_ratings
from plaudit.training.saving import write_model
from plaudit.training.weights import locate_weights

TEXTS = ["lid", "The lid is very flimsy, and the zip is great. " * 4, "We use it a lot. " * 179 + "The lid is awful."]
SIZES = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 12}
TERMS = [["lid"]] * 3
ANALYZE_WITHOUT_TORCH = """
import sys
import plaudit

(result,) = plaudit.load("rating", "aspects").analyze([sys.argv[1]], terms=[["lid"]])
assert result.rating and result.title and result.aspects and result.highlights is not None, result
assert not {"torch", "transformers"} & set(sys.modules)
"""


def fitted_model(made_up, kind, changes=None, **start):
    settings = (made_up.rating_settings if kind == "rating" else made_up.aspect_settings) | {"epochs": 1}
    job = Job(device="cpu", settings=settings | (changes or {}), **start)
    if kind == "rating":
        return fit_rating(split_ratings(read_rated(made_up.write("a.csv", made_up.rated(30))), None, 0), job)
    return fit_aspects(split_aspects(read_aspects(made_up.write("a.jsonl", made_up.marked(20))), None, 0), job)


def exported(fitted, compact):
    write_model(fitted, Path("model"), compact)
    return analyzer_for([open_folder(Path("model"))])


@pytest.mark.parametrize("kind", ["rating", "aspects"])
@pytest.mark.parametrize("has_encoder", [False, True])
def test_unquantised_graphs_equal_pytorch(made_up, tiny_models, bert, assert_alike, kind, has_encoder):
    fitted = fitted_model(made_up, kind, **({"encoder": bert} if has_encoder else {"init": tiny_models[kind]}))
    graphs = exported(fitted, compact=False)
    for terms in (None, TERMS):
        results, expected = graphs.analyze(TEXTS, terms=terms), fitted.analyzer().analyze(TEXTS, terms=terms)
        for result, wanted in zip(results, expected, strict=True):
            assert result.status == "ok"
            assert_alike(result, wanted)


def test_bilinear_attention_is_exported_too(made_up, assert_alike):
    fitted = fitted_model(made_up, "aspects", {"bilinear_attention": True}, vectors="word2vec")
    results = exported(fitted, compact=False).analyze(TEXTS[:2], terms=TERMS[:2])
    for result, wanted in zip(results, fitted.analyzer().analyze(TEXTS[:2], terms=TERMS[:2]), strict=True):
        assert_alike(result, wanted)


def test_an_encoder_trains_on_respelled_words_if_its_model_will_read_them(made_up, bert):
    fitted = fitted_model(made_up, "rating", {"respells": True}, encoder=bert)
    write_model(fitted, Path("model"))
    assert (fitted.indexer.respells, open_folder(Path("model")).indexer.respells) == (True, True)


@pytest.mark.parametrize(("frozen_layers", "moved"), [(0, {"encoder"}), (1, set())])
def test_an_encoders_embeddings_and_frozen_layers_stay_as_they_came(made_up, bert, frozen_layers, moved):
    before = fetch_encoder(bert).transformer.state_dict()
    fitted = fitted_model(made_up, "rating", {"frozen_layers": frozen_layers}, encoder=bert)
    after = fitted.network.reader.encoder.transformer.state_dict()
    assert {name.split(".")[0] for name in before if not torch.equal(before[name], after[name])} == moved


def test_an_encoder_refuses_an_adversarial_step(made_up, bert):
    with pytest.raises(DataError, match="adversarial_step"):
        fitted_model(made_up, "rating", {"adversarial_step": 0.1}, encoder=bert)


def test_a_graph_too_large_for_one_file_is_exported_all_the_same(made_up, bert, assert_alike, monkeypatch):
    export = torch.onnx.export

    def export_as_past_2_gib(network, inputs, path, **options):
        export(network, inputs, path, **options)
        onnx.save(onnx.load(path), path, save_as_external_data=True, size_threshold=0, convert_attribute=True)

    monkeypatch.setattr(torch.onnx, "export", export_as_past_2_gib)
    fitted = fitted_model(made_up, "aspects", encoder=bert)
    assert_alike(exported(fitted, compact=False).analyze(TEXTS[1:2])[0], fitted.analyzer().analyze(TEXTS[1:2])[0])


def test_compact_weights_stay_close(made_up, bert):
    # DeBERTa looks rows up in one large table, and reads another whole.
    config = DebertaV2Config(vocab_size=1_000, relative_attention=True, pos_att_type=["c2p"], **SIZES)
    DebertaV2Model(config).save_pretrained(shutil.copytree(bert, "deberta"))
    fitted = fitted_model(made_up, "rating", encoder="deberta")
    results, expected = exported(fitted, compact=True).analyze(TEXTS), fitted.analyzer().analyze(TEXTS)
    assert {kind for kind, *_ in locate_weights(Path("model/weights.safetensors")).values()} == {"I8", "F16", "I64"}
    for result, wanted in zip(results, expected, strict=True):
        assert result.rating.probabilities == pytest.approx(wanted.rating.probabilities, abs=5e-3)


@pytest.mark.parametrize("repeats", [1, 2, 3, 40])
def test_every_word_of_a_long_review_is_read_from_a_window(bert, repeats):
    pieces = fetch_encoder(bert).pieces
    texts = [tokenize(text).words for text in ("zip", "The hinge is flimsy. " * repeats + "Why")]
    arrays = pieces.batch([pieces.of_words(words) for words in texts], len(texts[1]))
    assert arrays["piece_ids"].shape[1] <= 32
    assert (len(arrays["piece_ids"]) > 2) == (repeats > 1)
    for words, places in zip(texts, arrays["word_pieces"], strict=True):
        read = np.ravel(arrays["piece_ids"])[places[: len(words)]]
        assert read.tolist() == [pieces.of_word(word)[0] for word in words]


def test_models_on_an_encoder_stand_alone_and_can_be_fine_tuned(train, made_up, bert):
    encoder = shutil.copytree(bert, "bert")
    train("rating", made_up.write("reviews.csv", made_up.rated(12)), "--encoder", encoder, output="rating")
    train("aspects", made_up.write("opinions.jsonl", made_up.marked(12)), "--encoder", encoder, output="aspects")
    shutil.rmtree(encoder)
    before = open_folder(Path("aspects")).fingerprint
    assert before in train("aspects", "opinions.jsonl", "--init", "aspects", output="aspects").err
    assert open_folder(Path("aspects")).fingerprint != before
    subprocess.run([sys.executable, "-c", ANALYZE_WITHOUT_TORCH, TEXTS[2]], check=True)


def test_the_weights_that_are_kept_are_the_averaged_ones(made_up):
    def kept(epochs, averaged_epochs):
        steps = {"epochs": epochs, "batch_size": 64, "schedule": "constant", "averaged_epochs": averaged_epochs}
        return fitted_model(made_up, "rating", steps, vectors="word2vec").network.source_view.classifier[0].weight

    torch.testing.assert_close(kept(2, averaged_epochs=2), (kept(1, 0) + kept(2, 0)) / 2)

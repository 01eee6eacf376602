import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from transformers import BertConfig, BertModel, BertTokenizer

import plaudit
from plaudit.corpora.statements import read_statements
from plaudit.runtime.analyzer import analyzer_for
from plaudit.runtime.encoder import StatementEncoder, unit
from plaudit.runtime.folder import open_folder
from plaudit.training.embedder import from_bert
from plaudit.training.job import Job
from plaudit.training.saving import write_model
from plaudit.training.statements import fit_statements, split_statements

REVIEW = "The zip is great, and the lid caught fire, and please add a handle."
QUOTES = ["the lid broke", "the zip broke", "x", "the lid is " + "very " * 40 + "bad", "half an emoji \ud83d", ""]


def found(folder, text=REVIEW):
    (result,) = plaudit.load(folder).analyze([text], ["statements"])
    return [(statement.kind, statement.text) for statement in result.statements]


def test_a_trained_model_marks_statements_and_can_be_evaluated_and_corrected(cli, train, made_up):
    train("statements", made_up.write("marked.jsonl", made_up.reported(90)), epochs=12)
    assert found("model") == [("safety", "the lid caught fire"), ("request", "please add a handle")]
    assert found("model", "The lid is great.") == []
    assert "| statement_f1 |" in Path("model/README.md").read_text("utf-8")
    scored = cli("evaluate", made_up.write("test.jsonl", made_up.reported(12, seed=1)), "--model", "model", "--json")
    assert json.loads(scored.out)["scores"]["statement_f1"]["value"] > 0.9

    cli("analyze", "marked.jsonl", "--model", "model", "--tasks", "statements", "-o", "results.jsonl")
    results = list(map(json.loads, Path("results.jsonl").read_text().splitlines()))
    for statement in (statement for result in results for statement in result["statements"]):
        statement["kind"] = "problem"
    train("statements", made_up.write("corrected.jsonl", results), "--init", "model", output="corrected", epochs=8)
    assert [kind for kind, _ in found("corrected")] == ["problem", "problem"]


def test_rows_that_cannot_be_used_are_counted(made_up):
    def row(*statements):
        return {"text": "The lid broke at once.", "statements": [{"kind": k, "text": t} for k, t in statements]}

    rows = [
        row(("Problem", "lid broke")),
        row(),
        row(("gripe", "lid broke")),
        row(("problem", "zip broke")),
        row(("problem", "lid broke"), ("safety", "broke at once")),
        {"text": "Never read.", "statements": None},
    ]
    corpus = read_statements(made_up.write("marked.jsonl", rows))
    assert [[(s.kind, s.start, s.end) for s in review.statements] for review in corpus.examples] == [
        [("problem", 4, 13)],
        [],
    ]
    assert corpus.dropped == {
        "kind is not problem, safety or request": 1,
        "statement is not in the text": 1,
        "statements overlap": 1,
        "statements not marked": 1,
    }


def test_a_file_without_statements_is_refused_with_the_remedy(cli, made_up):
    refused = cli("train", "statements", made_up.write("rated.csv", made_up.rated(9)), "-o", "model")
    assert refused.status == 2
    assert "marks no statements" in refused.err


@pytest.fixture(scope="module")
def sentence_bert(bert, tmp_path_factory):
    folder, tokenizer = tmp_path_factory.mktemp("sentence-bert"), BertTokenizer.from_pretrained(bert)
    tokenizer.save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 48}
    BertModel(BertConfig(vocab_size=len(tokenizer), initializer_range=0.2, **sizes)).save_pretrained(folder)
    return str(folder)


def test_the_statement_encoder_equals_its_bert_in_pytorch_and_as_a_graph(sentence_bert):
    embedding = replace(from_bert(sentence_bert), names=["lid breaks"], verdicts=["awful"])
    pieces, original = list(map(embedding.pieces.of, QUOTES)), BertModel.from_pretrained(sentence_bert)
    with torch.no_grad():
        expected = unit(
            np.array([original(torch.tensor([ids])).last_hidden_state[0].mean(0).numpy() for ids in pieces])
        )
        np.testing.assert_allclose(embedding.network(pieces), expected, atol=1e-5)
    embedding.write(Path())
    encoder = StatementEncoder(Path())
    vectors = encoder.embed(QUOTES)
    assert (vectors * expected).sum(axis=1).min() > 0.99
    np.testing.assert_allclose(vectors, np.vstack([encoder.embed([quote]) for quote in QUOTES]), atol=1e-6)
    assert encoder.name_vectors[0] @ encoder.embed(encoder.names)[0] > 0.999


def test_a_model_with_its_own_encoder_runs_without_pytorch_as_it_did_with_it(made_up, sentence_bert, assert_alike):
    split = split_statements(read_statements(made_up.write("marked.jsonl", made_up.reported(40))), None, 0)
    settings = {"embedding_width": 12, "width": 16, "learning_rate": 0.03, "batch_size": 16, "epochs": 8}
    fitted = fit_statements(split, Job(device="cpu", vectors="word2vec", settings=settings))
    embedding = replace(from_bert(sentence_bert), names=["lid breaks"], verdicts=["awful"])
    write_model(replace(fitted, embedding=embedding), Path("model"), compact=False)
    (result,) = analyzer_for([open_folder(Path("model"))]).analyze([REVIEW])
    assert result.statements
    assert_alike(result, fitted.analyzer().analyze([REVIEW])[0])
    script = "import plaudit, sys; assert plaudit.load('model').encoder.embed(['a']).shape == (1, 32)"
    subprocess.run([sys.executable, "-c", f"{script}; assert 'torch' not in sys.modules"], check=True)

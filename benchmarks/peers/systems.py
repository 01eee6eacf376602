"""Each system, loaded for one thread. A library is imported only by its own system, so that memory is its own."""

import pickle
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

BERT = "nlptown/bert-base-multilingual-uncased-sentiment"
STARS = range(1, 6)

Rate = Callable[[list[str]], np.ndarray]  # to (text, star) probabilities, all zero where there is no answer


def plaudit_tasks(work: Path, tasks: list[str] | None) -> Rate:
    import plaudit

    analyzer = plaudit.load(threads=1)

    def rate(texts: list[str]) -> np.ndarray:
        ratings = [result.rating for result in analyzer.analyze(texts, tasks)]
        return np.array([[rating.probabilities[str(star)] if rating else 0 for star in STARS] for rating in ratings])

    return rate


def bert(work: Path, batch_size: int = 1) -> Rate:
    from transformers import pipeline

    classify = pipeline("text-classification", BERT, device="cpu", top_k=None, truncation=True)

    def rate(texts: list[str]) -> np.ndarray:
        # Sorted by length, its batches waste little on padding.
        order = np.argsort([len(text) for text in texts])
        answers = classify([texts[row] for row in order], batch_size=batch_size)
        probs = [[one["score"] for one in sorted(answer, key=lambda one: one["label"])] for answer in answers]
        return np.array(probs)[np.argsort(order)]

    return rate


def bert_int8(work: Path) -> Rate:
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from tokenizers import BertWordPieceTokenizer

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(work / "bert-int8.onnx", options)
    tokenizer = BertWordPieceTokenizer(hf_hub_download(BERT, "vocab.txt"))
    tokenizer.enable_truncation(512)

    def rate(texts: list[str]) -> np.ndarray:
        logits = [session.run(None, {"input_ids": [tokenizer.encode(text).ids]})[0][0] for text in texts]
        return np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)

    return rate


def fasttext_line(text: str) -> str:
    for mark in '.,!?()":;/':
        text = text.replace(mark, f" {mark} ")
    return " ".join(text.lower().split())


def fasttext_bigrams(work: Path) -> Rate:
    import fasttext

    model = fasttext.load_model(str(work / "fasttext.bin"))

    def rate(texts: list[str]) -> np.ndarray:
        labels, probs = model.predict(list(map(fasttext_line, texts)), k=len(STARS), threshold=-1)
        return np.take_along_axis(np.array(probs), np.argsort(labels, axis=1), axis=1)

    return rate


def tfidf(work: Path) -> Rate:
    return pickle.loads((work / "tfidf.pickle").read_bytes()).predict_proba


SYSTEMS: dict[str, Callable[..., Rate]] = {
    "Plaudit, rating": partial(plaudit_tasks, tasks=["rating"]),
    "Plaudit, all four tasks": partial(plaudit_tasks, tasks=None),
    "BERT": bert,
    "BERT, int8 ONNX": bert_int8,
    "fastText": fasttext_bigrams,
    "TF-IDF": tfidf,
}

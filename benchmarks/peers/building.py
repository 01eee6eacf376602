"""Train fastText and TF-IDF on the bundled model's training reviews, and quantise BERT."""

import pickle
from collections.abc import Collection
from pathlib import Path

import numpy as np

from benchmarks.peers.systems import BERT, fasttext_line
from plaudit.support.atomic import replacing
from recipes.texts import HELD_OUT, read_reviews


def build_peers(reviews: Path, work: Path, names: Collection[str]) -> None:
    """A file that is there already is kept, so empty `work` after changing a peer."""
    work.mkdir(parents=True, exist_ok=True)
    for name, (file, build) in BUILT.items():
        if name in names and not (work / file).exists():
            print(f"Making {work / file}.", flush=True)
            with replacing(work / file) as draft:
                build(reviews, draft)


def _save_tfidf(reviews: Path, path: Path) -> None:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    rows = read_reviews(reviews, "train-*.parquet", HELD_OUT)
    words = TfidfVectorizer(ngram_range=(1, 2), min_df=3, max_features=200_000, sublinear_tf=True, dtype=np.float32)
    model = make_pipeline(words, LogisticRegression(C=2, max_iter=300))
    path.write_bytes(pickle.dumps(model.fit([row["text"] for row in rows], [row["rating"] for row in rows])))


def _save_fasttext(reviews: Path, path: Path) -> None:
    import fasttext

    rows = read_reviews(reviews, "train-*.parquet", HELD_OUT)
    path.write_text("".join(f"__label__{row['rating']} {fasttext_line(row['text'])}\n" for row in rows), "utf-8")
    model = fasttext.train_supervised(str(path), dim=10, wordNgrams=2, epoch=5, lr=0.2, minCount=2, thread=1, verbose=0)
    model.save_model(str(path))


def _save_int8(reviews: Path, path: Path) -> None:
    import torch
    from onnxruntime.quantization import quantize_dynamic
    from transformers import AutoModelForSequenceClassification

    model = AutoModelForSequenceClassification.from_pretrained(BERT, attn_implementation="eager")
    ids, axes = torch.ones((1, 9), dtype=torch.long), {"input_ids": {1: "piece"}}
    torch.onnx.export(model, (ids,), path, dynamo=False, input_names=["input_ids"], dynamic_axes=axes)
    # Full-range weights overflow on a CPU without VNNI, and the answers become noise.
    quantize_dynamic(path, path, per_channel=True, reduce_range=True)


BUILT = {
    "TF-IDF": ("tfidf.pickle", _save_tfidf),
    "fastText": ("fasttext.bin", _save_fasttext),
    "BERT, int8 ONNX": ("bert-int8.onnx", _save_int8),
}

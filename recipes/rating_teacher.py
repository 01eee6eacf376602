"""The rating model's teacher: an earlier round of its own, and a linear model of word pairs, whose errors differ."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_predict

from plaudit.corpora.examples import RatedReview
from plaudit.runtime.folder import RatingManifest, open_folder
from plaudit.runtime.graphs import OnnxGraphs, softmax
from plaudit.runtime.grounding import logits_of
from plaudit.text.tokens import Tokens, tokenize

_LINEAR_SHARE = 0.3
_MOST_TOKENS = 400
_WEIGHTS = {0: 2, 1: 2, 2: 2, 3: 2, 4: 1}  # by label number, as the networks see them


def taught(reviews: list[RatedReview], network: Path, seed: int) -> list[RatedReview]:
    """The reviews, each with the teacher's probabilities."""
    tokens = [tokenize(review.text) for review in reviews]
    texts = [review.words[:_MOST_TOKENS] for review in tokens]
    linear = _linear_logits(texts, [int(review.label) - 1 for review in reviews], seed)
    probs = softmax(_LINEAR_SHARE * linear + (1 - _LINEAR_SHARE) * _network_logits(tokens, network)).tolist()
    return [replace(review, probabilities=tuple(row)) for review, row in zip(reviews, probs, strict=True)]


def _linear_logits(texts: list[list[str]], labels: list[int], seed: int) -> np.ndarray:
    """Each row is judged by a model that never saw it, or the answer would only repeat its label."""
    pairs = TfidfVectorizer(
        tokenizer=list, token_pattern=None, lowercase=False, ngram_range=(1, 2), min_df=4, sublinear_tf=True
    )
    model = LogisticRegression(C=2, class_weight=_WEIGHTS, solver="saga", tol=0.1, max_iter=20, random_state=seed)
    folds = KFold(4, shuffle=True, random_state=seed)
    logits: np.ndarray = cross_val_predict(
        model, pairs.fit_transform(texts), labels, cv=folds, method="predict_log_proba"
    )
    return logits


def _network_logits(reviews: list[Tokens], path: Path) -> np.ndarray:
    """Without the correction for imbalance, which the student gets for itself."""
    folder = open_folder(path)
    assert isinstance(folder.manifest, RatingManifest)
    texts = [folder.indexer.read(review).words[:_MOST_TOKENS] for review in reviews]
    return logits_of(OnnxGraphs(path), folder.indexer, texts, at_once=4_096) / folder.manifest.temperature

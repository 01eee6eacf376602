"""Word vectors to start from: given in a file, taken from a model, or learned by word2vec."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from plaudit.errors import DataError
from plaudit.runtime.folder import WEIGHTS, open_folder
from plaudit.tables.formats.decoding import open_bytes
from plaudit.text.tokens import tokenize
from plaudit.text.vocabulary import PAD, SPECIALS, Vocabulary
from plaudit.training.weights import load_weights

_WORD2VEC_LEAST_USES = 5
_SPREAD = 0.4  # the standard deviation that every source of vectors is scaled to


@dataclass(frozen=True)
class WordVectors:
    name: str
    words: list[str]  # commonest first
    matrix: np.ndarray


def read_vectors(path: Path) -> WordVectors:
    """A model folder's word table, or a file in word2vec's binary (.bin) or text format, or GloVe's (.txt)."""
    if path.is_dir():
        words = open_folder(path).indexer.vocabulary.words
        table = load_weights(path / WEIGHTS)["reader.words.weight"].numpy()
        return WordVectors(f"the word table of the model {path.name}", words[len(SPECIALS) :], table[len(SPECIALS) :])
    if not path.is_file():
        raise DataError(f"{path} does not exist. Give --vectors a file, a model folder, bundled or word2vec.")
    from gensim.models import KeyedVectors

    with open_bytes(path, str(path)) as file:
        has_header = len(file.readline(100).split()) == 2
    try:
        vectors = KeyedVectors.load_word2vec_format(
            path.absolute(), binary=path.name.endswith((".bin", ".bin.gz")), no_header=not has_header
        )
    except (ValueError, EOFError, TypeError) as error:
        raise DataError(f"{path} is not in word2vec's or GloVe's format ({error}). Name a binary file .bin.") from None
    if not np.isfinite(vectors.vectors).all():
        raise DataError(f"{path} has values that are not finite numbers. Remove those words.")
    return WordVectors(path.name, vectors.index_to_key, vectors.vectors)


def word2vec(texts: Sequence[Sequence[str]], width: int, seed: int) -> WordVectors:
    """Skip-gram, on one thread because more would not repeat from a seed."""
    if max(Counter(word for text in texts for word in text).values()) < _WORD2VEC_LEAST_USES:
        return WordVectors("random vectors", [], np.zeros((0, width), np.float32))
    from gensim.models import Word2Vec

    model = Word2Vec(texts, vector_size=width, sg=1, min_count=_WORD2VEC_LEAST_USES, workers=1, seed=seed)
    return WordVectors("word2vec on the training texts", model.wv.index_to_key, model.wv.vectors)


def rows_by_word(vectors: WordVectors) -> dict[str, int]:
    """Each vector under the form that our tokenizer gives its word; the commoner where two share one."""
    rows: dict[str, int] = {}
    for row, word in enumerate(vectors.words):
        if len(forms := tokenize(word).words) == 1:
            rows.setdefault(forms[0], row)
    return rows


def word_table(vectors: WordVectors, vocabulary: Vocabulary, width: int, seed: int) -> np.ndarray:
    """One row a word: its vector, cut to `width` principal components, or a small random one."""
    table = np.random.default_rng(seed).normal(0, _SPREAD / 4, (len(vocabulary), width)).astype(np.float32)
    rows = rows_by_word(vectors)
    known = [row for row, word in enumerate(vocabulary.words) if word in rows]
    if known:
        matrix = vectors.matrix[[rows[vocabulary.words[row]] for row in known]].astype(np.float32)
        if matrix.shape[1] > width:
            matrix -= matrix.mean(axis=0)
            matrix = matrix @ np.linalg.eigh(matrix.T @ matrix)[1][:, : -width - 1 : -1]
        table[known, : matrix.shape[1]] = matrix * (_SPREAD / (matrix.std() or 1))
    table[PAD] = 0
    return table

"""Distances in a sentence's dependency tree, which EAM and the SVM need."""

from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from plaudit.errors import PlauditError, needs_extra

_MODEL = "en_core_web_sm"
_FARTHEST = 99


class Node(NamedTuple):
    start: int
    end: int
    head: int


_trees: dict[str, list[Node]] = {}


@cache
def load_parser() -> Any:
    with needs_extra("papers"):
        import spacy
    try:
        return spacy.load(_MODEL, enable=["tok2vec", "parser"])
    except OSError:
        raise PlauditError(f"This needs spaCy's English parser. Run: python -m spacy download {_MODEL}") from None


def parse(texts: Iterable[str]) -> list[list[Node]]:
    """Each text as one tree. Trees are remembered, since every run reads the same sentences."""
    texts = list(texts)
    parser = load_parser()
    documents = [parser.make_doc(text) for text in dict.fromkeys(texts) if text not in _trees]
    for document in documents:
        for token in document[1:]:
            token.is_sent_start = False
    for document in parser.pipe(documents):
        _trees[document.text] = [Node(token.idx, token.idx + len(token), token.head.i) for token in document]
    return [_trees[text] for text in texts]


def tree_distances(tree: list[Node], spans: list[tuple[int, int]], is_term: np.ndarray) -> np.ndarray:
    """Edges from each of our tokens to the term. The parser cuts words its own way, so the two meet by offsets."""
    starts, ends, heads = np.array(tree).T
    ours = np.array(spans)
    overlaps = (ours[:, :1] < ends) & (starts < ours[:, 1:])
    edges = csr_array(
        (np.ones(len(tree)), (np.arange(len(tree), dtype=np.int32), heads.astype(np.int32))), shape=(len(tree),) * 2
    )
    steps = dijkstra(edges, directed=False, indices=np.flatnonzero(overlaps[is_term].any(axis=0)), min_only=True)
    return np.where(overlaps, steps, np.inf).min(axis=1).clip(max=_FARTHEST).astype(np.int64)

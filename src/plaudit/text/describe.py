"""Label descriptions: the words that stand for each label (LGDSC, Eqs. 1-8)."""

import math
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from numbers import Real

import numpy as np

from plaudit.errors import DataError
from plaudit.results import Label
from plaudit.text.tokens import is_word, tokenize
from plaudit.text.unspaced import whole_words

STRATEGIES = ("distinctive", "tf", "tf-ilf", "tf-ile", "tfidf", "tfidf-ilf", "tfidf-ile")
MOST_LABELS = 101


def describe_labels(
    texts: Iterable[str | None], labels: Iterable[Label], strategy: str = "distinctive", k: int = 20
) -> dict[Label, list[str]]:
    """The `k` best words for each label, best first. Ties go alphabetically; a label may have fewer words."""
    texts, labels = list(texts), list(labels)
    if len(texts) != len(labels):
        raise DataError(f"There are {len(texts):,} texts and {len(labels):,} labels. Give one label for each text.")
    for number, label in enumerate(labels):
        if not (isinstance(label, str) or (isinstance(label, Real) and math.isfinite(label))):
            raise DataError(f"Label {number} is {label!r}, not a number or a name. Leave out the rows that have none.")
    reviews = (whole_words(tokenize(text)) if isinstance(text, str) else [] for text in texts)
    return describe_words(reviews, labels, strategy, k)


def describe_words(
    reviews: Iterable[Sequence[str]],
    labels: Iterable[Label],
    strategy: str,
    k: int,
    vocabulary: Container[str] | None = None,
) -> dict[Label, list[str]]:
    """As `describe_labels`, for tokenised reviews, and choosing only from `vocabulary` if one is given."""
    if strategy not in STRATEGIES:
        raise DataError(f"There is no strategy {strategy!r}. Choose one of: {', '.join(STRATEGIES)}.")
    if k < 1:
        raise DataError(f"A description cannot have {k} words. Ask for 1 or more.")
    uses: defaultdict[Label, Counter[str]] = defaultdict(Counter)
    reviews_with: defaultdict[Label, Counter[str]] = defaultdict(Counter)
    sizes: Counter[Label] = Counter()
    for review, label in zip(reviews, labels, strict=True):
        uses[label].update(review)
        reviews_with[label].update(set(review))
        sizes[label] += 1

    order = ordered_labels(sizes)
    words = sorted(filter(is_word, set().union(*uses.values())))
    if vocabulary is not None:
        words = [word for word in words if word in vocabulary]
    if not words:
        return {label: [] for label in order}
    use_counts, review_counts = (
        np.array([[counts[label][word] for word in words] for label in order], float) for counts in (uses, reviews_with)
    )
    scores = score_words(use_counts, review_counts, np.array([sizes[label] for label in order]), strategy)
    return {
        label: [words[column] for column in np.argsort(-row, kind="stable")[:k] if row[column] > 0]
        for label, row in zip(order, scores, strict=True)
    }


def ordered_labels(labels: Iterable[Label]) -> list[Label]:
    """Numbers by value, then names alphabetically."""
    order = sorted(set(labels), key=lambda label: (isinstance(label, str), label))
    if len(order) > MOST_LABELS:
        raise DataError(f"The data has {len(order):,} labels, and the limit is {MOST_LABELS}. Check --rating-column.")
    return order


def score_words(uses: np.ndarray, reviews_with: np.ndarray, sizes: np.ndarray, strategy: str) -> np.ndarray:
    """uses, reviews_with: (label, word) counts. sizes: reviews per label. Returns (label, word) scores."""
    reviews = reviews_with.sum(axis=0)
    relevance = uses if strategy.split("-")[0] == "tf" else uses * np.log(sizes.sum() / reviews)  # Eqs. 1-2
    if strategy.endswith("-ilf"):
        return relevance / (reviews_with > 0).sum(axis=0)  # Eqs. 3-4
    if strategy.endswith("-ile"):
        # A word in all or none of each label's reviews has zero entropy: it goes first, still by relevance.
        return relevance / np.maximum(_entropy(reviews_with / sizes[:, None]), 1e-12)  # Eqs. 5-8
    if strategy == "distinctive":
        # Eq. 6's rates do not sum to one over labels, so Eq. 8 favours rare noise. These shares do.
        rates = (reviews_with + 0.5) / (sizes[:, None] + 1)
        skew = np.log(len(sizes)) - _entropy(rates / rates.sum(axis=0))
        is_common = reviews >= np.clip(sizes.sum() // 50, 1, 10)
        # An even word's skew is zero only up to rounding.
        return relevance * skew * (is_common & (skew > 1e-12) & (rates == rates.max(axis=0)))
    return relevance


def _entropy(rates: np.ndarray) -> np.ndarray:
    """Eq. 5 for each column, with 0 log 0 = 0."""
    return -(rates * np.log(np.where(rates > 0, rates, 1))).sum(axis=0)

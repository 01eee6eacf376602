"""TF-IDF with logistic regression: what a network must beat to be worth its training."""

from collections.abc import Sequence

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score

Texts = Sequence[Sequence[str]]

_COSTS = (1, 3, 10)


class Tfidf:
    """Words and word pairs of whole reviews."""

    def __init__(self, texts: Texts, wanted: list[int], held: Texts, truth: list[int], seed: int) -> None:
        """Fits one model for each cost, and keeps the one with the best macro-F1 on the held rows."""
        self._columns = TfidfVectorizer(
            tokenizer=list, token_pattern=None, lowercase=False, ngram_range=(1, 2), min_df=2, sublinear_tf=True
        )
        rows, held_rows = self._columns.fit_transform(texts), self._columns.transform(held)
        models = [
            LogisticRegression(C=cost, solver="saga", tol=0.02, random_state=seed).fit(rows, wanted) for cost in _COSTS
        ]
        self.model = max(models, key=lambda model: f1_score(truth, model.predict(held_rows), average="macro"))

    def answer(self, texts: Texts) -> list[int]:
        return self.model.predict(self._columns.transform(texts)).tolist()

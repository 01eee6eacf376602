"""TF-IDF with logistic regression: what a network must beat to be worth its training."""

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from plaudit.papers.records import Predictions
from plaudit.training.start import Texts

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
        scores = [Predictions(truth=truth, answers=model.predict(held_rows).tolist()).scores() for model in models]
        self.model, _ = max(zip(models, scores, strict=True), key=lambda pair: pair[1]["macro_f1"])

    def answer(self, texts: Texts) -> list[int]:
        return self.model.predict(self._columns.transform(texts)).tolist()

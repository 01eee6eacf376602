"""The rating model's three rounds. The first two are kept under runs/rating, where the aspects model starts."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from plaudit.corpora.examples import RatedReview
from plaudit.support.atomic import replacing
from plaudit.training.job import Fitted, Job
from plaudit.training.saving import write_model
from recipes import rating, rating_teacher
from recipes.texts import read_reviews


class Rounds:
    def __init__(self, data: Path, without: Collection[str], job: Job) -> None:
        self._folder = Path("runs", "rating", "-".join([f"seed{job.seed}", *sorted(without)]))
        self._job = replace(job, checkpoints=self._folder)
        self.products, self._held_products, self.services, held_services = (
            rating.rated(read_reviews(data, files, without))
            for files in ("reviews/train-*", "reviews/valid.*", "services/*-train.*", "services/*-valid.*")
        )
        self.validation = self._held_products + held_services

    def first(self) -> Path:
        return self._kept("first", lambda: rating.fit_products(self.products, self._held_products, self._job))

    def second(self) -> Path:
        return self._kept("second", lambda: self._after(self.first(), rating.fit_all))

    def last(self) -> Fitted:
        return self._after(self.second(), rating.fit_last)

    def _after(self, start: Path, fit: Callable[..., Fitted]) -> Fitted:
        return fit(self._taught, self.services, self.validation, replace(self._job, init=start))

    @cached_property
    def _taught(self) -> list[RatedReview]:
        return rating_teacher.taught(self.products, self.first(), self._job.seed)

    def _kept(self, name: str, fit: Callable[[], Fitted]) -> Path:
        path = self._folder / name
        if not path.exists():
            fitted = fit()
            with replacing(path.absolute()) as draft:
                write_model(fitted, draft)
        return path

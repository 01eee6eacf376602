"""The rating model's five rounds. All but the last are kept under runs/rating, where the other recipes start."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from plaudit.corpora.examples import RatedReview
from plaudit.support.atomic import replacing
from plaudit.training.job import Fitted, Job
from plaudit.training.saving import write_model
from recipes import rating, rating_teacher
from recipes.narrowing import narrowed
from recipes.texts import read_reviews


def kept(path: Path, fit: Callable[[], Fitted]) -> Path:
    """The model folder at `path`, which is made unless an earlier run left it there."""
    if not path.exists():
        fitted = fit()
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path.absolute()) as draft:
            write_model(fitted, draft)
    return path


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
        return kept(self._folder / "first", lambda: rating.fit_products(self.products, self._held_products, self._job))

    def second(self) -> Path:
        return kept(self._folder / "second", lambda: self._after(self.first(), rating.fit_all))

    def third(self) -> Path:
        return kept(self._folder / "third", lambda: self._after(self.second(), rating.fit_third))

    def narrow(self) -> Path:
        cut = kept(self._folder / "cut", lambda: narrowed(self.third(), rating.NARROW_WIDTH))
        return kept(self._folder / "narrow", lambda: self._after_cut(cut, rating.fit_narrow))

    def last(self) -> Fitted:
        return self._after_cut(self.narrow(), rating.fit_last)

    def _after_cut(self, start: Path, fit: Callable[..., Fitted]) -> Fitted:
        taught, count = self._taught_by_third, len(self.products)
        return fit(taught[:count], taught[count:], self.validation, replace(self._job, init=start))

    @cached_property
    def _taught_by_third(self) -> list[RatedReview]:
        return rating_teacher.taught(self.products + self.services, self.third(), self._job.seed)

    def _after(self, start: Path, fit: Callable[..., Fitted]) -> Fitted:
        return fit(self._taught, self.services, self.validation, replace(self._job, init=start))

    @cached_property
    def _taught(self) -> list[RatedReview]:
        return rating_teacher.taught(self.products, self.first(), self._job.seed)

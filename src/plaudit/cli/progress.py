"""Progress with time left, on standard error."""

import datetime as dt
import sys
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from plaudit.cli.console import inert, note

Item = TypeVar("Item")

SECONDS_BETWEEN_LINES = 15.0


@contextmanager
def progress(total: int, description: str, *, done: int = 0) -> Iterator[Callable[[int], None]]:
    """Yield a function to call with each count of rows finished. A terminal gets a bar, and a log a few lines."""
    if not sys.stderr.isatty():
        yield _Lines(total, description, done).advance
        return

    from rich import progress as bars
    from rich.console import Console

    with bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TextColumn("{task.completed:,} of {task.total:,}"),
        bars.TimeRemainingColumn(),
        bars.TextColumn("left"),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=2,
        speed_estimate_period=600,
    ) as bar:
        task = bar.add_task(inert(description), total=total, completed=done)
        bar.advance(task, 0)  # so that the first chunk's time counts toward the speed
        yield lambda count: bar.advance(task, count)


def track(items: Iterable[Item], total: int, description: str) -> Generator[Item, None, None]:
    with progress(total, description) as advance:
        count = 0
        for count, item in enumerate(items, start=1):
            yield item
            if count % 100 == 0:
                advance(100)
        advance(count % 100)


class _Lines:
    def __init__(self, total: int, description: str, done: int) -> None:
        self.total, self.description = total, description
        self.done = self.done_at_start = done
        self.started = self.last_said = time.monotonic()

    def advance(self, count: int) -> None:
        self.done += count
        now = time.monotonic()
        if self.done > self.done_at_start and now - self.last_said >= SECONDS_BETWEEN_LINES:
            self.last_said = now
            left = (self.total - self.done) * (now - self.started) / (self.done - self.done_at_start)
            note(f"{self.description}: {self.done:,} of {self.total:,}, {dt.timedelta(seconds=round(left))} left")

"""Joins concurrent requests into batches, and runs them off the event loop."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

from plaudit.results import Result
from plaudit.runtime.analyzer import MAX_CHARACTERS, Analyzer
from plaudit.runtime.arguments import Term
from plaudit.server.faults import log_fault
from plaudit.server.metrics import Metrics
from plaudit.tables.output.json_text import to_json

_BATCH_LOAD = 384
_PIECE_LOAD = 32


class QueueFullError(Exception):
    """The request was not queued."""


class Review(NamedTuple):
    text: Any
    terms: list[Term] | None

    @property
    def load(self) -> int:
        """About how many ordinary reviews' work this is."""
        length = min(len(self.text), MAX_CHARACTERS) if isinstance(self.text, str) else 0
        return 1 + length // 1000 + len(self.terms or ())


@dataclass(frozen=True, slots=True)
class _Piece:
    reviews: list[Review]
    load: int
    done: asyncio.Future[list[bytes]]


@dataclass(frozen=True, slots=True, eq=False)
class _Waiting:
    """What is left of one request. Only requests alike in all but their `pieces` can share a call."""

    analyzer: Analyzer
    tasks: list[str]
    has_terms: bool
    pieces: deque[_Piece]


class Batcher:
    """A batch is whatever is waiting when a lane falls free, so a lone request never waits for company.

    Requests take turns, a piece each, so a large one does not hold up the small ones behind it.
    """

    def __init__(self, analyzer: Analyzer, metrics: Metrics, *, most_load: int, lanes: int) -> None:
        self._analyzer, self._metrics, self._most_load, self._lanes = analyzer, metrics, most_load, lanes
        self._waiting: deque[_Waiting] = deque()
        self._load = 0
        metrics.queued.set_function(lambda: self._load)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        self._has_work = asyncio.Event()
        with ThreadPoolExecutor(self._lanes, thread_name_prefix="plaudit-batch") as pool:
            lanes = [asyncio.create_task(self._serve(pool)) for _ in range(self._lanes)]
            try:
                yield
            finally:
                for lane in lanes:
                    lane.cancel()

    async def analyze(
        self, reviews: Sequence[Review], tasks: list[str], analyzer: Analyzer | None = None
    ) -> list[bytes]:
        """Each review's result, as JSON. An idle queue takes any request, so that none is refused for ever.

        Cancelling the call takes what is left of it out of the queue.
        """
        pieces = list(_pieces(reviews))
        if not pieces:
            return []
        load = sum(piece.load for piece in pieces)
        if self._load and self._load + load > self._most_load:
            raise QueueFullError
        self._load += load
        request = _Waiting(analyzer or self._analyzer, tasks, reviews[0].terms is not None, deque(pieces))
        self._waiting.append(request)
        self._has_work.set()
        try:
            return [result for piece in pieces for result in await piece.done]
        finally:
            if request.pieces:
                self._waiting.remove(request)
                self._load -= sum(piece.load for piece in request.pieces)

    async def _serve(self, pool: ThreadPoolExecutor) -> None:
        while True:
            while not self._waiting:
                self._has_work.clear()
                await self._has_work.wait()
            first, batch = self._waiting[0], self._take_batch()
            reviews = [review for piece in batch for review in piece.reviews]
            self._metrics.batches.observe(len(reviews))
            results = iter(await asyncio.get_running_loop().run_in_executor(pool, self._run, reviews, first))
            for piece in batch:
                self._load -= piece.load
                own = [next(results) for _ in piece.reviews]
                if not piece.done.cancelled():
                    piece.done.set_result(own)

    def _take_batch(self) -> list[_Piece]:
        first = self._waiting[0]
        batch: list[_Piece] = []
        passed_over: list[_Waiting] = []
        load = 0
        while self._waiting and load < _BATCH_LOAD:
            request = self._waiting.popleft()
            if (request.analyzer, request.tasks, request.has_terms) != (first.analyzer, first.tasks, first.has_terms):
                passed_over.append(request)
                continue
            batch.append(request.pieces.popleft())
            load += batch[-1].load
            if request.pieces:
                self._waiting.append(request)
        self._waiting.extendleft(reversed(passed_over))
        return batch

    def _run(self, reviews: list[Review], like: _Waiting) -> list[bytes]:
        """If the batch fails, halve it until the text at fault stands alone."""
        texts = [review.text for review in reviews]
        terms = None if reviews[0].terms is None else [review.terms for review in reviews]
        try:
            results = like.analyzer.analyze(texts, like.tasks, terms)
            encoded = [to_json(result.to_dict()) for result in results]
        except Exception as error:
            if half := len(reviews) // 2:
                return self._run(reviews[:half], like) + self._run(reviews[half:], like)
            log_fault("A text could not be analyzed", error)
            results = [Result(texts[0], "failed")]
            encoded = [to_json(results[0].to_dict())]
        for result in results:
            self._metrics.texts.labels(result.status).inc()
        return encoded


def _pieces(reviews: Sequence[Review]) -> Iterator[_Piece]:
    start = load = 0
    for end, review in enumerate(reviews, 1):
        load += review.load
        if load >= _PIECE_LOAD or end == len(reviews):
            yield _Piece(list(reviews[start:end]), load, asyncio.get_running_loop().create_future())
            start, load = end, 0

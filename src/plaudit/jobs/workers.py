"""Write parts, here or in worker processes. Processes, because tokenising and building results hold Python's lock."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, as_completed, wait
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import Any, NamedTuple

from plaudit.errors import ModelError, PlauditError
from plaudit.jobs.stream import Analyzes, analyze_rows
from plaudit.support.atomic import replacing
from plaudit.tables.output.writers import Pairs, write_parquet
from plaudit.tables.rows import Row

_analyzer: Any = None  # each worker process's own


class Part(NamedTuple):
    path: Path
    rows: list[Row]
    tasks: list[str]
    schema: Any


def write_part(part: Part, analyzer: Analyzes) -> int:
    save_part(part, analyze_rows(part.rows, analyzer, part.tasks))
    return len(part.rows)


def save_part(part: Part, pairs: Pairs) -> None:
    with replacing(part.path) as draft:
        write_parquet(draft, pairs, part.schema)
        with draft.open("r+b") as file:
            os.fsync(file.fileno())  # or a power cut could leave a named part without its content


def write_on_workers(
    parts: Iterable[Part], load: Callable[..., Any], models: Any, workers: int, advance: Callable[[int], None]
) -> None:
    """Only a part or two wait for a worker at any time, so memory does not grow with the job."""
    # A forked copy of ONNX Runtime's and Arrow's threads can deadlock.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker)
    pending: set[Future[int]] = set()
    try:
        for part in parts:
            pending.add(pool.submit(_work, part, load, models))
            if len(pending) > workers:
                finished, pending = wait(pending, return_when=FIRST_COMPLETED)
                advance(sum(future.result() for future in finished))
        for future in as_completed(pending):
            advance(future.result())
    except BrokenProcessPool as error:
        raise PlauditError(
            "A worker process was killed, perhaps for want of memory. Finished parts are kept; run the same command "
            "to resume, with fewer --threads if it happens again."
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # on Ctrl-C, stop at once and without a traceback
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """SIGKILL gives the parent no chance to stop its workers."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(part: Part, load: Callable[..., Any], models: Any) -> int:
    global _analyzer
    _analyzer = _analyzer or load(threads=1)
    if _analyzer.describe_models() != models:
        raise ModelError("A model folder changed while the job was starting. Restore it, then run the command again.")
    return write_part(part, _analyzer)

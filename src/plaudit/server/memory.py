"""Lets a report be made again without running the models again."""

import json
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cached_property
from hashlib import blake2b
from pathlib import Path
from typing import Any

import numpy as np

from plaudit.results import Result
from plaudit.runtime.analyzer import Analyzer


class _Answers:
    """What the models have said, on disk, so that memory does not grow with the export."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.execute("PRAGMA synchronous = OFF")  # it is deleted with the upload
        database.execute("CREATE TABLE IF NOT EXISTS answers (question BLOB PRIMARY KEY, answer BLOB)")

    def get(self, subject: str, texts: Sequence[str], ask: Callable[[list[str]], list[bytes]]) -> list[bytes]:
        keys = {text: blake2b(ascii((subject, text)).encode(), digest_size=16).digest() for text in texts}
        query = "SELECT answer FROM answers WHERE question = ?"
        known = {text: row[0] for text, key in keys.items() if (row := self._database.execute(query, [key]).fetchone())}
        if new := [text for text in keys if text not in known]:
            known.update(zip(new, ask(new), strict=True))
            with self._database:
                self._database.executemany("INSERT INTO answers VALUES (?, ?)", [(keys[t], known[t]) for t in new])
        return [known[text] for text in texts]


class RememberingEncoder:
    keeps_vectors = True  # so a report leaves none in the cache, where they would outlive the upload

    def __init__(self, encoder: Any, answers: _Answers) -> None:
        self._encoder, self._answers = encoder, answers

    def __getattr__(self, name: str) -> Any:
        return getattr(self._encoder, name)

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        if not len(texts):
            return self._encoder.embed(texts)
        vectors = self._answers.get("vector", texts, lambda new: [row.tobytes() for row in self._encoder.embed(new)])
        return np.stack([np.frombuffer(vector, np.float32) for vector in vectors])


class RememberingAnalyzer:
    def __init__(self, analyzer: Analyzer, answers: _Answers) -> None:
        self._analyzer, self._answers = analyzer, answers

    def __getattr__(self, name: str) -> Any:
        return getattr(self._analyzer, name)

    @cached_property
    def encoder(self) -> RememberingEncoder:
        return RememberingEncoder(self._analyzer.encoder, self._answers)

    def analyze(self, texts: Any, tasks: Any = None) -> list[Result]:
        def ask(new: list[str]) -> list[bytes]:
            return [json.dumps(result.to_dict()).encode() for result in self._analyzer.analyze(new, tasks)]

        return [Result.from_dict(json.loads(saved)) for saved in self._answers.get(repr(tasks), texts, ask)]


@contextmanager
def remembering(analyzer: Analyzer, path: Path) -> Iterator[RememberingAnalyzer]:
    """An analyzer for this thread, which asks `analyzer` only what the file at `path` has no answer to."""
    with closing(sqlite3.connect(path)) as database:
        yield RememberingAnalyzer(analyzer, _Answers(database))

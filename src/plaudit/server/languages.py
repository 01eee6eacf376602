"""A caller's choice of whether other languages are read."""

from functools import cached_property

from plaudit.errors import DataError
from plaudit.runtime.analyzer import Analyzer


class Analyzers:
    """A caller may turn other languages off. Only whoever starts the service can turn them on, which downloads."""

    def __init__(self, started: Analyzer) -> None:
        self._started = started

    @cached_property
    def _english(self) -> Analyzer:
        return self._started.english_only()

    def chosen(self, multilingual: bool | None) -> Analyzer:
        if multilingual is None or multilingual == self._started.multilingual:
            return self._started
        if multilingual:
            raise DataError("This service reads English only. Start it with --multilingual.")
        return self._english

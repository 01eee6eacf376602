"""One making of an upload's report, which another thread may watch or cancel."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from plaudit.errors import PlauditError
from plaudit.runtime.analyzer import Analyzer
from plaudit.server.faults import log_fault
from plaudit.server.memory import remembering
from plaudit.server.problems import Problem, as_problem
from plaudit.tables.rows import ReadOptions

Output = Literal["report.html", "findings.xlsx", "digest.md"]


class _CancelledError(Exception):
    pass


@dataclass(frozen=True, slots=True)
class Status:
    """An upload is `open` to files and choices, and is so again, with a `problem`, if its report fails.

    Once it is `done`, `analyzed` counts its reviews and `unread` the rows whose text could not be used.
    """

    state: Literal["open", "working", "done"] = "open"
    stage: str = ""
    done: int = 0
    total: int = 0
    problem: Problem | None = None
    analyzed: int = 0
    unread: int = 0


class Reporting:
    """`files` maps each input to how it is read, and `topics` is the text of a topics file."""

    def __init__(self, folder: Path, files: dict[Path, ReadOptions], topics: str | None) -> None:
        self._folder, self._files, self._topics = folder, files, topics
        self.status = Status("working", "Waiting")
        self.is_cancelled = False

    def run(self, analyzer: Analyzer) -> None:
        try:
            self._progress("Reading", 0, 0)
            self.status = self._write(analyzer)
        except (PlauditError, OSError) as error:
            self.status = Status(problem=as_problem(error, *{file.parent for file in self._files}, self._folder))
        except Exception as error:
            if not self.is_cancelled:
                log_fault("A report failed", error)
            self.status = Status(problem=Problem("Plaudit failed on this file. The service's log says where."))

    def _progress(self, stage: str, done: int, total: int) -> None:
        if self.is_cancelled:
            raise _CancelledError
        self.status = Status("working", stage, done, total)

    def _write(self, analyzer: Analyzer) -> Status:
        from plaudit.report import make_report

        topics = self._folder / "topics.toml"
        topics.write_text(self._topics or "", "utf-8", "replace")
        answers = "multilingual-answers.sqlite" if getattr(analyzer, "multilingual", False) else "answers.sqlite"
        with remembering(analyzer, self._folder / answers) as same_analyzer:
            counts = make_report(
                list(self._files),
                html=self._folder / "report.html",
                xlsx=self._folder / "findings.xlsx",
                markdown=self._folder / "digest.md",
                topics=None if self._topics is None else topics,
                options={str(file): options for file, options in self._files.items()},
                analyzer=same_analyzer,
                progress=self._progress,
            ).report.reviews
        unread = sum(count for reason, count in counts.skipped.items() if reason != "empty")
        return Status("done", analyzed=counts.analyzed, unread=unread)

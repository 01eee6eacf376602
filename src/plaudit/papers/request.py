"""What is asked of a table, and how the catalog lists one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from plaudit.papers.sheet import Sheet
from plaudit.papers.study import Study
from plaudit.papers.system import System


@dataclass(frozen=True)
class Request:
    seeds: int
    variants: Sequence[System] = ()
    text: str | None = None
    term: str | None = None


class Table(NamedTuple):
    """`takes` names the options that it has a use for. A variant's network must be a subclass of `network`."""

    draw: Callable[[Study, Request], Sheet]
    seeds: int = 1
    takes: tuple[str, ...] = ()
    network: type = object
    standard_seeds: int | None = None  # where that preset has more

"""The built-in words of vocabulary.toml."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from plaudit.report.grouping.wording import Key, phrase_key, singular, stem


@dataclass(frozen=True)
class CommonTopic:
    name: str | None
    terms: list[str]
    also: list[str]
    phrases: list[str]
    praise: list[str]


@dataclass(frozen=True)
class Vocabulary:
    vague: frozenset[str]
    attributes: frozenset[str]
    verdicts: frozenset[str]
    faults: frozenset[str]
    failures: frozenset[Key]
    hedges: frozenset[str]
    function_words: frozenset[str]
    figures: list[str]
    topics: list[CommonTopic]


def _entries(listed: str) -> list[str]:
    return [entry.strip() for entry in listed.split(",") if entry.strip()]


@cache
def vocabulary() -> Vocabulary:
    document = tomllib.loads(files("plaudit.report.grouping").joinpath("vocabulary.toml").read_text(encoding="utf-8"))
    return Vocabulary(
        vague=frozenset(map(singular, _entries(document["vague"]))),
        attributes=frozenset(map(singular, _entries(document["attributes"]))),
        verdicts=frozenset(map(stem, _entries(document["verdicts"]))),
        faults=frozenset(map(stem, _entries(document["faults"]))),
        failures=frozenset(map(phrase_key, _entries(document["failures"]))),
        hedges=frozenset(map(stem, _entries(document["hedges"]))),
        function_words=frozenset(_entries(document["function_words"])),
        figures=document["figures"],
        topics=[
            CommonTopic(
                topic.get("name"), *(_entries(topic.get(kind, "")) for kind in ("terms", "also", "phrases", "praise"))
            )
            for topic in document["topic"]
        ],
    )

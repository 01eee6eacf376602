"""Made-up phrases in many languages, and reviews put together from them. `translations/README.md` has the format."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from plaudit.results import STATEMENT_KINDS, Aspect, Span, Statement
from recipes.multilingual.examples import Example

_FOLDER = Path(__file__).parent / "translations"
_MARK = re.compile(r"\{(?P<term>[^{}]+)\}|<(?P<phrase>[^<>]+)>")
_SENTIMENTS = {"praise": "positive", "complaint": "negative"}
_JOINS = {"ja": ["。", "。", "、", "！", " "], "zh": ["，", "，", "。", "！", " "], "ko": [" ", " ", ". ", "\n", "ㅠ "]}
_JOINS |= {"th": [" "]}
_USUAL_JOINS = [". ", ". ", ". ", ", ", ", ", "! ", "... ", "\n", " - "]
# What a review of each rating is made of. "fault" is a problem or a complaint, and a number is a verdict.
_PLOTS = {
    1: ["fault 1", "1 fault", "fault fault 1", "fault fault", "safety 1", "1", "1 fault fault fault", "safety fault"],
    2: ["fault 2", "2 fault", "praise but fault 2", "fault fault 2", "2", "praise but fault fault", "fault request"],
    3: ["praise but fault", "3 fault", "praise but fault 3", "3", "fault but praise", "3 request", "fault request"],
    4: ["praise 4", "4 but request", "praise praise but complaint", "4", "praise fault 4", "praise but request"],
    5: ["praise 5", "5", "praise praise", "5 praise praise", "praise", "5 praise request", "praise praise praise 5"],
}


class Phrase(NamedTuple):
    kind: str
    language: str
    marked: str
    english: str  # marked likewise


def phrases() -> list[Phrase]:
    found = []
    for path in sorted(_FOLDER.glob("*.txt")):
        for section in f"\n{path.read_text('utf-8')}".split("\n# ")[1:]:
            header, *lines = section.splitlines()
            kind, *languages = header.split()
            for cells in (line.split("|") for line in lines):
                found += [Phrase(kind, code, cell, cells[0]) for code, cell in zip(languages, cells, strict=True)]
    return [phrase for phrase in found if phrase.language != "en"]


def with_english() -> Iterator[tuple[str, str]]:
    """Each phrase, and each term within one, beside its English."""
    for phrase in phrases():
        (text, marks), (english, english_marks) = _unmarked(phrase.marked), _unmarked(phrase.english)
        if phrase.kind != "but":
            yield text, english
        yield from ((a.text, b.text) for a, b in zip(marks["term"], english_marks["term"], strict=True))


def composed_reviews(count: int, generator: random.Random) -> Iterator[Example]:
    """A language has its share of the phrases. A plot is used only where the language has all of its parts."""
    every, stock = [phrase for phrase in phrases() if phrase.kind != "wording"], defaultdict(list)
    for phrase in every:
        stock[phrase.language, phrase.kind].append(phrase)
        if phrase.kind in ("problem", "complaint"):
            stock[phrase.language, "fault"] += [phrase] * (2 if phrase.kind == "complaint" else 1)
    while count:
        language, stars = generator.choice(every).language, generator.randint(1, 5)
        plot = ["background"] * (generator.random() < 0.3) + generator.choice(_PLOTS[stars]).split()
        if all(stock[language, kind] for kind in plot):
            count -= 1
            yield _review([generator.choice(stock[language, kind]) for kind in plot], stars, generator)


def _review(parts: list[Phrase], stars: int, generator: random.Random) -> Example:
    text, statements, aspects = "", [], []
    joins = _JOINS.get(parts[0].language, _USUAL_JOINS)
    for part in parts:
        words, marks = _unmarked(part.marked, len(text))
        if text[-2:] in ("", ". ", "! ") and generator.random() < 0.8 and len(words[0].upper()) == 1:
            words = words[0].upper() + words[1:]
        if part.kind in (*STATEMENT_KINDS, "complaint"):
            kind = "problem" if part.kind == "complaint" else part.kind
            statements.append(Statement(kind, words, len(text), len(text) + len(words)))
        aspects += [Aspect(next(iter(marks["term"]), None), span, _SENTIMENTS[part.kind]) for span in marks["phrase"]]
        text += words + (" " * (part.language not in ("ja", "zh")) if part.kind == "but" else generator.choice(joins))
    nearness = np.exp(-2.0 * np.abs(np.arange(1, 6) - stars))
    are_all_marked = all(part.kind in (*_SENTIMENTS, "background", "but") for part in parts)
    return Example(
        text.rstrip(" ,-，、\n"), nearness / nearness.sum(), None, aspects if are_all_marked else None, statements
    )


def _unmarked(marked: str, origin: int = 0) -> tuple[str, dict[str, list[Span]]]:
    marks: dict[str, list[Span]] = {"term": [], "phrase": []}
    for earlier, found in enumerate(_MARK.finditer(marked)):
        role, start = str(found.lastgroup), origin + found.start() - 2 * earlier
        marks[role].append(Span(found[role], start, start + len(found[role])))
    return _MARK.sub(lambda found: found[0][1:-1], marked), marks

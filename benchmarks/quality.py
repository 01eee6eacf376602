"""The pass rate on small made-up cases of negation, events, spelling, strength, aspects, highlights and titles.

python -m benchmarks.quality [--model DIR]...
"""

import argparse
import re
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import plaudit

PRAISE = re.compile(r"\b(great|good|love[ds]?|excellent|perfect|best|awesome|nice|amazing|wonderful|five stars)\b")
RESERVATION = re.compile(r"n't\b|\b(not|no|never|but|until|then|while|wanted|if)\b")

Outcome = tuple[bool, object]  # passed, and what the model said


def rated_among(*labels: int) -> Callable[[plaudit.Analyzer, str], Outcome]:
    def check(analyzer: plaudit.Analyzer, text: str) -> Outcome:
        rating = analyzer.analyze([text])[0].rating
        return bool(rating and rating.label in labels), rating and rating.label

    return check


def strength(analyzer: plaudit.Analyzer, texts: list[str]) -> Outcome:
    expected = [result.rating and result.rating.expected for result in analyzer.analyze(texts)]
    return None not in expected and expected == sorted(set(expected)), expected


def contrast(analyzer: plaudit.Analyzer, case: dict[str, Any]) -> Outcome:
    aspects = analyzer.analyze([case["text"]], terms=[list(case["terms"])])[0].aspects or []
    sentiments = [aspect.sentiment for aspect in aspects]
    return sentiments == list(case["terms"].values()), sentiments


def whole_term(analyzer: plaudit.Analyzer, case: tuple[str, str, str]) -> Outcome:
    text, term, sentiment = case
    found = {(a.term.text, a.sentiment) for a in analyzer.analyze([text])[0].aspects or [] if a.term}
    return found == {(term, sentiment)}, found


def misspelt(analyzer: plaudit.Analyzer, texts: list[str]) -> Outcome:
    plain, written = (result.rating and result.rating.label for result in analyzer.analyze(texts))
    return isinstance(plain, int) and isinstance(written, int) and abs(plain - written) <= 1, (plain, written)


def no_named_target(analyzer: plaudit.Analyzer, text: str) -> Outcome:
    found = [(aspect.term, aspect.sentiment) for aspect in analyzer.analyze([text])[0].aspects or []]
    return found == [(None, "negative")], found


def highlights(analyzer: plaudit.Analyzer, case: tuple[str, str, int]) -> Outcome:
    text, word, sign = case
    first = (analyzer.analyze([text])[0].highlights or [None])[0]
    return bool(first and first.text == word and first.weight * sign > 0), first


def title_agrees(analyzer: plaudit.Analyzer, text: str) -> Outcome:
    title = (analyzer.analyze([text])[0].title or "").lower()
    return bool(title and (not PRAISE.search(title) or RESERVATION.search(title))), title


CHECKS: dict[str, Callable[[plaudit.Analyzer, Any], Outcome]] = {
    "negated_complaint": rated_among(4, 5),
    "negated_praise": rated_among(1, 2),
    "bad_event": rated_among(1, 2, 3),
    "good_event": rated_among(4, 5),
    "denied_fault": rated_among(4, 5),
    "sense_by_target": contrast,
    "sense_of_unlisted_term": contrast,
    **{
        check.__name__: check
        for check in (strength, contrast, no_named_target, highlights, title_agrees, whole_term, misspelt)
    },
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", action="append", default=[])
    analyzer = plaudit.load(*parser.parse_args().model)
    kinds = tomllib.loads(Path(__file__).with_name("quality_cases.toml").read_text("utf-8"))
    passed = 0
    for kind, cases in kinds.items():
        outcomes = [CHECKS[kind](analyzer, case) for case in cases]
        passed += (right := sum(is_right for is_right, _ in outcomes))
        print(f"{kind}: {right} of {len(cases)}")
        for case, (is_right, answer) in zip(cases, outcomes, strict=True):
            if not is_right:
                print(f"    {case} gave {answer}")
    total = sum(map(len, kinds.values()))
    print(f"All: {passed} of {total}, {passed / total:.1%}")


if __name__ == "__main__":
    main()

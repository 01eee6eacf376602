"""Made-up sentences with their opinions. The format is described in `written/README.md`."""

import re
from pathlib import Path

from plaudit.corpora.examples import AspectReview
from plaudit.results import Aspect, Span

_MARK = re.compile(r"[\[{](\d)([-+=]?) ([^\[\]{}]+)[\]}]")
_SENTIMENTS = {"+": "positive", "-": "negative", "=": "neutral"}


def written_reviews(pattern: str = "aspects*") -> list[AspectReview]:
    paths = sorted(Path(__file__).with_name("written").glob(f"{pattern}.txt"))
    return [_review(line) for path in paths for line in path.read_text("utf-8").splitlines() if line.strip()]


def _review(line: str) -> AspectReview:
    text, *rest = _MARK.split(line)
    terms: dict[str, list[Span | None]] = {}
    phrases = []
    for number, sign, words, after in zip(rest[::4], rest[1::4], rest[2::4], rest[3::4], strict=True):
        span = Span(words, len(text), len(text) + len(words))
        text += words + after
        if sign:
            phrases.append((number, span, _SENTIMENTS[sign]))
        else:
            terms.setdefault(number, []).append(span)
    aspects = (Aspect(term, *opinion) for number, *opinion in phrases for term in terms.get(number, [None]))
    judged = {number for number, *_ in phrases}
    mentions = (Aspect(term, None, "neutral") for number in terms if number not in judged for term in terms[number])
    return AspectReview(text, (*aspects, *mentions))

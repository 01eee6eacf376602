"""What the page's script is given: every review's numbers, as many of their words as fit, and a few facts."""

from plaudit.report.analysis.findings import Findings
from plaudit.report.render.payload.columns import Columns
from plaudit.report.render.payload.facts import describe
from plaudit.report.render.payload.packing import pack_json, pack_numbers
from plaudit.report.render.payload.words import pack_words

# However many reviews there are, their numbers leave this part of the page to their words.
_LEAST_SHARE_FOR_WORDS = 0.25


def build_payload(findings: Findings, most_bytes: int) -> dict[str, dict[str, str]]:
    columns = Columns(findings)
    numbers = {name: pack_numbers(column) for name, column in columns.numbers.items()}
    facts = pack_json(describe(findings) | columns.names())
    room = max(most_bytes - len(facts) - sum(map(len, numbers.values())), int(most_bytes * _LEAST_SHARE_FOR_WORDS))
    words = pack_words(findings.reviews, columns.by_need(), columns.lengths, room)
    return {
        "json": {"facts": facts, "vocabulary": words.vocabulary},
        "numbers": numbers | {"words": words.numbers, "wordCount": words.counts},
    }

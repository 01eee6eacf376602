"""The findings as one screen of Markdown, to paste into chat or a ticket."""

import re
from pathlib import Path

from plaudit.report.analysis.findings import Findings
from plaudit.report.analysis.values import Issue, Quote, Report
from plaudit.report.analysis.wording import months, one_decimal, percent, quoted, some
from plaudit.support.wording import counted

_ISSUES = 5
_SAFETY_QUOTES = 3
_MARKUP = re.compile(r"[\\`*_\[\]|~$#]")
# Chat programs make links of addresses and call people by "@name", whatever the Markdown says.
_BEFORE_A_LINK = re.compile(r"(?<=@)(?=\w)|(?<=:)(?=//)|(?<=www)(?=\.)", re.IGNORECASE)
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def write_digest(findings: Findings, path: Path) -> None:
    path.write_text(render_digest(findings), encoding="utf-8", errors="replace", newline="\n")


def render_digest(findings: Findings) -> str:
    report, summary = findings.report, findings.report.summary
    facts = [counted(report.analyzed, "review"), *([months(report.dates)] if report.dates else [])]
    if report.mean_stars is not None:
        facts.append(f"{one_decimal(report.mean_stars)} {'predicted ' * (report.stars == 'predicted')}stars on average")
    issues = [issue for issue in report.issues if issue.kind != "request" and issue.reviews][:_ISSUES]
    ranked = [f"{place}. {_issue(issue, report)}" for place, issue in enumerate(issues, 1)]
    unsafe = [f"{_said(quote)} (row {quote.sheet_row})" for quote in report.safety_reports[:_SAFETY_QUOTES]]
    sections = {
        "Safety": _bullets([*summary.safety, *unsafe]),
        "Fix first": ranked or _bullets(summary.fix),
        "Changes": _bullets([*summary.changes, *summary.comparison, *summary.trend]),
        "Requests and praise": _bullets([*summary.requests, *summary.praise]),
    }
    blocks = [
        f"# Reviews in {_text(some(list(findings.file_names.values()), 'other file'))}",
        _text(f"{', '.join(facts)}."),
        *("\n".join([f"## {heading}", *lines]) for heading, lines in sections.items() if lines),
        _text(" ".join(summary.rows)),
    ]
    return "\n\n".join(blocks) + "\n"


def _issue(issue: Issue, report: Report) -> str:
    facts = [f"{counted(issue.reviews, 'review')} ({percent(issue.reviews / report.analyzed)})"]
    if issue.star_gap and issue.star_gap_interval and issue.star_gap_interval[0] > 0:
        facts.append(f"{one_decimal(issue.star_gap)} stars fewer")
    facts += [alert.direction for alert in report.issue_alerts if alert.issue == issue.name and not alert.product]
    others = [said for quote in issue.quotes if (said := _said(quote)).casefold() != quoted(issue.name).casefold()]
    return f"**{_text(issue.name)}**: {', '.join(facts)}. {_text(''.join(others[:1]))}".rstrip()


def _said(quote: Quote) -> str:
    return quoted(" ".join(quote.text[mark.start : mark.end] for mark in quote.spans))


def _bullets(sentences: list[str]) -> list[str]:
    return [f"- {_text(sentence)}" for sentence in sentences]


def _text(text: str) -> str:
    """Users' words, on one line, so that they draw nothing, link nowhere and call nobody."""
    text = _MARKUP.sub(r"\\\g<0>", _CONTROLS.sub("", " ".join(text.split())))
    return _BEFORE_A_LINK.sub("\u200b", text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"))

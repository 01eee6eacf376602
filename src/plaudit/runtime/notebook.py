"""A result as a notebook shows it. Styles are inline and translucent, so they survive sanitising and suit any theme."""

from html import escape
from itertools import pairwise

from plaudit.results import Aspect, Rating, Result, Statement

SHOWN_CHARACTERS = 5000
_COLOURS = {"positive": "26,150,90", "negative": "220,60,50", "neutral": "128,128,128"}
_SIGNS = {"positive": "+", "negative": "−", "neutral": "~"}
_FAINT = "opacity:.65"


def result_html(result: Result) -> str:
    """The rating and title, the text with its deciding words shaded and terms underlined, aspects and statements."""
    skipped = ", ".join(f"{task} ({reason})" for task, reason in result.skipped.items())
    heading = [
        _span(result.status.replace("_", " "), "font-style:italic") if result.status != "ok" else "",
        _rating(result.rating) if result.rating else "",
        _span(result.title, "font-weight:600") if result.title else "",
    ]
    blocks = [
        " ".join(filter(None, heading)),
        _marked_text(result),
        " ".join(map(_aspect, result.aspects or ())),
        *map(_statement, result.statements or ()),
        _span(f"Skipped: {skipped}", _FAINT) if skipped else "",
    ]
    body = "".join(
        f'<div dir="auto" style="margin:.35em 0;white-space:pre-wrap">{block}</div>' for block in blocks if block
    )
    # The classes keep MathJax from setting the words between two prices as a formula.
    return (
        '<div class="tex2jax_ignore mathjax_ignore" style="max-width:48em;line-height:1.7;text-align:start;'
        f'overflow-wrap:anywhere;padding:.1em .9em;border-left:3px solid rgba(128,128,128,.4)">{body}</div>'
    )


def _span(text: str, style: str, tip: str = "") -> str:
    # Half an emoji cannot be sent to the notebook as UTF-8.
    shown = escape(text.encode(errors="replace").decode())
    title = f' title="{escape(tip)}"' if tip else ""
    return f'<span style="{style}"{title}>{shown}</span>' if style else shown


def _rating(rating: Rating) -> str:
    shown = str(rating.label)
    if isinstance(rating.label, int) and "5" in rating.probabilities and set(rating.probabilities) <= set("12345"):
        shown = "★" * rating.label + "☆" * (5 - rating.label)
    chances = ", ".join(f"{label}: {chance:.0%}" for label, chance in rating.probabilities.items())
    expected = "" if rating.expected is None else " " + _span(f"{rating.expected:.1f}", _FAINT, "Expected rating")
    return _span(shown, "color:#c98500;font-weight:600", chances) + expected


def _marked_text(result: Result) -> str:
    whole = result.text or ""
    text, words = whole[:SHOWN_CHARACTERS], result.highlights or []
    terms = [(aspect.term, aspect.sentiment) for aspect in result.aspects or () if aspect.term]
    edges = {edge for word in words for edge in (word.start, word.end)}
    edges |= {edge for term, _ in terms for edge in (term.start, term.end)}
    strongest = max((abs(word.weight) for word in words), default=0) or 1
    # Names need not run from bad to good, so their words get neither praise's colour nor a complaint's.
    has_names = result.rating is not None and isinstance(result.rating.label, str)
    pieces = []
    for start, end in pairwise(sorted({0, len(text), *(edge for edge in edges if edge < len(text))})):
        styles, tips = [], []
        if word := next((word for word in words if word.start <= start < word.end), None):
            colour = _COLOURS["neutral" if has_names else "positive" if word.weight > 0 else "negative"]
            styles.append(f"background-color:rgba({colour},{0.12 + 0.33 * abs(word.weight) / strongest:.2f})")
            tips.append(f"{word.weight:+.2f}")
        if sentiment := next((sentiment for term, sentiment in terms if term.start <= start < term.end), None):
            styles.append(f"border-bottom:2px solid rgb({_COLOURS[sentiment]})")
            tips.append(sentiment)
        pieces.append(_span(text[start:end], ";".join(styles), ", ".join(tips)))
    if len(whole) > len(text):
        pieces.append(_span(f" … {len(whole) - len(text):,} more characters", _FAINT))
    return "".join(pieces)


def _aspect(aspect: Aspect) -> str:
    named = ": ".join(span.text for span in (aspect.term, aspect.phrase) if span) or "overall"
    shape = "display:inline-block;margin:.15em 0;padding:0 .6em;border-radius:1em"
    style = f"{shape};background-color:rgba({_COLOURS[aspect.sentiment]},.18)"
    return _span(f"{_SIGNS[aspect.sentiment]} {named}", style, aspect.sentiment)


def _statement(statement: Statement) -> str:
    colour = _COLOURS["neutral" if statement.kind == "request" else "negative"]
    return _span(f"{statement.kind.capitalize()}: ", f"font-weight:600;color:rgb({colour})") + _span(statement.text, "")

"""The findings as an Excel workbook."""

from collections.abc import Iterable, Iterator
from datetime import date
from pathlib import Path
from typing import Any

import xlsxwriter

from plaudit.report.analysis.findings import Findings
from plaudit.report.analysis.sentences import ASSOCIATION

ALL_PRODUCTS = "All products"
SHEET_ROWS = 1_048_575

_FORMATS = {"%": "0.0%", "#": "#,##0", ".": "0.00", "day": "yyyy-mm-dd", "": "General"}
_HEADINGS = {"fix": "Fix first", "trend": "Getting worse", "praise": "Praise", "rows": "Rows"}

# A column is its heading, its width and its kind of number.
Column = tuple[str, int, str]
Cells = Iterable[list[Any]]

_PRODUCT, _TOPIC, _FILE, _ROW = ("Product", 40, ""), ("Topic", 24, ""), ("File", 24, ""), ("Row", 9, "")
_STANDING = [
    ("Rank", 7, "#"),
    _TOPIC,
    ("Complaints", 13, "#"),
    *((heading, 12, "%") for heading in ("Share", "Share low", "Share high")),
    *((heading, 12, ".") for heading in ("Star gap", "Gap low", "Gap high")),
    ("Praise", 10, "#"),
]
_TALLY = [("From", 12, "day"), ("To", 12, "day"), ("Complaints", 13, "#"), ("Reviews", 11, "#"), ("Share", 9, "%")]
_QUOTE = [_FILE, _ROW, ("Stars", 8, ""), ("Date", 12, "day"), _PRODUCT, ("Quote", 110, "")]


def write_workbook(findings: Findings, path: Path) -> None:
    settings = {"constant_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with xlsxwriter.Workbook(path, settings) as book:
        heading = book.add_format({"bold": True, "bottom": 1})
        formats = {kind: book.add_format({"num_format": pattern}) for kind, pattern in _FORMATS.items()}
        for name, columns, rows in _sheets(findings):
            sheet, number = None, 0
            for index, cells in enumerate(_or_none(rows)):
                part, number = divmod(index, SHEET_ROWS)
                if sheet is None or number == 0:
                    sheet = book.add_worksheet(f"{name} {part + 1}" if part else name)
                    sheet.freeze_panes(1, 0)
                    for place, (title, width, _) in enumerate(columns):
                        sheet.set_column(place, place, width)
                        sheet.write_string(0, place, title, heading)
                for place, (cell, (_, _, kind)) in enumerate(zip(cells, columns, strict=False)):
                    if cell is not None and kind == "day":
                        sheet.write_datetime(number + 1, place, date.fromisoformat(cell), formats[kind])
                    elif isinstance(cell, str):
                        # write() would still take "{=...}" for an array formula.
                        sheet.write_string(number + 1, place, _not_rich_text(cell))
                    elif cell is not None:
                        sheet.write(number + 1, place, cell, formats[kind])
                sheet.autofilter(0, 0, number + 1, len(columns) - 1)


def _not_rich_text(cell: str) -> str:
    """XlsxWriter copies a string in <r> tags into the file unescaped."""
    return cell + " " if cell.startswith("<r>") and cell.endswith("</r>") else cell


def _or_none(rows: Cells) -> Cells:
    is_empty = True
    for cells in rows:
        is_empty = False
        yield cells
    if is_empty:
        yield ["None"]


def _sheets(findings: Findings) -> Iterator[tuple[str, list[Column], Cells]]:
    found = findings.document
    topics, products = found["topics"], found["products"]
    summary = [[_HEADINGS[part], text] for part, texts in found["summary"].items() for text in texts]
    notes = [["Note", note] for note in [ASSOCIATION, "Intervals are 95%. Rows count from 0, below the header."]]
    yield "Summary", [("Subject", 16, ""), ("Finding", 160, "")], summary + notes
    yield (
        "Topics",
        [*_STANDING, ("Typical complaints", 60, ""), ("Terms", 60, "")],
        (
            [*_standing(rank, topic), ", ".join(topic["complaint_phrases"]), ", ".join(topic["terms"])]
            for rank, topic in enumerate(topics, 1)
        ),
    )
    sides = [(f"{side}: {title.lower()}", 19, kind) for side in ("Before", "After") for title, _, kind in _TALLY]
    yield (
        "Alerts",
        [_TOPIC, _PRODUCT, ("Direction", 11, ""), *sides, ("Corrected p", 13, "")],
        (
            [
                *(alert["topic"], alert["product"] or ALL_PRODUCTS, alert["direction"]),
                *_tally(alert["before"], alert["before"]["complaints"]),
                *_tally(alert["after"], alert["after"]["complaints"]),
                alert["p_value"],
            ]
            for alert in found["alerts"]
        ),
    )
    yield (
        "Trends",
        [_PRODUCT, _TOPIC, *_TALLY, ("Part period", 13, "")],
        (
            [view.get("name", ALL_PRODUCTS), topic["name"], *_tally(period, count), period["part"]]
            for view in [found, *products]
            for topic in view["topics"]
            for period, count in zip(view["trend"]["periods"], topic.get("series", ()), strict=False)
        ),
    )
    yield (
        "Products",
        [_PRODUCT, ("Reviews", 11, "#"), ("Mean stars", 13, "."), ("With a complaint", 18, "#")],
        ([view["name"], view["analyzed"], view["mean_stars"], view["complaining"]] for view in products),
    )
    yield (
        "Topics by product",
        [_PRODUCT, *_STANDING],
        ([view["name"], *_standing(rank, topic)] for view in products for rank, topic in enumerate(view["topics"], 1)),
    )
    yield (
        "Star words",
        [("Stars", 8, ""), ("Reviews", 11, "#"), ("Words", 120, "")],
        ([star["stars"], star["reviews"], ", ".join(w["word"] for w in star["words"])] for star in found["star_words"]),
    )
    disagreeing = found["disagreements"]["quotes"] if found["disagreements"] else []
    yield (
        "Disagreements",
        [("Predicted stars", 16, ""), *_QUOTE],
        ([quote["predicted_stars"], *_quote(quote)] for quote in disagreeing),
    )
    rank = {topic["name"]: place for place, topic in enumerate(topics)}
    quotes = sorted(found["quotes"], key=lambda quote: (quote["side"], rank[quote["topic"]]))
    yield "Quotes", [_TOPIC, ("Side", 11, ""), *_QUOTE], ([q["topic"], q["side"], *_quote(q)] for q in quotes)
    yield (
        "Complaint rows",
        [_TOPIC, _FILE, _ROW],
        ([name, origin["file"], origin["row"]] for name in rank for origin in findings.complaint_rows(name)),
    )


def _standing(rank: int, topic: dict[str, Any]) -> list[Any]:
    share = [topic["share"], *topic["share_interval"]]
    gap = [topic["star_gap"], *(topic["star_gap_interval"] or (None, None))]
    return [rank, topic["name"], topic["complaints"], *share, *gap, topic["praise"]]


def _tally(period: dict[str, Any], complaints: int) -> list[Any]:
    share = complaints / period["reviews"] if period["reviews"] else None
    return [period["from"], period["to"], complaints, period["reviews"], share]


def _quote(quote: dict[str, Any]) -> list[Any]:
    return [quote["file"], quote["row"], quote["stars"], quote["date"], "; ".join(quote["products"][:5]), quote["text"]]

"""Reviews with their opinions marked, in every format that aspect corpora come in."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from plaudit.corpora.examples import AspectReview, Corpus
from plaudit.corpora.opinions import Mention, Opinion, checked_review
from plaudit.errors import DataError
from plaudit.support.wording import listed
from plaudit.tables.cells import Record, as_text, cell_at, is_blank
from plaudit.tables.formats.decoding import TextFile, open_bytes
from plaudit.tables.formats.file_kinds import open_sources
from plaudit.tables.paths import Paths, locate, path_names
from plaudit.tables.reader import Export, Tables
from plaudit.tables.rows import DEFAULT_OPTIONS, ReadOptions
from plaudit.tables.saved import RESULT_COLUMN
from plaudit.tables.schema.header_names import squeezed

_COLUMNS = {
    "term": ("term", "aspectterm", "aspect", "target"),
    "start": ("start", "from", "termstart", "begin"),
    "end": ("end", "to", "termend"),
    "phrase": ("phrase", "opinionphrase", "opinionterm", "opinion"),
    "phrase_start": ("phrasestart",),
    "phrase_end": ("phraseend",),
    "sentiment": ("sentiment", "polarity", "label"),
}
_ARTS_KEYS = {"sentence", "term", "polarity", "id", "from", "to"}
_PLACEHOLDER = "$T$"


def read_aspects(
    paths: Paths, options: ReadOptions = DEFAULT_OPTIONS, *, on_open: Callable[[Tables], None] | None = None
) -> Corpus[AspectReview]:
    """Read saved results or the like, tables with an opinion a row, SemEval XML, three-line files, or ARTS."""
    corpus: Corpus[AspectReview] = Corpus()
    for name in path_names(paths):
        reviews = list(_read_file(name, options, corpus.dropped, on_open))
        if not any(aspect.phrase for review in reviews for aspect in review.aspects):
            reviews = [replace(review, marks_phrases=False) for review in reviews]
        corpus.examples += reviews
    return corpus


def _read_file(
    name: str, options: ReadOptions, dropped: Counter[str], on_open: Callable[[Tables], None] | None
) -> Iterator[AspectReview]:
    with ExitStack() as cleanup:
        lines = _first_lines(path := locate(name, cleanup), name)
        if lines and lines[0].startswith(("<?xml", "<sentences", "<Reviews", "<!--")):
            yield from _read_semeval(path, name, dropped)
        elif len(lines) == 3 and _PLACEHOLDER in lines[0] and len(lines[2]) <= len("negative"):
            yield from _read_three_lines(TextFile(path, name, options.encoding), dropped)
        else:
            for source in open_sources(path, name, options, cleanup):
                export = Export(path, source, options, roles=("text",))
                if on_open:
                    on_open(Tables([export]))
                has_lists = export.saved or "aspects" in export.tables[export.name].kinds
                yield from _read_lists(export, dropped) if has_lists else _read_opinion_rows(export, options, dropped)


def _first_lines(path: Path, name: str) -> list[str]:
    """Enough to tell the format by its ASCII marks, whatever the encoding."""
    if path.is_dir():
        return []
    with open_bytes(path, name) as raw:
        head = raw.read(1 << 16).replace(b"\0", b"").decode("ascii", "ignore")
    return list(islice(filter(None, map(str.strip, head.splitlines())), 3))


def _read_semeval(path: Path, name: str, dropped: Counter[str]) -> Iterator[AspectReview]:
    try:
        with open_bytes(path, name) as raw:
            sentences = ElementTree.parse(raw).findall(".//sentence")
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise DataError(f"{name} is not well-formed XML ({error}). Mend it or fetch it again.") from error
    if not sentences:
        raise DataError(f"{name} has no <sentence> elements. XML must be laid out as in SemEval 2014 or 2016.")
    for sentence in sentences:
        text = sentence.findtext("text") or ""
        if is_blank(text) or sentence.get("OutOfScope") == "TRUE":
            dropped["no text" if is_blank(text) else "marked out of scope"] += 1
            continue
        terms = [_xml_opinion(tag, "term") for tag in sentence.iter("aspectTerm")]
        # In 2016 a target is listed once for each of its categories.
        targets = dict.fromkeys(_xml_opinion(tag, "target") for tag in sentence.iter("Opinion"))
        yield checked_review(text, [*terms, *targets], dropped)


def _xml_opinion(tag: ElementTree.Element, words: str) -> Opinion:
    if tag.get(words) == "NULL":
        return Opinion(tag.get("polarity"), Mention())
    return Opinion(tag.get("polarity"), Mention(tag.get(words), tag.get("from"), tag.get("to")))


def _read_three_lines(file: TextFile, dropped: Counter[str]) -> Iterator[AspectReview]:
    lines = [(number, line.strip()) for number, line in enumerate(file.lines(), start=1) if not line.isspace()]
    by_text: dict[str, list[Opinion]] = {}
    for at in range(0, len(lines), 3):
        entry = [line for _, line in lines[at : at + 3]]
        if len(entry) < 3 or _PLACEHOLDER not in entry[0] or _PLACEHOLDER in entry[2]:
            raise DataError(
                f"{file.name}, line {lines[at][0]}: expected a sentence with {_PLACEHOLDER}, then its term, then its "
                "sentiment, a line each. Add the missing line or remove the entry."
            )
        sentence, term, sentiment = entry
        start = sentence.index(_PLACEHOLDER)
        opinion = Opinion(sentiment, Mention(term, start, start + len(term)))
        by_text.setdefault(sentence.replace(_PLACEHOLDER, term), []).append(opinion)
    return _merged(by_text, dropped, file.name)


def _merged(by_text: dict[str, list[Opinion]], dropped: Counter[str], name: str) -> Iterator[AspectReview]:
    if any(str(opinion.sentiment) in ("2", "2.0") for opinions in by_text.values() for opinion in opinions):
        raise DataError(
            f"{name} has the sentiment 2, so what 0 and 1 mean is unclear. "
            "Write sentiments as negative, neutral and positive, or as -1, 0 and 1."
        )
    for text, opinions in by_text.items():
        review = checked_review(text, opinions, dropped)
        distinct = {(aspect.term, aspect.phrase, aspect.sentiment): aspect for aspect in review.aspects}
        if repeats := len(review.aspects) - len(distinct):
            dropped["repeated opinion"] += repeats
        yield replace(review, aspects=tuple(distinct.values()))


def records_with_text(export: Export, dropped: Counter[str]) -> Iterator[tuple[str, Record]]:
    column = "text" if export.saved else export.tables[export.name].guess.columns["text"]
    for row in export.source.rows():
        if row.malformed:
            dropped["malformed row"] += 1
            continue
        cells = row.input.get(RESULT_COLUMN, row.input) if export.saved else row.input
        if is_blank(text := as_text(cell_at(cells, column))):
            dropped["no text"] += 1
        else:
            yield text, cells


def _read_lists(export: Export, dropped: Counter[str]) -> Iterator[AspectReview]:
    for text, record in records_with_text(export, dropped):
        aspects = record.get("aspects")
        if aspects is None:
            dropped["aspects not marked"] += 1
        elif not isinstance(aspects, list) or not all(isinstance(aspect, dict) for aspect in aspects):
            dropped["aspects is not a list of objects"] += 1
        else:
            opinions = [
                Opinion(
                    aspect.get("sentiment"),
                    Mention.of(aspect.get("term")),
                    Mention.of(aspect.get("phrase")),
                    aspect.get("probabilities"),
                )
                for aspect in aspects
            ]
            yield checked_review(text, opinions, dropped)


def _read_opinion_rows(export: Export, options: ReadOptions, dropped: Counter[str]) -> Iterator[AspectReview]:
    table = export.tables[export.name]
    present = {squeezed(name): name for name in table.kinds if name != table.guess.columns["text"]}
    spellings = _COLUMNS | ({"sentiment": (squeezed(options.rating_column),)} if options.rating_column else {})
    columns = {role: present[name] for role, names in spellings.items() for name in reversed(names) if name in present}
    if "sentiment" not in columns or not ("term" in columns or {"start", "end"} <= columns.keys()):
        raise DataError(
            f"{export.name} marks no opinions: its columns are {listed(list(table.kinds))}. It needs `aspects` as "
            "`plaudit analyze` writes it, or `sentiment` with either `term` or `start` and `end`."
        )
    is_arts = table.kinds.keys() >= _ARTS_KEYS and not export.source.kinds and ".jsonl" not in export.name
    by_text: dict[str, list[Opinion]] = {}
    for text, record in records_with_text(export, dropped):
        cells: dict[str, Any] = {role: record.get(columns.get(role, "")) for role in _COLUMNS}
        term = Mention(cells["term"], cells["start"], cells["end"])
        opinion = Opinion(
            cells["sentiment"], term, Mention(cells["phrase"], cells["phrase_start"], cells["phrase_end"])
        )
        if is_arts:
            review = checked_review(text, [opinion], dropped, group=str(record.get("id")))
            yield from [review] if review.aspects else []
        else:
            by_text.setdefault(text, []).extend([] if all(map(is_blank, cells.values())) else [opinion])
    yield from _merged(by_text, dropped, export.name)

"""Reviews with their ratings, for training and evaluation."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from plaudit.corpora.examples import Corpus, RatedReview
from plaudit.errors import DataError
from plaudit.results import Label
from plaudit.support.wording import listed
from plaudit.tables.cells import is_blank
from plaudit.tables.paths import Paths
from plaudit.tables.reader import Export, Tables, open_tables
from plaudit.tables.rows import DEFAULT_OPTIONS, ReadOptions, Row
from plaudit.tables.schema.stars import parse_rating

# Among numbers, names this rare are typing errors and not labels.
_STRAY_NAME_SHARE = 0.1


def read_rated(
    paths: Paths,
    options: ReadOptions = DEFAULT_OPTIONS,
    labels: Sequence[Label] | None = None,
    *,
    on_open: Callable[[Tables], None] | None = None,
) -> Corpus[RatedReview]:
    """Read tables, or saved results, whose `rating.label` is then the label unless a rating column is named.

    Labels come out as all numbers or all names. With `labels`, each is spelled as it is there, and any other
    is an error.
    """
    corpus: Corpus[RatedReview] = Corpus()
    allowed = {_key(label): label for label in labels or ()}
    with open_tables(paths, options, roles=("text", "title", "rating")) as tables:
        if on_open:
            on_open(tables)
        for export in tables.exports:
            _require_ratings(export)
            for row in export:
                label = _label_of(row, options)
                if row.malformed:
                    corpus.dropped["malformed row"] += 1
                elif row.text is None or is_blank(row.text):
                    corpus.dropped["no text"] += 1
                elif label is None:
                    corpus.dropped["no rating"] += 1
                elif allowed and _key(label) not in allowed:
                    raise DataError(
                        f"{row.file}, row {row.row}: rating {label!r} is not one of "
                        f"{', '.join(map(str, allowed.values()))}. Correct the row, or train with other --labels."
                    )
                else:
                    title = row.title or (row.result.title if row.result else None)
                    corpus.examples.append(RatedReview(row.text, allowed[_key(label)] if allowed else label, title))
    return corpus if allowed else _with_one_kind_of_label(corpus)


def _key(label: Label) -> Label | None:
    parsed = parse_rating(label)
    return parsed.casefold() if isinstance(parsed, str) else parsed


def _label_of(row: Row, options: ReadOptions) -> Label | None:
    if row.result and row.result.rating and not options.rating_column:
        return parse_rating(row.result.rating.label)
    return row.rating


def _require_ratings(export: Export) -> None:
    if not export.saved and "rating" not in (table := export.tables[export.name]).guess.columns:
        raise DataError(
            f"{export.name} has no column of ratings among {listed(list(table.kinds))}. Name it with --rating-column."
        )


def _with_one_kind_of_label(corpus: Corpus[RatedReview]) -> Corpus[RatedReview]:
    names = sum(isinstance(review.label, str) for review in corpus.examples)
    if names > max(1, _STRAY_NAME_SHARE * len(corpus.examples)) or names == len(corpus.examples):
        spellings: dict[str, str] = {}  # "High" and "high" are one label
        corpus.examples = [
            replace(review, label=spellings.setdefault(str(review.label).casefold(), str(review.label)))
            for review in corpus.examples
        ]
    elif names:
        corpus.dropped["rating is not a number"] += names
        corpus.examples = [review for review in corpus.examples if not isinstance(review.label, str)]
    return corpus

"""`plaudit describe`."""

import json
from typing import Annotated

import typer

from plaudit.cli import options as opt
from plaudit.cli.console import inert, note
from plaudit.errors import DataError

_STRATEGY_HELP = "distinctive, or one of the paper's: tf, tf-ilf, tf-ile, tfidf, tfidf-ilf, tfidf-ile."


@opt.with_read_options
def command(
    files: Annotated[list[str], typer.Argument(metavar="FILE", help="Reviews with ratings or other labels.")],
    strategy: Annotated[str, typer.Option(metavar="NAME", help=_STRATEGY_HELP)] = "distinctive",
    k: Annotated[int, typer.Option("-k", min=1, metavar="N", help="Words for each label.")] = 20,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object, from label to words.")] = False,
    *,
    options: opt.ReadOptions,
) -> None:
    """List the words that mark each label."""
    from plaudit.corpora.rated_reviews import read_rated
    from plaudit.text.describe import describe_labels

    corpus = read_rated(files, options, on_open=opt.print_guess)
    for reason, count in corpus.dropped.most_common():
        note(f"Dropped: {count:,} ({reason}).")
    if not corpus.examples:
        raise DataError("No row has both a text and a rating. Check --text-column and --rating-column.")
    texts, labels = (review.text for review in corpus.examples), (review.label for review in corpus.examples)
    descriptions = describe_labels(texts, labels, strategy.lower(), k)
    if bare := [str(label) for label, words in descriptions.items() if not words]:
        note(f"No word sets {', '.join(bare)} apart from other labels. --strategy tf lists the commonest words.")
    if as_json:
        print(json.dumps({str(label): words for label, words in descriptions.items()}, indent=2))
    else:
        for label, words in descriptions.items():
            print(inert(f"{label}: {' '.join(words)}"))

"""How often the English models guess at a short review in another language, and how often they read an English one.

    python -m benchmarks.languages DATA

None of these reviews had a part in choosing the rule. The sources have a few reviews in the wrong language.
"""

import argparse
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean
from xml.etree import ElementTree

import pyarrow.parquet as pq

import plaudit
from plaudit.runtime.folder import BUNDLED, open_folder
from plaudit.tables.reader import open_tables
from plaudit.tables.rows import ReadOptions
from plaudit.text.tokens import tokenize

SHORT = range(3, 11)  # words


def column(path: Path, name: str) -> list[str | None]:
    with open_tables(path, ReadOptions(text_column=name), text_only=True) as tables:
        return [row.text for row in tables]


def sources(data: Path) -> dict[tuple[str, str], Iterable[str | None]]:
    spanish = ElementTree.parse(data / "aspects" / "semeval16" / "restaurants_train_spanish.xml")
    return {
        ("en", "products"): pq.read_table(data / "reviews" / "test.parquet")["text"].to_pylist(),
        ("en", "services"): pq.read_table(data / "services" / "services-test.parquet")["text"].to_pylist(),
        ("fr", "an app"): column(data / "exports" / "apetiz.csv", "content"),
        ("es", "restaurants, sentences"): [text.text for text in spanish.iter("text")],
        ("de", "restaurants, titles"): pq.read_table(data / "reviews" / "german.parquet")["title"].to_pylist(),
        ("da", "shops"): column(data / "exports" / "trustpilot-danish-utf16.csv", "review"),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data, analyzer, folder = parser.parse_args().data, plaudit.load(threads=1), open_folder(BUNDLED / "rating")
    print("| Language | Source | Reviews | Read by known words alone | Read | Named rightly | Not named |")
    for (code, source), texts in sources(data).items():
        words = {text: tokenize(text).words for text in texts if text and len(text) < 200}
        short = [text for text in words if sum(word[0].isalpha() for word in words[text]) in SHORT]
        results = analyzer.analyze(short, ["rating"])
        shares = (
            [folder.indexer.can_read(words[text], folder.manifest.readable_share) for text in short],
            [result.status == "ok" for result in results],
            [result.language == code for result in results],
            [result.language is None for result in results],
        )
        print(f"| {code} | {source} | {len(short):,} | {' | '.join(f'{fmean(share):.1%}' for share in shares)} |")


if __name__ == "__main__":
    main()

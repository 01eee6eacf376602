"""The size of a report's page, and how long Chromium takes to answer a filter.

    python -m benchmarks.page phones.csv.gz uber.csv

It takes exports, saved output of `plaudit analyze`, or one page that is already made. A filter's time is the CPU time
of the page's main thread, from the change of address until the next frame is laid out and painted.
"""

import argparse
import random
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from pathlib import Path
from statistics import median
from urllib.parse import urlencode

from playwright.sync_api import Page, sync_playwright

from plaudit.report import make_report

MOST_MEGABYTES, MOST_MILLISECONDS = 15, 200
TRIES = 8
VIEWS = ("issues", "trends", "compare", "topics", "reviews")
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-gpu"]
GO = """(hash) => new Promise((done) => {
    addEventListener("hashchange", () => requestAnimationFrame(() => setTimeout(done)), { once: true });
    location.hash = hash;
})"""
CHOICES = """() => ({
    reviews: columns.day.length, wordless: wordless(), dates: facts.dates, issues: facts.issues.map(({ id }) => id),
    products: valuesAmong(facets().product, everyReview()).slice(0, 20).map(({ name }) => name),
    words: vocabulary.slice(0, 2000).map((word) => word.trim()).filter((word) => word.length > 2),
})"""


@contextmanager
def new_page() -> Iterator[Page]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        page = browser.new_page(offline=True, viewport={"width": 1280, "height": 800})
        page.set_default_timeout(120_000)
        yield page


def filters(choices: dict, chance: random.Random) -> Iterator[tuple[str, dict]]:
    """Each kind of filter on each view. Wide filters are the slow ones, so stars and dates keep most reviews."""
    dates = choices["dates"]
    for view in VIEWS:
        for _ in range(TRIES):
            yield "Stars", {"view": view, "stars": chance.sample("12345", chance.randint(2, 4))}
            yield "Search", {"view": view, "q": " ".join(chance.sample(choices["words"], chance.randint(1, 2)))}
            if dates:
                day = chance.randint(dates["first"], (dates["first"] + dates["last"]) // 2)
                yield "Dates", {"view": view, "since": date(1970, 1, 1) + timedelta(day)}
            if choices["products"]:
                yield "Product", {"view": view, "product": chance.choice(choices["products"])}
    for issue in choices["issues"][:TRIES]:
        yield "Opening an issue", {"view": "issues", "open": f"issue:{issue}"}


def measure(path: Path) -> dict[str, list[float]]:
    with new_page() as page:
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable")

        def clock() -> float:
            metrics = session.send("Performance.getMetrics")["metrics"]
            return 1000 * next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime")

        started = clock()
        page.goto(path.resolve().as_uri())
        page.wait_for_selector("body.ready")
        while not page.evaluate("foldedTexts().at(-1) != null"):
            page.wait_for_timeout(500)
        print(f"Opening, and preparing the search: {clock() - started:,.0f} ms")
        choices = page.evaluate(CHOICES)
        print(f"{choices['reviews']:,} reviews, {choices['wordless']:,} with their words left out")
        times: dict[str, list[float]] = {}
        last = None
        for kind, parts in filters(choices, random.Random(0)):
            if (address := urlencode(parts, doseq=True)) != last:
                started, last = clock(), address
                page.evaluate(GO, address)
                times.setdefault(kind, []).append(clock() - started)
        return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="+", type=Path)
    data = parser.parse_args().data
    with tempfile.TemporaryDirectory() as folder:
        path = data[0] if data[0].suffix == ".html" else Path(folder, "report.html")
        if path != data[0]:
            make_report(data, html=path)
        size, times = path.stat().st_size / 1e6, measure(path)
    print(f"Page: {size:.1f} MB")
    for kind, taken in times.items():
        print(f"{kind}, {len(taken)} times: median {median(taken):.0f} ms, slowest {max(taken):.0f} ms")
    sys.exit(size > MOST_MEGABYTES or max(map(max, times.values())) > MOST_MILLISECONDS)


if __name__ == "__main__":
    main()

"""The report's page in headless Chromium."""

import random
import shutil
from datetime import date, timedelta
from pathlib import Path
from urllib.parse import urlencode

import pytest

from plaudit.report import make_report

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
HOSTILE = [
    "</script><script>document.title='run'</script>",
    "<svg onload=document.title='run'>",
    "<!--<script>",
    "{{ 7 * 7 }} ${7 * 7} \" ' \\ '''",
    "__proto__",
    "a&q=b#c%20+d",
    "[x](javascript:run) @everyone *a* `b` \x7f",
]


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        pytest.skip("Chromium is not on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=[*OFFLINE, "--disable-gpu", "--no-first-run"])


@pytest.fixture
def open_file(browser):
    """Open a page. Afterwards, nothing may have gone wrong or been fetched."""
    faults, pages = [], []

    def open_page(name="report.html", **settings):
        page = browser.new_page(offline=True, permissions=["clipboard-read", "clipboard-write"], **settings)
        page.set_default_timeout(15_000)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda request: request.is_navigation_request() or faults.append(request.url))
        page.goto(Path(name).resolve().as_uri())
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []


@pytest.fixture
def visit(open_file, export):
    """Open the report on some rows. The page keeps its `findings`."""

    def open_report(rows, *, width=1280, height=720, **options):
        findings = make_report(export(rows), html="report.html", **options)
        page = open_file(viewport={"width": width, "height": height})
        page.wait_for_selector("body.ready")
        page.findings = findings.to_dict()
        return page

    return open_report


@pytest.fixture
def go():
    """Change the page's address, and wait until it is drawn."""
    script = """(hash) => new Promise((done) => {
        if (location.hash === `#${hash}`) return done();
        addEventListener("hashchange", () => done(), { once: true });
        location.hash = hash;
    })"""
    return lambda page, **parts: page.evaluate(script, urlencode({"view": "issues"} | parts, doseq=True))


@pytest.fixture
def hostile():
    return HOSTILE


@pytest.fixture
def screen_issue(tmp_path):
    """A topics file that names the shop's rising issue."""
    (tmp_path / "screen.toml").write_text('format = 2\n[[issue]]\nname = "screen is dim"\n')
    return "screen.toml"


@pytest.fixture
def shop():
    """A year of three products in three versions and countries. The screen goes dim in version 2.10, from October.

    Some reviews stand under two products, and a few have no date.
    """
    chance, rows = random.Random(7), []
    for number in range(900):
        day = date(2025, 1, 1) + timedelta(days=number * 365 // 900)
        rates = {
            "The battery is awful.": 0.2,
            "The lid is loose.": 0.1 if day.month < 7 else 0.04,
            "The screen is dim.": 0.25 if day.month >= 10 else 0.02,
            "It stopped working.": 0.05,
            "It caught fire.": 0.006,
            "Please add timers.": 0.04,
            f"The part{number} is thing{number} is awful.": 0.01,
            "The design is lovely.": 0.5,
        }
        said = [sentence for sentence, rate in rates.items() if chance.random() < rate]
        row = {
            "review_id": f"review-{number}",
            "product": chance.choices(["Kettle", "Lamp", "Radio"], [5, 3, 2])[0],
            "date": day.isoformat() if number % 97 else "",
            "stars": max(1, 5 - 2 * sum("awful" in s or "dim" in s for s in said) - chance.choice([0, 0, 1, 3])),
            "app_version": "2.10" if day.month >= 10 else "2.9" if day.month >= 5 else "2.8",
            "country": chance.choice(["US", "GB", "DE"]),
            "text": " ".join([f"Order {number}.", *said]),
        }
        rows += [row, row | {"product": "Radio"}] if row["product"] != "Radio" and number % 20 == 0 else [row]
    return rows

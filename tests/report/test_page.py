"""The page in headless Chromium."""

import shutil
from pathlib import Path

import pytest

from plaudit.report import make_report

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
HOSTILE = [
    "</script><script>document.title='run'</script>",
    "<svg onload=document.title='run'>",
    "<!--<script>",
    "{{ 7 * 7 }} ${7 * 7} \" ' \\ \u2028",
    "__proto__",
]

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not on PATH")


@pytest.fixture(scope="module")
def browser():
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=[*OFFLINE, "--disable-gpu", "--no-first-run"])


@pytest.fixture
def visit(browser, export):
    """Open the report on some rows. Afterwards, nothing may have gone wrong or been fetched."""
    faults, pages = [], []

    def open_report(rows, **settings):
        make_report(export(rows), html="report.html")
        address = Path("report.html").resolve().as_uri()
        page = browser.new_page(offline=True, **settings)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda request: request.url != address and faults.append(request.url))
        page.goto(address)
        pages.append(page)
        return page

    yield open_report
    for page in pages:
        page.close()
    assert faults == []


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (375, 740)])
def test_the_first_screen_holds_the_answer_and_nothing_overflows(visit, year, width, height):
    page = visit(year, viewport={"width": width, "height": height})
    summary = page.locator("#summary")
    for words in ("Start with battery", "lid are rising for Quillo Kettle", "None was left out"):
        assert words in summary.inner_text()
    box = summary.bounding_box()
    assert box["y"] + box["height"] <= height
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_the_product_filter_changes_sentences_numbers_and_quotes(visit, year):
    page = visit(year)
    page.select_option("#product", label="Quillo Lamp (480)")
    assert "Nothing is clearly getting worse" in page.inner_text("#summary")
    page.locator("#fix").get_by_role("button", name="24", exact=True).click()
    rows = [int(text.split("row ")[1]) for text in page.locator("dialog .quote small").all_inner_texts()]
    assert len(rows) == 24
    assert {(year[row]["product"], year[row]["text"]) for row in rows} == {("Quillo Lamp", "The lid is loose.")}


def test_a_chart_s_quotes_are_reached_by_keyboard(visit, year):
    page = visit(year)
    for _ in range(60):
        page.keyboard.press("Tab")
        if page.locator(".point:focus").count():
            break
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("Enter")
    assert page.inner_text("#quotes-title") == "Complaints about lid"
    assert page.inner_text("#quotes-note") == "Nov 2025 · 14 reviews."
    page.keyboard.press("Escape")
    assert page.get_attribute(":focus", "aria-label") == "Nov 2025: 18%, 14 of 80 reviews"


def test_highlights_fit_after_emoji_and_markup(visit):
    page = visit(["😍😍 Cafe\u0301 &amp; <b>the screen is dim</b>"])
    assert page.locator("#fix mark").all_inner_texts() == ["screen", "dim"]


def test_hostile_text_stays_text(visit):
    rows = [{"product": text, "stars": 5, "text": f"{text} the screen is dim {text}"} for text in HOSTILE]
    page = visit(rows, viewport={"width": 375, "height": 740})
    for product in range(len(HOSTILE)):
        page.select_option("#product", str(product))
    page.select_option("#product", "")
    page.click("#fix tbody button")
    shown = page.inner_text("dialog")
    assert [text for text in HOSTILE if text.strip() not in shown] == []
    assert page.title() == "What the reviews say: reviews.csv"
    assert page.locator("script").count() == 2


def test_a_section_whose_column_is_missing_says_so(visit):
    page = visit(["The screen is dim.", "Lovely."])
    for section, missing in [("trends", "dates"), ("products", "products"), ("disagreements", "stars")]:
        assert f"no {missing}" in page.inner_text(f"#{section}")
        assert "choose it when you make the report" in page.inner_text(f"#{section}")
    assert "predicted" in page.inner_text("#fix thead")


def test_print_keeps_quotes_and_charts_and_drops_controls(visit, year):
    page = visit(year)
    page.emulate_media(media="print")
    assert page.is_visible("#fix .quote")
    assert page.is_visible(".chart")
    assert not page.is_visible("#product")


def test_the_answer_shows_where_scripts_do_not_run(visit, year):
    page = visit(year, java_script_enabled=False)
    assert "Start with battery" in page.inner_text("#summary")
    assert page.locator("#fix tbody tr").first.inner_text().split() == ["battery", "192", "20%"]

import shutil
from pathlib import Path

import pytest

from plaudit.results import Aspect, Highlight, Rating, Result, Span

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")

EXAMPLE = Path(__file__).parents[2] / "examples" / "reviews.csv"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=60_000)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"), args=[*QUIET, "--disable-gpu"])


@pytest.fixture
def visit(browser, start):
    """Open the page on a phone's screen. It must ask no other host, break no policy and raise no error."""
    page, faults = browser.new_page(viewport={"width": 360, "height": 740}), []

    def visit(**how):
        url = str(start(**how).base_url)
        page.on("request", lambda request: url in request.url or faults.append(request.url))
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.goto(url)
        return page

    yield visit
    is_too_wide = page.evaluate("document.documentElement.scrollWidth > innerWidth")
    page.close()
    assert (faults, is_too_wide) == ([], False)


def analyze(page, text):
    page.get_by_label("A review").fill(text)
    page.get_by_role("button", name="Analyze").click()


def choose(page, name, content):
    page.set_input_files("#files", {"name": name, "mimeType": "text/csv", "buffer": content.encode()})


def asks_before_leaving(page):
    return page.evaluate("!dispatchEvent(new Event('beforeunload', {cancelable: true}))")


def test_a_pasted_review_is_marked_at_the_right_places_and_stays_text(visit, watched):
    text = "😍 <img src=x> lid leaks"
    watched.analyze = lambda *_: [
        Result(
            text,
            rating=Rating(2, 2.0, {"1": 0.1, "2": 0.6, "3": 0.1, "4": 0.1, "5": 0.1}),
            title="<b>Leaks</b>",
            highlights=[Highlight("leaks", 18, 23, -0.5)],
            aspects=[Aspect(Span("lid", 14, 17), Span("leaks", 18, 23), "negative")],
        )
    ]
    page = visit()
    analyze(page, text)
    expect(page.get_by_role("img", name="2 of 5 stars")).to_have_text("★★☆☆☆")
    shown = {"#title": "<b>Leaks</b>", "#marked": text, "#marked .negative": "leaks", "#marked .term": "lid"}
    assert {selector: page.text_content(selector) for selector in shown} == shown
    expect(page.locator("#aspects li")).to_contain_text("Complaint")


def test_the_page_asks_for_the_key_and_then_carries_on(visit):
    page = visit(key="sesame")
    analyze(page, "   ")
    for key, outcome in [("wrong", "That key was not accepted."), ("sesame", "There are no words here to read.")]:
        page.fill("#key", key)
        page.get_by_role("button", name="Unlock").click()
        expect(page.get_by_text(outcome)).to_be_visible()
    expect(page.locator("#key-form")).to_be_hidden()


def test_a_dropped_export_becomes_a_report(visit, watched, stored):
    page = visit()
    dropped = page.evaluate_handle(
        "text => { const data = new DataTransfer(); data.items.add(new File([text], 'mine.csv')); return data }",
        EXAMPLE.read_text("utf-8"),
    )
    page.dispatch_event("#drop", "drop", {"dataTransfer": dropped})
    expect(page.locator("#file-summary")).to_have_text("mine.csv: 300 rows")
    expect(page.get_by_label("Stars", exact=True)).to_have_value("stars")
    watched.gate.clear()
    page.get_by_role("button", name="Make the report").click()
    expect(page.locator("#remaining")).to_contain_text("of 300")
    watched.gate.set()

    report = page.frame_locator("#viewer iframe")
    expect(report.locator("select option")).to_have_count(4)
    assert stored() == []
    report.locator("#quotes").evaluate("dialog => dialog.showModal()")
    report.get_by_role("button", name="Close").click()
    expect(report.locator("#quotes")).to_be_hidden()
    assert asks_before_leaving(page)
    questions = []
    page.on("dialog", lambda dialog: (questions.append(dialog.message), dialog.dismiss()))
    page.dispatch_event("body", "drop", {"dataTransfer": dropped})
    page.locator(".restart:visible").click()
    assert questions == ["This report has not been downloaded. Discard it?"] * 2
    for name, beginning in [("Download the report", b"<!"), ("Download for Excel", b"PK")]:
        with page.expect_download() as download:
            page.get_by_role("link", name=name).click()
        assert Path(download.value.path()).read_bytes().startswith(beginning)
    assert not asks_before_leaving(page)


def test_an_unclear_export_is_mended_on_the_page_and_deleted_on_leaving(visit, stored, until):
    page = visit()
    choose(page, "empty.csv", "")
    expect(page.locator("#export-problem")).to_contain_text("empty.csv is empty")
    choose(page, "dates.csv", "text,date,<i>x</i>\nGood lid.,01/02/2025,a\nBad lid.,03/04/2025,b\n")
    expect(page.locator("#export-problem")).to_contain_text("Choose the date order")
    expect(page.locator("#make")).to_be_disabled()
    page.get_by_label("Date order").select_option("day-first")
    expect(page.locator("#make")).to_be_enabled()
    page.get_by_label("Product").select_option("<i>x</i>")
    expect(page.get_by_text("a · b")).to_be_visible()
    assert stored() == ["dates.csv"]
    page.reload()
    until(lambda: not stored())

import re
import shutil
from pathlib import Path

import pytest

from plaudit.results import Aspect, Highlight, Rating, Result, Span, Statement

playwright = pytest.importorskip("playwright.sync_api")
Axe = pytest.importorskip("axe_playwright_python.sync_playwright").Axe
expect = playwright.expect
pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")

SAID = ["The lid leaks after {} days.", "The battery died in {} days.", "A lovely pot, even after {} days."]
EXPORT = "text,stars\n" + "".join(f'"{SAID[row % 3].format(row)}",{1 + 2 * (row % 3)}\n' for row in range(120))
POLL = re.compile(r"/uploads/\w+$")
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


def choose(page, **contents):
    files = [
        {"name": ".".join(name.rsplit("_", 1)), "mimeType": "", "buffer": text.encode()}
        for name, text in contents.items()
    ]
    page.set_input_files("#files", files)


def make_report(page):
    page.get_by_role("button", name="Make the report").click()


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("link", name=name).click()
    return Path(started.value.path()).read_bytes()


def serious_faults(page):
    found = Axe().run(page, context={"exclude": ["iframe"]}).response["violations"]
    return [(fault["id"], fault["nodes"][0]["html"]) for fault in found if fault["impact"] in ("serious", "critical")]


def asks_before_leaving(page):
    return page.evaluate("!dispatchEvent(new Event('beforeunload', {cancelable: true}))")


def test_a_pasted_review_is_marked_at_the_right_places_and_stays_text(visit, watched):
    text = "😍 <img src=x> lid leaks, nice pot"
    leak, lid, nice, pot = Span("leaks", 18, 23), Span("lid", 14, 17), Span("nice", 25, 29), Span("pot", 30, 33)
    watched.analyze = lambda *_: [
        Result(
            text,
            rating=Rating(2, 2.0, {"1": 0.1, "2": 0.6, "3": 0.1, "4": 0.1, "5": 0.1}),
            title="<b>Leaks</b>",
            highlights=[Highlight("leaks", 18, 23, -0.5), Highlight("lid", 14, 17, 0.1)],
            aspects=[Aspect(lid, leak, "negative"), Aspect(None, leak, "positive"), Aspect(pot, nice, "positive")],
            statements=[Statement("safety", text[2:23], 2, 23)],
        )
    ]
    page = visit()
    analyze(page, text)
    expect(page.get_by_role("img", name="2 of 5 stars")).to_have_text("★★☆☆☆")
    assert (page.text_content("#title"), page.text_content("#marked")) == ("<b>Leaks</b>", text)
    assert "".join(page.locator("#marked mark").all_text_contents()) == "<img src=x> lid leaks"
    assert page.locator("#marked b").all_text_contents() == ["lid", "pot"]
    tags = page.locator("#marked .tag").evaluate_all("tags => tags.map(tag => getComputedStyle(tag, ':after').content)")
    assert tags == ['"−"', '"Safety risk"', '"+"']
    assert page.locator(".findings .badge").all_text_contents() == ["Safety risk", "− Complaint", "+ Praise"]
    expect(page.locator("#deciding span")).to_have_text(["Raising the rating: lid", "Lowering the rating: leaks"])
    assert serious_faults(page) == []


def test_no_word_is_said_to_raise_a_label_that_is_a_name(visit, watched):
    rating = Rating("bad", None, {"bad": 0.9, "good": 0.1})
    watched.analyze = lambda *_: [Result("It leaks", rating=rating, highlights=[Highlight("leaks", 3, 8, 0.5)])]
    page = visit()
    analyze(page, "It leaks")
    expect(page.locator("#deciding span")).to_have_text(["Deciding words: leaks"])


def test_the_page_asks_for_the_key_and_then_carries_on(visit):
    page = visit(key="sesame")
    analyze(page, "   ")
    for key, outcome in [("wrong", "That key was not accepted."), ("sesame", "There are no words here to read.")]:
        page.fill("#key", key)
        page.get_by_role("button", name="Unlock").click()
        expect(page.get_by_text(outcome)).to_be_visible()
    expect(page.locator("#key-form")).to_be_hidden()


def test_a_dropped_export_becomes_a_report_despite_lost_polls_and_a_cancel(visit, watched, stored, until):
    page = visit()
    dropped = page.evaluate_handle(
        "text => { const data = new DataTransfer(); data.items.add(new File([text], 'mine.csv')); return data }", EXPORT
    )
    page.dispatch_event("#drop", "drop", {"dataTransfer": dropped})
    expect(page.locator("#file-summary")).to_have_text("mine.csv: 120 rows")
    expect(page.get_by_label("Stars", exact=True)).to_have_value("stars")
    watched.gate.clear()
    make_report(page)
    expect(page.locator("#remaining")).to_contain_text("of 120")
    page.get_by_role("button", name="Cancel").click()
    page.route(POLL, lambda route: route.abort(), times=1)
    page.route(POLL, lambda route: route.fulfill(status=502), times=1)
    make_report(page)
    expect(page.locator("#stage")).to_contain_text("Still trying")
    watched.gate.set()

    expect(page.locator("#ready")).to_have_text("Your report is ready")
    expect(page.frame_locator("#viewer iframe").locator("body")).to_contain_text("mine.csv")
    assert asks_before_leaving(page)
    questions = []
    page.on("dialog", lambda dialog: (questions.append(dialog.message), dialog.dismiss()))
    page.dispatch_event("body", "drop", {"dataTransfer": dropped})
    page.locator(".restart:visible").click()
    assert questions == ["This report has not been downloaded. Discard it?"] * 2
    assert (download(page, "Download the report")[:2], download(page, "Download for Excel")[:2]) == (b"<!", b"PK")
    assert (asks_before_leaving(page), serious_faults(page)) == (False, [])
    page.reload()
    until(lambda: not stored())


def test_a_report_follows_a_dropped_topics_file_and_is_remade_after_its_upload_has_expired(visit, stored):
    page, topics = visit(), 'format = 2\n[[issue]]\nname = "{}"\nexamples = ["the lid leaks"]\n'
    choose(page, mine_csv=EXPORT, mine_toml=topics.format("Wet counter"))
    with page.expect_request(POLL) as poll:
        make_report(page)
    report = page.frame_locator("#viewer iframe").locator("body")
    expect(report).to_contain_text("Wet counter")
    remake = "(_, topics) => parent.postMessage({type: 'plaudit:remake', topics}, '*')"
    report.evaluate(remake, "[[issue")
    expect(page.locator("#export-problem")).to_contain_text("topics.toml")
    expect(report).to_contain_text("Wet counter")

    page.evaluate("url => fetch(url, {method: 'DELETE'})", poll.value.url)
    assert stored() == []
    report.evaluate(remake, topics.format("Puddles"))
    expect(report).to_contain_text("Puddles")
    assert download(page, "Download the topics file").decode() == topics.format("Puddles")


def test_unclear_exports_are_mended_one_by_one(visit):
    page = visit()
    choose(page, empty_csv="")
    expect(page.locator("#export-problem")).to_contain_text("empty.csv is empty")
    dates = "text,date,<i>x</i>\nGood lid.,01/02/2025,a\nBad lid.,03/04/2025,\nFine lid.,03/04/2025,\n"
    choose(page, a_csv=dates, b_csv=dates, c_csv="review,title,date\nThe lid leaks.,A poor lid,05/06/2025\n")
    first, second, third = (page.get_by_role("group", name=f"{name}.csv", exact=True) for name in "abc")
    first.get_by_label("Date order").select_option("day-first")
    expect(first.locator(".problem")).to_have_count(0)
    expect(second.locator(".problem")).to_contain_text("Choose the date order")
    first.get_by_role("button", name="1 other file with the same columns").click()
    expect(second.get_by_label("Date order")).to_have_value("day-first")
    expect(page.locator("#make")).to_be_disabled()
    third.get_by_label("Date order").select_option("month-first")
    expect(page.locator("#make")).to_be_enabled()

    first.get_by_label("Product", exact=True).select_option("<i>x</i>")
    expect(first.locator(".warning")).to_have_text("“<i>x</i>” is empty in about 67% of the rows.")
    third.get_by_label("Review", exact=True).select_option("title")
    expect(third.get_by_role("status")).to_have_text("That also changed Title from “title” to none.")
    assert serious_faults(page) == []


def test_the_switch_for_languages_says_how_to_turn_it_on(visit):
    page = visit()
    analyze(page, "La batería es muy mala.")
    expect(page.locator("#review-problem")).to_contain_text("Spanish")
    expect(page.get_by_role("switch")).to_be_disabled()
    expect(page.locator("#languages-hint")).to_contain_text("--multilingual")


def test_the_switch_turns_other_languages_off(visit, watched):
    watched.describe_models = lambda: [{"kind": "multilingual", "name": "bundled", "fingerprint": "0", "labels": []}]
    page = visit()
    expect(page.get_by_role("switch")).to_be_checked()
    page.get_by_role("switch").uncheck()
    with page.expect_request("**/v1/analyze") as sent:
        analyze(page, "The lid leaks.")
    assert sent.value.post_data_json["multilingual"] is False

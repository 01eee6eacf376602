"""The page by keyboard, on a phone, on paper and without scripts."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from plaudit.report import make_report

VIEWS = ("issues", "requests", "trends", "compare", "topics", "reviews", "about")


def serious_faults(page):
    found = Axe().run(page).response["violations"]
    serious = [fault for fault in found if fault["impact"] in ("serious", "critical")]
    return [(fault["id"], fault["nodes"][0]["html"], fault["nodes"][0]["failureSummary"]) for fault in serious]


def test_axe_finds_nothing_serious(visit, go, shop):
    page = visit(shop, compare="app_version=2.9,2.10")
    issue = page.findings["issues"][0]["id"]
    for view in VIEWS:
        go(page, view=view)
        assert serious_faults(page) == [], view
    go(page, q="order", open=f"issue:{issue}", edit=f'["rename","{issue}","Flat"]')
    page.click("text=Merge")
    page.click(".breakdowns summary")
    assert serious_faults(page) == []
    page.emulate_media(color_scheme="dark")
    go(page, country="US")
    page.click("summary:has-text('Date')")
    assert serious_faults(page) == []


@pytest.mark.parametrize("width", [320, 700])
def test_nothing_overflows_a_narrow_screen(visit, go, shop, width):
    long = {"Kettle": "Kettle" + "x" * 150}
    page = visit([row | {"product": long.get(row["product"], row["product"])} for row in shop], width=width)
    overflow = "(node) => node.scrollWidth - node.clientWidth"
    for view in VIEWS:
        go(page, view=view, compare="product", product=[long["Kettle"], "Lamp"])
        assert page.locator("html").evaluate(overflow) == 0, view
    page.click("summary:has-text('Product')")
    assert page.locator("html").evaluate(overflow) == 0
    go(page, open=f"issue:{page.findings['issues'][0]['id']}")
    page.click(".breakdowns summary")
    assert page.locator(".drawer-body").evaluate(overflow) == 0


def test_the_keyboard_skips_to_the_findings_and_reads_a_chart(visit, go, year):
    page = visit(year)
    go(page, view="trends", product="Quillo Kettle")
    page.reload()
    page.wait_for_selector("body.ready")
    page.keyboard.press("Tab")
    expect(page.locator(":focus")).to_have_text("Skip to the findings")
    page.keyboard.press("Enter")
    for _ in range(6):
        page.keyboard.press("Tab")
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("Enter")
    expect(page.locator(".extent")).to_contain_text("12 of 40 reviews (30%) · Product: Quillo Kettle · Nov 2025")
    page.keyboard.press("Escape")
    expect(page.locator(":focus")).to_have_attribute("aria-label", "Nov 2025: 30%, 12 of 40 reviews")


def test_print_holds_every_part_and_every_issue(visit):
    parts = [f"part{number}" for number in range(14)]
    page = visit([f"The {part} is loose." for part in parts * 3] + ["Please add timers."] * 3)
    assert page.locator(".fix-card .issue").count() == 10
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    printed = page.inner_text("body").lower()
    for words in [*(f"the {part} is loose" for part in parts), "please add timers", "about this report"]:
        assert words in printed
    assert page.locator("button:visible, input:visible").count() == 0


def test_the_answer_shows_where_scripts_do_not_run(open_file, export, year):
    make_report(export(year), html="report.html")
    page = open_file(java_script_enabled=False)
    assert "Start with “battery is awful”" in page.inner_text("main")
    assert page.locator("tbody tr").first.inner_text().split("\t") == ["battery is awful", "192", "20%"]

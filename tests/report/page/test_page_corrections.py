"""Corrections show at once, and the topics file makes the next report say the same."""

import tomllib
from pathlib import Path

from playwright.sync_api import expect

from plaudit.report import make_report

ROWS = (
    ["The lid is loose."] * 6
    + ["The lid hinge is loose."] * 2
    + ["The battery is awful."] * 5
    + ["It stopped working."] * 4
    + ["It is too small."] * 3
)


def counts(page):
    cards = page.locator(".fix-card .issue").all()
    return {card.locator(".name").text_content(): int(card.locator(".count strong").text_content()) for card in cards}


def open_issue(page, name):
    page.locator(".fix-card").get_by_role("link", name=name).click()
    return page.locator("#drawer")


def rename(drawer, name):
    drawer.get_by_role("button", name="Rename").click()
    drawer.get_by_label("New name").fill(name)
    drawer.get_by_label("New name").press("Enter")


def download(page):
    with page.expect_download() as started:
        page.locator("#corrections").get_by_role("button", name="Download topics file").click()
    return started.value.path()


def test_the_next_report_keeps_every_correction(visit):
    page = visit(ROWS)
    drawer = open_issue(page, "lid is loose")
    drawer.locator(".review", has_text="hinge").first.get_by_role("button", name="Not this issue").click()
    expect(drawer.locator(".review")).to_have_count(6)
    rename(drawer, "Battery is awful")
    expect(drawer.get_by_role("alert")).to_contain_text("Another issue has that name")
    rename(drawer, "Lid rattles")
    expect(drawer.locator("h2")).to_have_text("Lid rattles")
    page.keyboard.press("Escape")

    open_issue(page, "stopped working").get_by_role("button", name="Merge").click()
    drawer.get_by_label("Issue to merge into").select_option(label="battery is awful")
    drawer.get_by_role("button", name="Merge into this").click()
    expect(drawer.locator(".review")).to_have_count(9)
    drawer.get_by_role("button", name="Close").click()
    open_issue(page, "too small").get_by_role("button", name="Drop").click()
    expect(drawer).to_be_hidden()

    page.reload()
    expect(page.locator("#corrections")).to_contain_text("4 corrections")
    assert counts(page) == {"battery is awful": 9, "Lid rattles": 6}
    assert "2 complaining reviews fit no issue" in page.inner_text(".sidebar")
    again = make_report("reviews.csv", topics=download(page)).to_dict()
    assert {issue["name"]: issue["reviews"] for issue in again["issues"]}.items() >= counts(page).items()
    assert sum(issue["reviews"] for issue in again["issues"]) <= 17

    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".fix-card")).to_contain_text("too small")


def test_a_hostile_name_stays_text_in_the_page_and_the_topics_file(visit, hostile):
    page = visit(ROWS)
    name = " ".join(hostile).replace("\x7f", "\x7fx") + ' """ [[issue]] 😍'
    rename(open_issue(page, "lid is loose"), name)
    expect(page.locator("#drawer h2")).to_have_text(name)
    page.get_by_role("button", name="Close").click()
    page.reload()
    written = tomllib.loads(Path(download(page)).read_text("utf-8"))
    assert written["issue"][0]["name"] == name
    assert len(written["issue"]) == 4


def test_a_framing_page_is_handed_the_topics_file(visit, open_file):
    visit(ROWS)
    Path("host.html").write_text(
        """<iframe src="report.html" width="1200" height="700"></iframe><script>
        onmessage = ({ source, data }) => data.type === "plaudit:ready"
            ? source.postMessage({ type: "plaudit:can-remake" }, "*") : (window.handed = data);
        </script>"""
    )
    host = open_file("host.html")
    report = host.frame_locator("iframe")
    open_issue(report, "too small").get_by_role("button", name="Drop").click()
    report.get_by_role("button", name="Remake the report").click()
    handed = host.wait_for_function("window.handed").json_value()
    assert handed["type"] == "plaudit:remake"
    assert [issue["name"] for issue in tomllib.loads(handed["topics"])["issue"] if issue.get("drop")] == ["too small"]

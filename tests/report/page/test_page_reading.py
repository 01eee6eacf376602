"""What the page shows, and how it is found."""

import random
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from plaudit.report.render import page as rendering


def test_the_first_screen_is_enough_to_file_a_ticket(visit, shop, screen_issue):
    page = visit(shop, topics=screen_issue)
    first = page.locator(".fix-card .issue").first
    assert page.locator(".safety-card").bounding_box()["y"] < first.bounding_box()["y"] < 720 - 100
    assert "screen is dim" in page.inner_text(".sidebar .card").lower()
    assert "--" not in page.inner_text("body")
    issue = page.locator(".fix-card .issue", has_text="Jumped in 2.10")
    issue.get_by_role("button", name="Copy ticket").click()
    expect(issue).to_contain_text("Copied")
    ticket = page.evaluate("navigator.clipboard.readText()")
    found = next(issue for issue in page.findings["issues"] if issue["name"] == "screen is dim")
    assert ticket.startswith(f"## Screen is dim\n\n- {found['reviews']} of 900 reviews")
    assert f"{issue.locator('.cost strong').inner_text()[1:]} stars fewer" in ticket
    assert "- Rising: " in ticket
    assert "- Jumped in version 2.10" in ticket
    assert "dim" in shop[int(re.search(r"row (\d+)", ticket)[1]) - 2]["text"]


def test_a_lone_safety_report_comes_first_and_can_be_filed(visit):
    page = visit(["The lid is loose."] * 30 + ["Yesterday it gave me a shock."])
    assert page.inner_text("main .card h2") == "1 review reports a safety risk"
    assert page.inner_text("main .card mark") == "gave me a shock"
    page.evaluate("() => { navigator.clipboard.writeText = () => Promise.reject(); }")
    page.locator(".safety-card").get_by_role("button", name="Copy ticket").click()
    assert "“Yesterday it gave me a shock.”" in page.input_value("#ticket textarea")


def test_distinct_quotes_come_before_repeats(visit):
    page = visit(["The lid is loose."] * 200 + ["The lid hinge is loose.", "The lid catch is loose."])
    assert len(set(page.locator(".fix-card .issue").first.locator("mark").all_inner_texts())) == 2
    page.click(".fix-card .name")
    expect(page.locator("#drawer .review")).to_have_count(20)
    assert len(set(page.locator("#drawer .words").all_inner_texts()[:3])) == 3


def test_marks_fit_after_emoji_and_markup_in_title_and_text(visit, go):
    page = visit([{"title": "😍 It stopped working", "text": "😍😍 Cafe\u0301 &amp; <b>the screen is dim</b>"}])
    go(page, view="reviews")
    assert page.locator("main mark").all_inner_texts() == ["stopped working", "screen is dim"]


def test_search_finds_words_and_phrases_whatever_their_case_and_accents(visit, go):
    page = visit(
        ["The Café apps are dim.", "Happy with the cafe.", "The cafe is lovely, the app too.", "Lovely 電池切れ."]
    )
    for query, count in [("CAFE", 3), ("app", 2), ("cafe lovely", 1), ('"the app"', 1), ("切れ", 1), ("(.*", 0)]:
        go(page, view="reviews", q=query)
        assert page.locator("main .review").count() == count, query
    assert "No review matches" in page.inner_text("main")
    page.fill("#search", "cafe apps")
    expect(page.locator("mark.match")).to_have_text(["Café", "apps"])


def test_the_address_holds_the_state(visit, shop):
    page = visit(shop)
    everything = page.inner_text("#scope")
    page.click("summary:has-text('Version')")
    assert page.locator(".dropdown[open] bdi").all_inner_texts() == ["Version", "2.10", "2.9", "2.8"]
    page.get_by_role("checkbox", name="2.10").check()
    expect(page.locator("#scope")).to_contain_text("of 900 reviews")
    page.keyboard.press("Escape")
    page.click(".fix-card .name")
    extent = page.inner_text(".extent")
    page.reload()
    assert page.inner_text(".extent") == extent
    assert "Version: 2.10" in extent
    page.go_back()
    expect(page.locator("#drawer")).to_be_hidden()
    page.go_back()
    expect(page.locator("#scope")).to_have_text(everything)


def test_a_damaged_address_still_opens(visit, go, year):
    page = visit(year)
    edits = ['["drop"', "7", '["constructor","x"]', "[]"]
    go(page, view="__proto__", open="toString:1", since="2025-13-45", order="valueOf", compare="x", edit=edits)
    assert page.locator(".fix-card .issue").count() == 2
    assert not page.is_visible("#drawer")


def test_with_one_product_chosen_nothing_comes_from_another(visit, go):
    kettle = [("The lid is loose.", 1), ("The spout is lovely.", 5)]
    lamp = [("The bulb is dim.", 1), ("The shade is great.", 5), ("It caught fire.", 1), ("Please add timers.", 4)]
    rows = [
        {"product": product, "stars": stars, "text": f"{text} Order {number}."}
        for product, said in [("Kettle", kettle), ("Lamp", lamp)]
        for number, (text, stars) in enumerate(said * 20)
    ]
    page = visit(rows)
    go(page, view="topics")
    assert "shade" in page.inner_text(".card:has(.star-words)")
    for view in ("issues", "requests", "trends", "topics", "reviews"):
        go(page, view=view, product="Kettle")
        assert re.findall("bulb|dim|shade|fire|timers|lamp", page.inner_text("body").lower()) == [], view
        assert "40 of 120 reviews · Kettle" in page.inner_text("#scope")


def test_praise_is_not_quoted_from_unhappy_reviews(visit, go):
    rows = [{"stars": 1, "text": "The design is lovely, they said."}, {"stars": 2, "text": "The cord is great."}] * 5
    page = visit([*rows, {"stars": 5, "text": "The design is great."}])
    go(page, view="topics")
    assert page.locator(".card:has-text('What people praise') q").all_inner_texts() == ["The design is great."]


def test_long_names_stay_apart_and_either_side_can_be_chosen(visit, go):
    names = [f"Quillo {'very fine ' * 15}kettle, {colour}" for colour in ("red", "blue", "green")]
    page = visit([{"product": name, "text": f"The lid is loose. {name[-5:]} {n}"} for name in names for n in range(3)])
    go(page, view="compare", product=names[0])
    page.get_by_label("Side B").select_option(names[2])
    expect(page.locator(".side h3 bdi")).to_have_text([names[0], names[2]])
    assert len(set(page.locator(".differences thead bdi").all_inner_texts())) == 2


def test_hostile_text_stays_text(visit, go, hostile):
    rows = [{"product": text, "stars": 1, "text": f"{text} the screen is dim {text}"} for text in hostile]
    page = visit(rows, width=375)
    page.click(".filter-toggle")
    for text in (text.replace("\x7f", "").strip() for text in hostile):
        go(page, view="reviews", q=text.replace('"', " "))
        assert text in page.inner_text("main .words")
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
    go(page, view="reviews")
    page.click("summary:has-text('Product')")
    page.get_by_role("checkbox", name="a&q=b").check()
    expect(page.locator("main .review")).to_have_count(1)
    page.reload()
    expect(page.locator("main .review")).to_contain_text("a&q=b#c%20+d")
    go(page, q="everyone")
    page.click("text=Copy ticket")
    expect(page.locator(".fix-card")).to_contain_text("Copied")
    assert r"\[x\](javascript:run) @" + "\u2060everyone \\*a\\* \\`b\\`" in page.evaluate(
        "navigator.clipboard.readText()"
    )
    assert page.title() == "What the reviews say: reviews.csv"
    assert page.locator("script").count() == 2


def test_personal_columns_and_contact_details_stay_out(visit, go):
    page = visit([{"author": "Zelda Quimby", "ip": "10.9.8.7", "text": "The lid is loose. Write to zelda@example.com"}])
    held = page.evaluate("JSON.stringify([facts, vocabulary])") + Path("report.html").read_text("utf-8")
    assert re.findall(r"zelda|quimby|10\.9\.8", held.lower()) == []
    go(page, view="reviews")
    assert page.inner_text("main .words") == "The lid is loose. Write to [e-mail]"


@pytest.mark.parametrize(
    ("rows", "words"),
    [(["Lovely."] * 5, "No complaint was found."), (["The lid is loose."] * 2, "too few to say what comes first")],
)
def test_a_bare_export_gets_a_plain_page(visit, go, rows, words):
    page = visit(rows)
    assert words in page.inner_text(".fix-card")
    for view, missing in [("trends", "no dates"), ("compare", "no two products"), ("about", "predicted")]:
        go(page, view=view)
        assert missing in page.inner_text("main")


def test_past_its_size_the_page_keeps_every_count_and_says_what_it_left_out(visit, go, monkeypatch):
    monkeypatch.setattr(rendering, "MOST_PAGE_BYTES", 330_000)
    chance = random.Random(1)
    openings = ["Lovely."] * 150 + ["The lid is loose."] * 149 + ["It caught fire."]
    page = visit([f"{opening} {' '.join(f'w{chance.getrandbits(32):x}' for _ in range(40))}" for opening in openings])
    left_out = int(re.search(r"the words of (\d+) of 300 reviews are left out", page.inner_text(".notice"))[1])
    assert 150 < left_out < 290
    assert len(page.text_content("#payload")) < 31_000
    assert page.inner_text(".fix-card .count strong") == "149"
    assert page.inner_text(".safety-card mark") == "caught fire"
    go(page, view="reviews", q="loose")
    assert page.inner_text("main h2") == f"{299 - left_out} reviews"

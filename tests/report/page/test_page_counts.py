"""The page counts for itself, and must agree with the findings."""

import random
from datetime import date, timedelta

from plaudit.report import make_report
from plaudit.report.analysis.values import Days
from plaudit.report.analysis.wording import months, one_decimal, percent

COLUMNS = {"product": "product", "version": "app_version", "country": "country", "stars": "stars"}


def texts(page, rows, *cells):
    """For each of `rows`, the text of each of its `cells`."""
    script = "(rows, cells) => rows.map((row) => cells.map((cell) => row.querySelector(cell)?.textContent ?? null))"
    return page.locator(rows).evaluate_all(script, cells)


def unfold(page):
    page.evaluate("""() => {
        for (let more; (more = document.querySelector(".paging:not([hidden]) button")); ) more.click();
    }""")


def drawn(issue):
    gap = issue["star_gap"]
    size = gap is not None and one_decimal(abs(gap))
    cost = "–" if gap is None else size if size == "0.0" else "−+"[gap < 0] + size
    return [issue["name"], str(issue["reviews"]), percent(issue["reviews"] / issue["of"]), cost]


def span(tally):
    return months(Days(from_=date.fromisoformat(tally["from"]), to=date.fromisoformat(tally["to"])))


def random_filter(chance, rows):
    chosen = {}
    for facet in chance.sample(list(COLUMNS), chance.choice([0, 1, 1, 2])):
        chosen[facet] = chance.sample(sorted({str(row[COLUMNS[facet]]) for row in rows}), chance.choice([1, 2]))
    days = {"since": chance.randrange(120), "until": 364 - chance.randrange(60)}
    return chosen, {key: str(date(2025, 1, 1) + timedelta(day)) for key, day in days.items() if chance.random() < 0.5}


def test_any_filter_gives_what_the_same_slice_of_the_export_gives(visit, go, shop):
    page = visit(shop, write_topics="topics.toml")
    chance, alerts = random.Random(3), 0
    for chosen, days in [({}, {}), *(random_filter(chance, shop) for _ in range(12))]:
        where = {COLUMNS[facet]: values for facet, values in chosen.items()}
        found = make_report("reviews.csv", topics="topics.toml", where=where, **days).to_dict()
        total, case = found["reviews"]["analyzed"], (chosen, days)
        issues = [issue | {"of": total} for issue in found["issues"] if issue["reviews"]]

        for view, card, kind in [("issues", "fix", "problem"), ("requests", "requests", "request")]:
            go(page, view=view, **chosen, **days)
            unfold(page)
            shown = texts(page, f".{card}-card .issue", ".name", ".count strong", ".share strong", ".cost strong")
            assert shown == [drawn(issue) for issue in issues if issue["kind"] == kind], case

        for name, count in [
            ("all", total),
            ("kind:safety", len(found["kinds"]["safety"])),
            ("unplaced", found["without_issue"]["reviews"]),
            *((f"complaints:{topic['name']}", topic["complaints"]) for topic in found["topics"][:2]),
            *((f"praise:{topic['name']}", topic["praise"]) for topic in found["topics"] if topic["praise"]),
        ]:
            go(page, view="trends", open=name, **chosen, **days)
            assert page.inner_text(".extent").split()[0] == str(count), (name, case)

        go(page, view="trends", **chosen, **days)
        unfold(page)
        sides = ".tally:first-child small", ".tally:first-child :last-child:not(a)", ".latest small"
        expected = [
            [alert["issue"], *(f"{alert[s]['complaints']} of {alert[s]['reviews']}" for s in ("before", "after"))]
            for alert in found["issue_alerts"]
        ]
        assert sorted(texts(page, ".alert", ".name", sides[0], sides[2])) == sorted(expected), case
        assert sorted(texts(page, ".alert", sides[1])) == sorted([span(a["before"])] for a in found["issue_alerts"])
        assert texts(page, ".jump", ".name", sides[0], sides[2]) == [
            [jump["issue"], *(f"{a} of {b}" for a, b in zip(jump["complaints"], jump["reviews"], strict=True))]
            for jump in found["version_jumps"]
        ], case
        alerts += len(expected)
    assert alerts > 12


def test_an_alert_s_chart_adds_up_to_the_counts_that_it_names(visit, go, year):
    page = visit(year)
    go(page, view="trends")
    alert = page.locator(".alert", has_text="Quillo Kettle")
    assert alert.locator(".tally small").all_inner_texts() == ["18 of 360", "Jan–Sep 2025", "36 of 120", "Oct–Dec 2025"]
    bars = alert.locator(".bar span").evaluate_all("(bars) => bars.map((bar) => Number(bar.dataset.count))")
    assert bars == [2] * 9 + [12] * 3
    assert alert.locator(".ticks small").all_inner_texts() == ["Jan 2025", "Dec 2025"]


def test_every_count_opens_that_many_reviews(visit, go, shop):
    page = visit(shop, compare="country=US,GB")
    links = """(links) => links.filter((link) => /^[\\d,]+( |$)/.test(link.textContent) && link.hash.includes("open="))
        .map((link) => [link.textContent.split(" ")[0], link.hash])"""
    opened = """async (hashes) => {
        const counts = [];
        for (const hash of hashes) {
            await new Promise((done) => ((onhashchange = done), (location.hash = hash)));
            counts.push(document.querySelector(".extent").textContent.split(" ")[0]);
        }
        return counts;
    }"""
    counts = {}
    for view in ("issues", "trends", "compare", "topics"):
        go(page, view=view, product=["Kettle", "Radio"], since="2025-02-10")
        counts |= {address: count for count, address in page.locator("a").evaluate_all(links)}
    assert len(counts) > 30
    assert page.evaluate(opened, list(counts)) == list(counts.values())


def test_a_count_opens_every_review_whole_with_its_spreadsheet_row(visit, year):
    page = visit(year)
    page.locator(".fix-card .count a").first.click()
    assert page.inner_text("#drawer .reviews + .paging span") == "Showing 20 of 192 reviews"
    unfold(page)
    shown = texts(page, "#drawer .review", ".about small", ".words", "mark")
    rows = sorted(int(about.rpartition("row ")[2]) for about, _, _ in shown)
    assert rows == [number for number, row in enumerate(year, 2) if "battery" in row["text"]]
    assert {(words, marked) for _, words, marked in shown} == {("The battery is awful.", "battery is awful")}


def test_the_comparison_agrees_with_the_findings(visit, shop):
    page = visit(shop, compare="app_version=2.9,2.10")
    assert "1 issue differs clearly" in page.inner_text(".sidebar")
    page.click("text=See the comparison")
    page.wait_for_selector(".differences")
    unfold(page)
    assert sorted(texts(page, ".differences tbody tr", ".name", ".side-0 small", ".side-1 small", ".badge")) == sorted(
        [one["issue"], *map(str, one["reviews"]), "Clear" if one["clear"] else None]
        for one in page.findings["comparison"]["differences"]
        if any(one["reviews"])
    )


def test_changes_since_the_previous_findings_are_shown(visit, go, export, shop, screen_issue):
    earlier = [row | {"text": row["text"].replace("It stopped working.", "It is too small.")} for row in shop[:600]]
    make_report(export(earlier, "earlier.csv"), json="previous.json", topics=screen_issue)
    page = visit(shop[700:], previous="previous.json", topics=screen_issue)
    assert "since the previous report" in page.inner_text(".sidebar")
    go(page, view="trends")
    shown = texts(page, ".changes tbody tr", "th", ".badge")
    expected = {"stopped working": "New", "screen is dim": "Worse", "too small": "Gone"}
    assert [row for row in shown if row[0] in expected] == list(map(list, expected.items()))
    assert "battery is awful" not in dict(shown)
    go(page, view="trends", country="US")
    assert page.locator(".changes").count() == 0
    assert "cannot be filtered" in page.inner_text("main")

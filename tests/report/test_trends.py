from datetime import date

import numpy as np
import pytest

from plaudit.report.analysis.periods import calendar_of
from plaudit.report.analysis.ranking import Membership
from plaudit.report.analysis.trends import find_trends
from plaudit.report.reviews import Reviews

TOPICS = 20


def alerts(seed, volume=lambda product, late: 150, rate=lambda product, late: 0.03):
    """Simulate a year of two products. Topic 0 follows `rate`, and the others stay at 5%."""
    random = np.random.default_rng(seed)
    cells = [(product, month) for product in (0, 1) for month in range(12)]
    product, month = np.repeat(cells, [volume(product, month >= 9) for product, month in cells], axis=0).T
    day = (np.datetime64("2025-01") + month).astype("datetime64[D]") + random.integers(0, 28, len(month))
    chances = np.full((len(month), TOPICS), 0.05)
    chances[:, 0] = np.vectorize(rate)(product, month >= 9)
    review, topic = np.nonzero(random.random(chances.shape) < chances)
    unknown, listed = np.full(len(month), np.nan), [np.flatnonzero(product == p) for p in (0, 1)]
    reviews = Reviews(unknown, unknown, day, product, ["A", "B"], listed, np.full(len(month), -1), [])
    table = Membership(review, topic, len(month), TOPICS)
    return [(a.test.group, a.product, a.test.is_rising) for a in find_trends(reviews, table, calendar_of(day)).alerts]


@pytest.mark.parametrize(("before", "after"), [(0.03, 0.12), (0.12, 0.03)])
def test_a_step_in_one_product_is_found(before, after):
    runs = [alerts(seed, rate=lambda product, late: after if product and late else before) for seed in range(10)]
    assert sum((0, 1, after > before) in found for found in runs) >= 9


def test_chance_volume_and_product_mix_seldom_raise_an_alert():
    steady = {}
    doubled = {"volume": lambda product, late: 300 if late else 150}
    mixed = {
        "volume": lambda product, late: 260 if product == late else 40,
        "rate": lambda product, late: 0.2 if product else 0.03,
    }
    assert sum(bool(alerts(seed, **case)) for case in (steady, doubled, mixed) for seed in range(10)) <= 3


def test_a_rise_that_the_product_mix_hides_is_reported_by_product_only():
    hidden = {
        "volume": lambda product, late: 9000 if product != late else 3000,
        "rate": lambda product, late: (0.1 + 0.2 * product) + 0.105 * late,
    }
    assert {alert for alert in alerts(0, **hidden) if alert[0] == 0} == {(0, 0, True), (0, 1, True)}


def days(first, last, each=1):
    return np.repeat(np.arange(np.datetime64(first), np.datetime64(last) + 1), each)


@pytest.mark.parametrize(("every", "unit"), [(1, "month"), (3, "quarter"), (12, "year")])
def test_the_unit_is_the_shortest_that_the_reviews_fill(every, unit):
    dates = days("2020-01-01", "2025-12-31", each=2)[::every]
    assert calendar_of(dates).chart(np.arange(len(dates)))[0] == unit


def test_a_part_period_is_marked_and_ends_with_the_export():
    dates = days("2025-01-02", "2025-04-12", each=3)
    calendar = calendar_of(dates)
    unit, numbers = calendar.chart(np.arange(len(dates)))
    periods = [calendar.period(unit, number, number) for number in numbers]
    assert [period.is_part for period in periods] == [False, False, False, True]
    assert (periods[0].first_day, periods[-1].last_day) == (date(2025, 1, 1), date(2025, 4, 12))


def test_dates_with_no_day_cover_their_month():
    assert calendar_of(np.array(["2025-01-01", "2025-02-01"], "datetime64[D]")).last_day == date(2025, 2, 28)


def test_a_mistyped_year_does_not_move_the_latest_months():
    strays = np.array(["1970-01-01", "2052-03-04", "NaT"], "datetime64[D]")
    calendar = calendar_of(np.concatenate([days("2025-01-01", "2025-12-31"), strays]))
    assert (calendar.first_day, calendar.last_day, calendar.strays) == (date(2025, 1, 1), date(2025, 12, 31), 2)


@pytest.mark.parametrize(("each", "unit", "count"), [(60, "day", 30), (10, "week", 5)])
def test_a_busy_month_is_charted_by_day_or_week(each, unit, count):
    dates = days("2025-03-01", "2025-03-30", each)
    calendar = calendar_of(dates)
    found, numbers = calendar.chart(np.arange(len(dates)))
    latest = calendar.period(unit, numbers[-1], numbers[-1])
    assert (found, len(numbers), latest.last_day, latest.is_part) == (unit, count, date(2025, 3, 30), False)

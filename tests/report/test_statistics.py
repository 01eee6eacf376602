import numpy as np
import pytest
from scipy import stats

from plaudit.report.analysis.statistics import StarsWithinProducts, compare_periods, wilson_interval


@pytest.mark.parametrize(("count", "total"), [(0, 10), (3, 10), (10, 10), (412, 4900)])
def test_the_share_interval_is_wilson_s(count, total):
    expected = stats.binomtest(count, total).proportion_ci(method="wilson")
    assert wilson_interval(count, total) == pytest.approx(tuple(expected), abs=1e-6)


def test_the_star_gap_is_taken_within_products():
    # Complaints cost one star in each product; pooled, the worse product's many complaints would make it 2.
    stars = np.array([4, 5, 5, 5, 2, 2, 2, 3, np.nan])
    product = np.array([0, 0, 0, 0, 1, 1, 1, 1, 1])
    assert StarsWithinProducts(stars, product).gap(np.array([0, 4, 5, 6, 8])) == pytest.approx((1, 0), abs=1e-6)


def test_with_one_product_the_gap_s_margin_is_the_pooled_one():
    gap = StarsWithinProducts(np.array([1.0, 3, 4, 5, 3]), np.zeros(5, int)).gap(np.array([0, 1]))
    assert gap == pytest.approx((2, 1.96 * (4 / 3 * (1 / 2 + 1 / 3)) ** 0.5), abs=1e-3)


def test_there_is_no_gap_where_every_review_complains():
    assert StarsWithinProducts(np.array([1.0, 2, 3]), np.zeros(3, int)).gap(np.arange(3)) is None


@pytest.mark.parametrize(("before", "after", "side"), [(40, 54, "less"), (2, 9, "less"), (200, 30, "greater")])
def test_one_product_s_test_is_fisher_s(before, after, side):
    expected = stats.fisher_exact([[before, 1350 - before], [after, 450 - after]], alternative=side)
    change = compare_periods(*(np.array([count]) for count in (before, 1350, after, 450)))
    assert change == pytest.approx((1 / expected.statistic, 2 * expected.pvalue), rel=1e-6, abs=0)


def test_two_products_evidence_adds_up():
    # In each, both complaints fall in the later 2 of 10 reviews: one chance in 45.
    change = compare_periods(*(np.array([count, count]) for count in (0, 8, 2, 2)))
    assert change.p_value == pytest.approx(2 / 45**2)

import pytest

import plaudit
from plaudit.results import Aspect, Rating, Result, Span

RESULTS = [
    Result(
        "The lid leaks.",
        rating=Rating(2, 1.75, {"1": 0.25, "2": 0.75}),
        aspects=[Aspect(Span("lid", 4, 7), None, "negative", {"negative": 1.0})],
    ),
    Result(None, "empty"),
]


def test_results_become_a_pandas_frame():
    pytest.importorskip("pandas")
    frame = plaudit.to_arrow(RESULTS).to_pandas()
    assert list(frame["status"]) == ["ok", "empty"]
    assert (frame["rating"][0]["label"], frame["rating"][1]) == (2, None)
    assert frame["aspects"][0][0]["term"] == {"text": "lid", "start": 4, "end": 7}


def test_results_become_a_polars_frame():
    frame = pytest.importorskip("polars").from_arrow(plaudit.to_arrow(RESULTS))
    assert frame["rating"].struct.field("expected").to_list() == [1.75, None]
    assert frame["aspects"][0].struct.field("sentiment").to_list() == ["negative"]

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

JSON = {"Content-Type": "application/json"}


def post(client, texts, **more):
    return client.post("/v1/analyze", content=json.dumps({"texts": texts, **more}), headers=JSON)


def near(results):
    saved = json.dumps([result.to_dict() for result in results])
    return json.loads(saved, parse_float=lambda number: pytest.approx(float(number), abs=1e-4))


def is_queued(client, count):
    return f"plaudit_queued_texts {count}.0" in client.get("/metrics").text


def test_replies_equal_the_librarys_and_name_the_models(client, library):
    texts = ["Good fit.\r\nBad zip.", "😍 The terrace is lovely", "Good, with half an emoji \ud83d", "a\0b is good"]
    reply = post(client, texts).json()
    assert reply == {"results": near(library.analyze(texts)), "models": library.describe_models()}
    assert client.get("/v1/models").json()["models"] == reply["models"]


def test_statements_can_be_asked_for_alone(client):
    (result,) = post(client, ["The battery died in a week."], tasks=["statements"]).json()["results"]
    assert ([said["kind"] for said in result["statements"]], result["aspects"]) == (["problem"], None)


def test_given_terms_and_tasks_are_followed(client):
    reply = post(client, ["Good rice, bad price.", "Good."], tasks=["aspects"], terms=[["rice", [15, 20]], None])
    first, second = reply.json()["results"]
    assert [(aspect["term"]["start"], aspect["term"]["end"]) for aspect in first["aspects"]] == [(5, 9), (15, 20)]
    assert (first["rating"], second["aspects"]) == (None, [])


def test_a_bad_text_never_fails_its_neighbours_and_is_not_logged(client, caplog):
    texts = ["Love it", None, " ", 7, {"a": 1}, "x" * 5_000_000, "a private poison", "Love it"]
    statuses = [result["status"] for result in post(client, texts).json()["results"]]
    assert statuses == ["ok", "empty", "empty", "malformed", "malformed", "too_long", "failed", "ok"]
    assert "RuntimeError" in caplog.text
    assert "private" not in caplog.text


def test_no_texts_give_no_results(client):
    assert post(client, []).json()["results"] == []


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ('{"texts": "one"}', "texts: Input should be a valid list"),
        ('{"text": "one"}', "needs a list of texts"),
        ('{"texts": [], "task": []}', "task: Extra inputs"),
        ('{"texts": [], "tasks": ["stars"]}', "'rating'"),
        ('{"texts": ["Nice lid."], "terms": [[[4, 99]]]}', "(4, 99)"),
        ('{"texts": ["Nice lid."], "terms": [[4]]}', "terms[0][0]"),
        ('{"texts": ["Nice lid."], "terms": []}', "one list for each"),
        (json.dumps({"texts": ["a"] * 1001}), "the limit is 1,000"),
        (json.dumps({"texts": ["a " * 30_000], "terms": [["a"]]}), "occur over 20,000 times"),
        ('{"texts": [', "not valid JSON"),
        ("[]", "must be a JSON object"),
    ],
    ids=range(11),
)
def test_a_mistake_is_named_before_any_work(client, watched, body, cause):
    reply = client.post("/v1/analyze", content=body, headers=JSON)
    assert (reply.status_code, watched.calls) == (422, [])
    assert cause in reply.json()["detail"]


def test_a_body_past_the_limit_is_refused_with_or_without_a_stated_length(start):
    client = start(body_bytes=1000)
    body = b'{"texts": []}'.ljust(1000)
    assert client.post("/v1/analyze", content=body, headers=JSON).status_code == 200
    for content in (body + b" ", iter([body, b" "])):
        reply = client.post("/v1/analyze", content=content, headers=JSON)
        assert (reply.status_code, "0.001 MB" in reply.json()["detail"]) == (413, True)


def test_any_json_gets_an_answer_or_a_refusal(client):
    letters = st.text(st.characters(exclude_categories=()), max_size=8)
    values = st.recursive(st.none() | st.integers() | st.floats() | letters, st.lists, max_leaves=6)

    @settings(suppress_health_check=[HealthCheck.too_slow])
    @given(st.lists(values, max_size=2), st.dictionaries(st.sampled_from(["terms", "tasks", "\ud83d"]), values))
    def check(texts, more):
        reply = post(client, texts, **more)
        assert reply.status_code == 422 or len(reply.json()["results"]) == len(texts)

    check()
    assert client.post("/v1/analyze", content="[" * 100_000, headers=JSON).status_code == 400


def test_waiting_requests_share_a_batch_only_with_their_like(client, watched, library, until):
    asked = [("Good lid.", ["rating"]), ("Bad lid.", ["aspects"]), ("Fine handle.", ["rating"])]
    watched.gate.clear()
    with ThreadPoolExecutor() as pool:
        pool.submit(post, client, ["First"])
        until(lambda: watched.calls)
        replies = [pool.submit(post, client, [text], tasks=tasks) for text, tasks in asked]
        until(lambda: is_queued(client, 4))
        watched.gate.set()
    assert sorted(map(sorted, watched.calls[1:])) == [["Bad lid."], ["Fine handle.", "Good lid."]]
    for reply, (text, tasks) in zip(replies, asked, strict=True):
        assert reply.result().json()["results"] == near(library.analyze([text], tasks))


def test_a_small_request_does_not_wait_for_all_of_a_large_one(client, watched, until):
    many = [f"Good {number}" for number in range(1000)]
    watched.gate.clear()
    with ThreadPoolExecutor() as pool:
        large = pool.submit(post, client, many, tasks=["rating"])
        until(lambda: watched.calls)
        pool.submit(post, client, ["Small"], tasks=["rating"])
        until(lambda: is_queued(client, 1001))
        watched.gate.set()
    assert "Small" in watched.calls[1] and many[-1] not in watched.calls[1]
    assert [result["text"] for result in large.result().json()["results"]] == many


def test_a_full_queue_refuses_stays_healthy_and_recovers(start, watched, until):
    client = start(queued_texts=2)
    watched.gate.clear()
    with ThreadPoolExecutor() as pool:
        first = pool.submit(post, client, ["Good", "Bad", "Fine"])
        until(lambda: watched.calls)
        refused, health = post(client, ["Good"]), client.get("/healthz")
        watched.gate.set()
    assert (refused.status_code, refused.headers["Retry-After"], health.status_code) == (429, "1", 200)
    assert (first.result().status_code, post(client, ["Good"]).status_code) == (200, 200)


def test_a_caller_who_hangs_up_takes_their_texts_out_of_the_queue(start, watched, until):
    client = start(queued_texts=1000)
    watched.gate.clear()
    with closing(HTTPConnection("127.0.0.1", client.base_url.port)) as impatient:
        impatient.request("POST", "/v1/analyze", json.dumps({"texts": ["Good"] * 1000, "tasks": ["rating"]}), JSON)
        until(lambda: watched.calls)
        assert post(client, ["Good"]).status_code == 429
    until(lambda: is_queued(client, len(watched.calls[0])))
    watched.gate.set()
    assert (post(client, ["Next"]).status_code, watched.calls[1:]) == (200, [["Next"]])
    assert is_queued(client, 0) and 'route="/v1/analyze",status="499"} 1.0' in client.get("/metrics").text


def test_metrics_count_by_route_and_not_by_path(client):
    post(client, ["Good", None])
    client.get("/uploads/private-1")
    client.get("/private-2")
    counts = client.get("/metrics").text
    assert 'plaudit_requests_total{route="/v1/analyze",status="200"} 1.0' in counts
    assert 'plaudit_requests_total{route="/uploads/{id}",status="404"} 1.0' in counts
    assert 'plaudit_texts_total{status="empty"} 1.0' in counts
    assert "private" not in counts

import re

import pytest

BODY = {"texts": ["Good"]}


def test_the_key_guards_all_but_the_health_check_and_the_page(start):
    client = start(key="sesame")
    paths = client.get("/openapi.json", headers={"Authorization": "Bearer sesame"}).json()["paths"]
    routes = [(method, re.sub("{.*?}", "x", path)) for path in paths for method in paths[path] if path != "/healthz"]
    assert len(routes) >= 10
    for method, path in [*routes, ("get", "/openapi.json"), ("get", "/assets/other")]:
        for headers in ({}, {"Authorization": "Bearer sesam"}, {"Authorization": b"Bearer \xe9"}):
            assert client.request(method, path, headers=headers).status_code == 401, path
    for path in ("/healthz", "/", "/assets/page.css"):
        assert client.get(path).status_code == 200
    assert client.post("/v1/analyze", json=BODY, headers={"X-API-Key": "sesame"}).status_code == 200


def test_with_no_key_only_known_host_names_are_answered(start):
    client = start(hosts={"reviews.example"})
    known, unknown = ["localhost:9", "[::1]:9", "Reviews.Example"], ["other.example", "localhost.other.example", "["]
    statuses = [client.get("/v1/models", headers={"Host": host}).status_code for host in known + unknown]
    assert statuses == [200] * 3 + [403] * 3


def test_with_a_key_a_proxy_may_use_any_host_name(start):
    headers = {"Host": "other.example", "X-API-Key": "sesame"}
    assert start(key="sesame").get("/v1/models", headers=headers).status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_sites_page_cannot_post(client, headers):
    for path in ("/v1/analyze", "/uploads"):
        reply = client.post(path, json=BODY, headers=headers)
        assert reply.status_code == 403
        assert "access-control-allow-origin" not in reply.headers
    assert client.post("/uploads", headers={"Origin": str(client.base_url)}).status_code == 201


def test_a_body_that_a_plain_form_could_send_is_not_analyzed(client):
    reply = client.post("/v1/analyze", content='{"texts": ["Good"]}', headers={"Content-Type": "text/plain"})
    assert reply.status_code == 422
    assert "Content-Type: application/json" in reply.json()["detail"]

import http.client
import json
import urllib.error
import urllib.request

import pytest
from fastapi import FastAPI, Request
from fastapi.testclient import TestClient

from rhetra.web import guards

pytestmark = pytest.mark.heavy

JSON = {"Content-Type": "application/json"}
SMALL = b'{"text": "It rained."}'


@pytest.mark.parametrize("is_chunked", [False, True])
@pytest.mark.parametrize(("size", "status"), [(5_000_000, 200), (5_000_001, 413)])
def test_the_limit_on_a_body_is_five_megabytes(server, is_chunked, size, status):
    body = SMALL.ljust(size)
    answer = server.post("/v1/parse", content=iter([body]) if is_chunked else body, headers=JSON)
    assert answer.status_code == status


def test_a_client_that_sends_everything_before_it_reads_still_learns_why(server):
    request = urllib.request.Request(f"{server.url}/v1/parse", SMALL.ljust(30_000_000), JSON)
    with pytest.raises(urllib.error.HTTPError) as refused:
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)
    assert "5,000,000 bytes" in json.load(refused.value)["detail"]


def test_a_large_body_is_refused_before_it_is_sent(server):
    connection = http.client.HTTPConnection("127.0.0.1", server.base_url.port)
    connection.request("POST", "/v1/parse", headers={"Content-Length": "9000000", **JSON})
    assert connection.getresponse().status == 413
    connection.close()


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:9"}, 200),
        ({"Host": "[::1]:9"}, 200),
        ({"Host": "other.example"}, 403),
        ({"Host": "127.0.0.1.other.example"}, 403),
        ({"Host": "localhost:9", "Origin": "http://localhost:9"}, 200),
        ({"Host": "localhost:9", "Origin": "http://localhost:10"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 403),
        ({"Sec-Fetch-Site": "same-origin", "Origin": "https://proxy.example"}, 200),
    ],
    ids=str,
)
def test_other_sites_are_refused(server, headers, status):
    assert server.post("/v1/parse", content=SMALL, headers=JSON | headers).status_code == status


@pytest.mark.parametrize(("use", "status"), [("document", 200), ("iframe", 403), ("script", 403)])
def test_another_site_may_link_to_a_page_but_not_embed_it(server, use, status):
    headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": use}
    assert server.get("/", headers=headers).status_code == status


@pytest.fixture
def public():
    """A guarded application as if on every interface, with no socket."""
    app = FastAPI()

    @app.post("/divide")
    async def divide(request: Request):
        return 6 // len(await request.body())

    guards.guard(app, "0.0.0.0")
    return TestClient(app, base_url="http://parser.example", raise_server_exceptions=False)


def test_a_public_server_takes_any_host_but_no_other_origin(public):
    assert public.post("/divide", content="ab").json() == 3
    assert public.post("/divide", headers={"Origin": "http://other.example"}).status_code == 403


def test_a_failure_is_json_too(public):
    answer = public.post("/divide")
    assert (answer.status_code, list(answer.json())) == (500, ["detail"])


def test_a_body_that_stalls_is_given_up(public, monkeypatch):
    monkeypatch.setattr(guards, "BODY_SECONDS", 0)
    assert public.post("/divide", content="ab").status_code == 408

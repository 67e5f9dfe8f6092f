import json
import re
import subprocess
from dataclasses import asdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ROOT, STORY

import rhetra
from rhetra.web import schemas

pytestmark = pytest.mark.heavy

JSON = {"Content-Type": "application/json"}


def post(server, route, **body):
    return server.post(f"/v1/{route}", content=json.dumps(body), headers=JSON)


def plain(spans):
    return json.loads(json.dumps(list(map(asdict, spans))))


@pytest.mark.parametrize("text", [STORY, "", " \n", "😀 rain\x00, \ud800 so\r\nwe left."], ids=len)
def test_parse_gives_our_json(server, parser, text):
    answer = post(server, "parse", text=text, id="a", paragraphs="lines")
    assert answer.headers["content-type"] == "application/json"
    assert rhetra.from_dict(answer.json()) == parser(text, id="a", paragraphs="lines")
    assert "Rhetra-Warning" not in answer.headers


def test_chunks_and_summaries_are_the_librarys(server, parser):
    document = parser(STORY)
    chunks = rhetra.chunk(document, 15, overlap=4, size=lambda text: len(text.split()))
    answer = post(server, "chunk", text=STORY, max_size=15, overlap=4, unit="words")
    assert answer.json() == {"id": None, "chunks": plain(chunks)}
    spans = rhetra.summarize(document, 15, cover_chains=True)
    answer = post(server, "summarize", text=STORY, id="s", max_words=15, cover_chains=True)
    assert answer.json() == {"id": "s", "spans": plain(spans)}


def test_another_language_is_parsed_with_a_warning(server):
    answer = post(server, "parse", text="Le chat est dans la maison avec les enfants et le chien.")
    assert answer.json()["edus"]
    assert "English" in answer.headers["Rhetra-Warning"]


@pytest.mark.parametrize(
    ("route", "options"), [("parse", {}), ("chunk", {"max_size": 60}), ("summarize", {})]
)
def test_the_openapi_description_is_true(server, route, options):
    description = server.get("/openapi.json").json()
    assert "multipart/form-data" in str(description["paths"][f"/v1/{route}/file"])
    responses = description["paths"][f"/v1/{route}"]["post"]["responses"]
    for answer in (post(server, route, text=STORY, **options), post(server, route)):
        reference = responses[str(answer.status_code)]["content"]["application/json"]["schema"]
        model = getattr(schemas, reference["$ref"].rpartition("/")[2])
        valid = model.model_validate(answer.json(), strict=True)
        assert valid.model_dump(exclude_unset=True) == answer.json()
    assert "Retry-After" in responses["503"]["headers"]


@pytest.mark.parametrize(
    ("route", "body", "status", "reason"),
    [
        ("parse", b"", 422, "JSON object"),
        ("parse", b'["a"]', 422, "JSON object"),
        ("parse", b'{"text": "a', 400, "character 9"),
        ("parse", b'{"text": "\xe9"}', 400, "UTF-8"),
        ("parse", b"[" * 200_000, 400, "depth"),
        ("parse", b'{"txt": "a"}', 422, '"text" is missing; add it. "txt" is not a field'),
        ("parse", b'{"text": 5}', 422, '"text" is 5, but it should be a valid string'),
        ("parse", b'{"text": ["%s"]}' % (b"a" * 9999), 422, "valid string"),
        ("parse", b'{"text": "a", "paragraphs": "x"}', 422, "'blank-lines'"),
        ("parse", b'{"text": "%s"}' % (b"a" * 1_000_001), 413, "limit of 1,000,000"),
        ("chunk", b'{"text": "a", "max_size": 0}', 422, '"max_size" is 0'),
        ("chunk", b'{"text": "a", "max_size": true}', 422, "valid integer"),
        ("chunk", b'{"text": "a", "overlap": 800}', 422, "less than"),
        ("chunk", b'{"text": "%s", "overlap": 799}' % (b"a " * 20_000), 422, 'lower "overlap"'),
        ("summarize", b'{"text": "a", "max_words": NaN}', 422, "valid integer"),
        ("pars", b"{}", 404, "/v1/pars"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_request_gets_a_short_reason(server, route, body, status, reason):
    answer = server.post(f"/v1/{route}", content=body, headers=JSON)
    assert answer.status_code == status
    assert reason in answer.json()["detail"]
    assert len(answer.content) < 250


def test_a_wrong_method_or_content_type_is_named(server):
    assert server.get("/v1/parse").json() == {"detail": "/v1/parse takes POST, not GET."}
    answer = server.post("/v1/parse", data={"text": "It rained."})
    assert answer.status_code == 415
    assert "application/json" in answer.json()["detail"]


strings = st.text(st.characters() | st.just("\ud800"), max_size=8)
values = st.none() | st.booleans() | st.integers() | st.floats() | strings | st.lists(strings)
names = st.sampled_from(["text", "id", "max_size", "overlap", "unit", "max_words"]) | strings


@settings(max_examples=60)
@given(st.sampled_from(["parse", "chunk", "summarize"]), strings, st.dictionaries(names, values))
def test_no_request_is_the_servers_fault(server, route, text, fields):
    body = json.dumps({"text": text, **fields})
    assert server.post(f"/v1/{route}", content=body, headers=JSON).status_code in (200, 422)


def test_the_guides_requests_are_answered(server):
    guide = (ROOT / "docs" / "guides" / "service.md").read_text(encoding="utf-8")
    calls = re.findall(r"^curl (?:.*\\\n)*.*", guide, re.MULTILINE)
    assert calls
    for call in calls:
        call = call.replace("http://127.0.0.1:8000", server.url) + " --fail --noproxy '*'"
        assert json.loads(subprocess.run(call, shell=True, capture_output=True, check=True).stdout)


def test_a_client_that_offers_http2_is_answered(server):
    offer = {
        "Connection": "Upgrade, HTTP2-Settings",
        "Upgrade": "h2c",
        "HTTP2-Settings": "AAMAAABk",
    }
    answer = server.post("/v1/parse", json={"text": "It rained."}, headers=offer)
    assert answer.json()["text"] == "It rained."


def test_a_monitor_may_ask_for_the_head_of_the_health_route(server):
    assert server.head("/health").status_code == 200

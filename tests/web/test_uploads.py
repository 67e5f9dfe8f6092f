import json
from dataclasses import asdict
from typing import get_args

import pytest
from support import HANDBOOK

import rhetra
from rhetra.inputs.extraction.kinds import KINDS
from rhetra.web.schemas import ParseUpload

pytestmark = pytest.mark.heavy

RUSSIAN = "Поезд опоздал, потому что ночью выпал снег. Мы ждали его на вокзале до самого утра."


def upload(server, route, name, data, **fields):
    return server.post(f"/v1/{route}/file", files={"file": (name, data)}, data=fields)


def plain(spans):
    return json.loads(json.dumps(list(map(asdict, spans))))


def test_an_upload_gives_what_the_library_gives_for_the_file(server, parser):
    document, pdf = parser.from_file(HANDBOOK), HANDBOOK.read_bytes()
    assert rhetra.from_dict(upload(server, "parse", "handbook.pdf", pdf).json()) == document
    chunks = upload(server, "chunk", "a/b", pdf, max_size=300).json()
    assert chunks == {"id": "b", "chunks": plain(rhetra.chunk(document, 300))}
    assert chunks["chunks"][-1]["pages"] == [3]
    summary = upload(server, "summarize", "x.pdf", pdf, id="s", cover_chains="true").json()
    assert summary == {"id": "s", "spans": plain(rhetra.summarize(document, cover_chains=True))}


def test_every_kind_of_file_can_be_named():
    names, _ = get_args(ParseUpload.model_fields["format"].annotation)
    assert set(get_args(names)) == {"text", *KINDS}


def test_the_format_and_the_encoding_can_be_given(server):
    page = b"<p>It rained.</p>"
    assert upload(server, "parse", "a.html", page).json()["text"].strip() == "It rained."
    assert upload(server, "parse", "a.html", page, format="text").json()["text"] == page.decode()
    for _ in range(2):  # Python shows a repeated warning only once
        guessed = upload(server, "parse", "поезд.txt", RUSSIAN.encode("cp1251"))
        assert guessed.json()["text"] == RUSSIAN
        assert "1251" in guessed.headers["Rhetra-Warning"]
    told = upload(server, "parse", "a.txt", RUSSIAN.encode("koi8-r"), encoding="koi8-r")
    assert told.json()["text"] == RUSSIAN
    assert "koi8" not in told.headers["Rhetra-Warning"].lower()


@pytest.mark.parametrize(
    ("name", "data", "fields", "status", "reason"),
    [
        ("torn.pdf", b"%PDF-1.4", {}, 422, "torn.pdf: "),
        ("photo.png", b"\x89PNG\r\n\x1a\n" + bytes(40), {}, 422, "photo.png"),
        ("a.txt", b"a", {"encoding": "klingon"}, 422, "klingon"),
        ("a.txt", b"a", {"format": "rs3"}, 422, '"format" is "rs3"'),
        ("a.txt", b"a", {"overlap": 800}, 422, "less than"),
        ("a.txt", b"a", {"size": 5}, 422, '"size" is not a field'),
        ("a.txt", b"a" * 1_000_001, {}, 413, "limit of 1,000,000"),
        ("a.pdf", b"a" * 5_000_001, {}, 413, "limit of 5,000,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_upload_is_refused_with_its_reason(server, name, data, fields, status, reason):
    answer = upload(server, "chunk", name, data, **fields)
    assert (answer.status_code, reason in answer.json()["detail"]) == (status, True), answer.text


def test_a_body_that_is_no_upload_is_told_how_to_be_one(server):
    assert server.post("/v1/parse/file", json={"text": "a"}).status_code == 415
    forgot_the_at = server.post("/v1/parse/file", files={"file": (None, "a.pdf")})
    assert "@" in forgot_the_at.json()["detail"]
    two_files = server.post("/v1/parse/file", files={"file": ("a", b"a"), "id": ("b", b"b")})
    assert two_files.status_code == 422

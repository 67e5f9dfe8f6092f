import json
import signal
import sqlite3
from contextlib import closing

import pytest
from fastapi.testclient import TestClient

from rhetra.annotation import database
from rhetra.web.annotation import make_app

EDIT = {"id": "a", "links": [{"sentence": 0, "before": None, "after": 4}]}
EDITS = "api/documents/1/edits"


def client_of(project, name):
    account = project.enrol(name)
    app = make_app(project, account, "127.0.0.1")
    return TestClient(app, base_url=f"http://127.0.0.1/{account.key}/")


def test_nothing_is_served_without_the_annotators_own_key(project):
    client = client_of(project, "first")
    assert client.get("http://127.0.0.1/").status_code == 403
    for key in ("wrong", "é", project.enrol("second").key):
        for path in ("", "main.js", "api/project", "api/documents/1"):
            assert client.get(f"http://127.0.0.1/{key}/{path}").status_code == 403
        assert client.post(f"http://127.0.0.1/{key}/{EDITS}", json=EDIT).status_code == 403
    assert client.get("api/documents/1").json()["revision"] == 0


def test_one_annotators_work_changes_nothing_that_another_is_sent(project):
    first = client_of(project, "first")
    before = [first.get(path).text for path in ("api/project", "api/documents/1")]
    assert client_of(project, "second").post(EDITS, json=EDIT).json() == {"revision": 1}
    assert [first.get(path).text for path in ("api/project", "api/documents/1")] == before


@pytest.mark.parametrize(
    "headers",
    [{"Origin": "http://127.0.0.1:1"}, {"Host": "site.invalid"}, {"Sec-Fetch-Site": "cross-site"}],
)
def test_even_the_key_does_not_let_another_site_in(project, headers):
    client = client_of(project, "first")
    assert client.get("api/documents/1", headers=headers).status_code == 403
    assert client.post(EDITS, json=EDIT, headers=headers).status_code == 403


@pytest.mark.parametrize(
    ("path", "edit", "status"),
    [
        (EDITS, {"links": []}, 422),
        (EDITS, {"id": "\ud800"}, 422),
        (EDITS, {"id": "a", "links": [{"sentence": 0, "before": None, "after": 2**70}]}, 422),
        (EDITS, {"id": "a", "links": [{"sentence": 0, "before": 3, "after": 2}]}, 409),
        ("api/documents/9/edits", EDIT, 422),
        (f"api/documents/{2**70}/edits", EDIT, 422),
    ],
)
def test_a_bad_edit_is_refused_with_a_reason(project, path, edit, status):
    body, headers = json.dumps(edit), {"Content-Type": "application/json"}
    response = client_of(project, "first").post(path, content=body, headers=headers)
    assert response.status_code == status
    assert response.json()["detail"].endswith(".")


def test_an_edit_is_not_confirmed_while_it_cannot_be_written(project, monkeypatch):
    monkeypatch.setattr(database, "_SECONDS_TO_WAIT", 0)
    client = client_of(project, "first")
    with closing(sqlite3.connect(project.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert client.post(EDITS, json=EDIT).status_code == 503
    assert client.post(EDITS, json=EDIT).json() == {"revision": 1}


def test_only_a_browsers_stale_edit_is_merged_by_the_first_releases_route(project):
    client = client_of(project, "first")
    client.post(EDITS, json=EDIT)
    links = [{"sentence": index, "before": None, "after": -1} for index in (0, 1)]

    def after(headers):
        status = client.post(EDITS, json={"id": "b", "links": links}, headers=headers).status_code
        found = client.get("api/documents/1").json()
        return status, [s["target"] for s in found["sentences"][:2]], len(found["conflicts"])

    assert after({}) == (409, [4, None], 0)
    assert after({"Origin": "http://127.0.0.1"}) == (409, [4, -1], 1)


@pytest.mark.heavy
def test_a_second_server_finds_another_port_and_ctrl_c_stops_it(project, serve):
    first, second = serve(project.path, "first"), serve(project.path, "first")
    assert first.url != second.url
    second.process.send_signal(signal.SIGINT)
    assert second.process.wait() == 0
    assert "first's usual port" in second.process.stderr.read()

"""A server that is busy, full, left by its clients, or told to stop."""

import http.client
import json
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import STORY

import rhetra
from rhetra.web.server import GRACE_SECONDS, run_server

pytestmark = pytest.mark.heavy

MINUTES_OF_WORK = (STORY + "\n\n") * 3000
SHORT_BODY = b'{"text": "It rained."}'


def send(server, text):
    """Without waiting for the answer."""
    connection = http.client.HTTPConnection("127.0.0.1", server.base_url.port, timeout=120)
    headers = {"Content-Type": "application/json"}
    connection.request("POST", "/v1/parse", json.dumps({"text": text}), headers)
    return connection


def announce_short(server):
    """A request that counts, but cannot be answered until `SHORT_BODY` is sent after it.

    Sent whole, it could pass a long one whose body is still arriving, and be gone uncounted.
    """
    connection = http.client.HTTPConnection("127.0.0.1", server.base_url.port, timeout=120)
    headers = {"Content-Type": "application/json", "Content-Length": str(len(SHORT_BODY))}
    connection.request("POST", "/v1/parse", headers=headers)
    return connection


def test_sixteen_clients_each_get_their_own_analysis(server, parser):
    texts = [f"It rained for {days} days, so we left." for days in range(32)]
    with ThreadPoolExecutor(16) as clients:
        answers = list(clients.map(lambda t: server.post("/v1/parse", json={"text": t}), texts))
    assert [rhetra.from_dict(answer.json()) for answer in answers] == list(parser.pipe(texts))


def test_a_long_text_does_not_hold_up_a_short_one(server):
    long = send(server, MINUTES_OF_WORK)
    server.wait_for_requests(1)
    assert server.post("/v1/parse", json={"text": "It rained."}).status_code == 200
    assert server.get("/health").json()["requests"] == 1
    long.close()
    server.wait_for_requests(0)


def test_a_full_server_sheds_and_stays_healthy_and_recovers_when_clients_leave(serve):
    server = serve("--jobs", 1, "--queue", 2)
    running = send(server, MINUTES_OF_WORK)
    server.wait_for_requests(1)
    leaving, staying = send(server, MINUTES_OF_WORK), announce_short(server)
    server.wait_for_requests(3)

    shed = server.post("/v1/parse", json={"text": MINUTES_OF_WORK})
    assert (shed.status_code, shed.headers["Retry-After"]) == (503, "1")
    health = {"status": "ok", "version": rhetra.__version__, "requests": 3, "capacity": 3}
    assert server.get("/health").json() == health

    staying.send(SHORT_BODY)
    leaving.close()
    running.close()
    assert json.load(staying.getresponse())["text"] == "It rained."
    server.wait_for_requests(0)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_stopping_finishes_what_it_can_and_tells_the_other_clients(serve, stop):
    server = serve("--jobs", 2)
    long, short = send(server, MINUTES_OF_WORK), announce_short(server)
    server.wait_for_requests(2)

    server.process.send_signal(stop)
    short.send(SHORT_BODY)
    assert short.getresponse().status == 200
    if stop == signal.SIGINT:  # twice means at once
        server.process.send_signal(stop)
    unfinished = long.getresponse()
    assert (unfinished.status, unfinished.headers["Retry-After"]) == (503, "1")
    assert server.process.wait(timeout=12 * GRACE_SECONDS) == 0
    assert ("timeout" in server.process.stderr.readline()) == (stop == signal.SIGTERM)


def test_a_port_that_is_taken_is_named(server, command):
    done = command("serve", "--port", server.base_url.port, "--jobs", 1)
    assert done.status == 1
    assert f"Port {server.base_url.port} is already in use" in done.err


def test_an_empty_host_does_not_mean_every_interface():
    with pytest.raises(rhetra.Error, match="--host is empty"):
        run_server(None, "", 0, pytest.fail)

"""`rhetra serve` under a steady load, and under an overload. Memory is read from Linux's /proc.

The clients run on the same machine, so they take a little of the server's processor time.
"""

import argparse
import http.client
import json
import random
import re
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from footprint import PARAGRAPH
from targets import Targets

CLIENTS, OVERLOAD_CLIENTS = 16, 200
# Padded with white space: a server that kept what it cannot serve would grow by this each time.
OVERLOAD_BYTES = 250_000
SENTENCES = re.split(r"(?<=\.) ", PARAGRAPH)


class Answer(NamedTuple):
    status: int
    """0 if the connection failed."""
    seconds: float
    retry_after: str | None = None


def body(seed: int) -> bytes:
    text = " ".join(random.Random(seed).sample(SENTENCES, len(SENTENCES)))
    return json.dumps({"text": text}).encode()


def call(port: int, content: bytes | None) -> Answer:
    """Parse the content, or with none ask for the server's health."""
    method, path = ("POST", "/v1/parse") if content else ("GET", "/health")
    start = time.perf_counter()
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=120)) as connection:
        try:
            connection.request(method, path, content, {"Content-Type": "application/json"})
            response = connection.getresponse()
            response.read()
        except (OSError, http.client.HTTPException):
            return Answer(0, time.perf_counter() - start)
    return Answer(response.status, time.perf_counter() - start, response.getheader("Retry-After"))


def megabytes(process: subprocess.Popen[str]) -> float:
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.search(r"VmRSS:\s*(\d+) kB", status).group(1)) * 1024 / 1e6


def note_times(targets: Targets, name: str, answers: list[Answer]) -> None:
    cuts = statistics.quantiles([a.seconds for a in answers], n=100, method="inclusive")
    targets.note(f"{name}, median, ms", 1000 * cuts[49])
    targets.note(f"{name}, 99th percentile, ms", 1000 * cuts[98])


def steady_load(targets: Targets, port: int, requests: int) -> None:
    alone = [call(port, body(seed)).seconds for seed in range(20)]
    words = f"{len(PARAGRAPH.split())} words a text"
    targets.note("One client, median, ms", 1000 * statistics.median(alone), words)
    start = time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as clients:
        answers = list(clients.map(lambda seed: call(port, body(seed)), range(requests)))
    targets.note(f"{CLIENTS} clients, requests a second", requests / (time.perf_counter() - start))
    note_times(targets, f"{CLIENTS} clients", answers)
    errors = sum(answer.status != 200 for answer in answers)
    targets.at_most(f"{CLIENTS} clients, errors in {requests:,} requests", errors, 0)


def overload(targets: Targets, port: int, server: subprocess.Popen[str], seconds: float) -> None:
    deadline = time.monotonic() + seconds

    def keep_calling(seed: int) -> list[Answer]:
        content, answers = body(seed).ljust(OVERLOAD_BYTES), []
        while time.monotonic() < deadline:
            answers.append(call(port, content))
            time.sleep(float(answers[-1].retry_after or 0))
        return answers

    before, memory, health = megabytes(server), [], []
    with ThreadPoolExecutor(OVERLOAD_CLIENTS) as clients:
        calls = clients.map(keep_calling, range(OVERLOAD_CLIENTS))
        while time.monotonic() < deadline:
            health.append(call(port, None))
            memory.append(megabytes(server))
            time.sleep(0.1)
        answers = [answer for of_client in calls for answer in of_client]
    served = sum(answer.status == 200 for answer in answers)
    shed = sum(answer.status == 503 and answer.retry_after is not None for answer in answers)
    name = f"{OVERLOAD_CLIENTS} clients"
    targets.note(f"{name}, served a second", served / seconds)
    bodies = f"{shed * OVERLOAD_BYTES / 1e6:.0f} MB of bodies"
    targets.at_least(f"{name}, shed with 503 and Retry-After", shed, 1, bodies)
    failed = len(answers) - served - shed + sum(answer.status != 200 for answer in health)
    targets.at_most(f"{name}, any other answer", failed, 0)
    note_times(targets, "Health route meanwhile", health)
    third = len(memory) // 3
    early, late = max(memory[:third]), max(memory[-third:])
    peaks = f"{before:.0f} MB before; peaks of {early:.0f} and {late:.0f}"
    targets.at_most("Memory, last third of the overload over its first", late / early, 1.05, peaks)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--requests", type=int, default=1000)
    arguments.add_argument("--overload-seconds", type=float, default=30)
    options = arguments.parse_args()
    targets = Targets()
    command = [sys.executable, "-m", "rhetra", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            announcement = server.stderr.readline()
            if not (address := re.search(r"127\.0\.0\.1:(\d+)", announcement)):
                sys.exit(announcement)
            steady_load(targets, int(address.group(1)), options.requests)
            overload(targets, int(address.group(1)), server, options.overload_seconds)
        finally:
            server.terminate()
    targets.finish()


if __name__ == "__main__":
    main()

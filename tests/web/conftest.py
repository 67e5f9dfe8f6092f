import re
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

import httpx
import pytest


class Served(httpx.Client):
    """A client of a real `rhetra serve`."""

    def __init__(self, process):
        self.process = process
        announcement = process.stderr.readline()
        assert "http://127.0.0.1:" in announcement, announcement + process.stderr.read()
        self.url = re.search(r"http://\S+", announcement).group()
        super().__init__(base_url=self.url, timeout=120, trust_env=False)

    def wait_for_requests(self, count):
        for _ in range(3000):
            if self.get("/health").json()["requests"] == count:
                return
            time.sleep(0.02)
        pytest.fail(f"The server never had {count} requests.")


@contextmanager
def serving(*options):
    command = [sys.executable, "-m", "rhetra", "serve", "--port", "0", *map(str, options)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            client = Served(process)
            yield client
            client.close()
        finally:
            process.kill()
        assert "Traceback" not in process.stderr.read()


@pytest.fixture(scope="session")
def server():
    with serving("--jobs", 2) as client:
        yield client


@pytest.fixture
def serve():
    """Start a server of the test's own."""
    with ExitStack() as servers:
        yield lambda *options: servers.enter_context(serving(*options))

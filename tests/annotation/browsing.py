"""What the tests of the page do in a tab, and a server that is quick to stop and start."""

import socket
import threading

import uvicorn
from playwright.sync_api import expect

from rhetra.annotation.store import WorkStore
from rhetra.web.annotation import make_app

expect.set_options(timeout=30_000)


class Server:
    """The command's application on uvicorn, in a thread, at the same address after each start."""

    def __init__(self, project):
        self._project, self._port = project, 0
        self.start()

    def start(self):
        account = self._project.enrol("first")
        listener = socket.create_server(("127.0.0.1", self._port))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._port = listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self._port}/{account.key}/"
        app = make_app(self._project, account, "127.0.0.1")
        self._uvicorn = uvicorn.Server(uvicorn.Config(app, ws="none", log_config=None))
        self._thread = threading.Thread(target=self._uvicorn.run, args=[[listener]])
        self._thread.start()

    def stop(self):
        self._uvicorn.should_exit = True
        self._thread.join()


def visit(page, url, state="Saved"):
    page.goto(url)
    expect(page.locator("#saving")).to_have_text(state)
    return page


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def answer(page, key, text, then="Enter"):
    press(page, key)
    page.keyboard.insert_text(text)
    press(page, then)


def shows(page, *decisions, state="Saved"):
    expect(page.locator(".decision")).to_have_text(list(decisions))
    expect(page.locator("#saving")).to_have_text(state)


def kill(server):
    """Stop the real command as a crash would."""
    server.process.kill()
    server.process.wait()


def saved(project, document=1):
    return WorkStore(project, "first").snapshot(document).work

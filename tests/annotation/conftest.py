import subprocess
import sys
import uuid
from types import SimpleNamespace

import pytest
from support import linked

from rhetra.annotation.edits import Edit, LinkChange, TopicChange
from rhetra.annotation.project import Project
from rhetra.annotation.store import WorkStore

BRIDGE = [
    "The old bridge closed in March.",
    "The council wants to repair it.",
    "A small ferry carries people across.",
    "The ferry costs nothing.",
    "Repairs begin in June.",
]


@pytest.fixture
def project(tmp_path):
    """Two documents; the first has the proposals 0 → 1, 1 → 2 and 2 → 3."""
    made = Project(tmp_path / "news.db", create=True)
    made.add(linked(BRIDGE, [(0, 1), (1, 2), (2, 3)], id="bridge"), "file")
    made.add(linked(["It rained.", "The rain stopped."], [(0, 1)], id="rain"), "file")
    return made


@pytest.fixture
def decide():
    """Save one edit of sentences that were untouched, as a page would."""

    def save(project, name, targets, topics=None, document=1):
        links = tuple(LinkChange(index, None, target) for index, target in enumerate(targets))
        marks = tuple(TopicChange(index, (), tuple(t)) for index, t in (topics or {}).items())
        store = WorkStore(project, project.enrol(name).name)
        store.apply(document, Edit(uuid.uuid4().hex, links, marks))
        return store

    return save


@pytest.fixture
def serve():
    """Start the real command; give its process, and the address that it printed."""
    processes = []

    def start(path, name, *options):
        call = [sys.executable, "-m", "rhetra", "annotate", path, "--annotator", name, *options]
        process = subprocess.Popen(call, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        processes.append(process)
        url = process.stdout.readline().strip()
        assert url.startswith("http://127.0.0.1:"), process.stderr.read()
        return SimpleNamespace(process=process, url=url)

    yield start
    for process in processes:
        process.kill()
        assert "Traceback" not in process.communicate()[1]


@pytest.fixture
def host():
    """Serve a project's page to the annotator "first", without the cost of a new process."""
    from annotation.browsing import Server

    servers = []

    def start(project):
        servers.append(Server(project))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()

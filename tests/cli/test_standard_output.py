import os
import resource
import subprocess
import sys

import pytest
from support import make

import rhetra

pytestmark = pytest.mark.heavy


@pytest.fixture
def tree(tmp_path):
    rows = [(first, 300, "NS", "cause") for first in range(299)]
    rhetra.write(make(["It rained on and on."] * 300, rows), tmp_path / "tree.json")
    return tmp_path / "tree.json"


@pytest.mark.parametrize(
    ("arguments", "unbuffered"),
    [
        ("convert {} - -f json", "1"),
        ("convert {} - -f json", ""),
        ("convert {} -", "1"),
        ("view {} -o -", "1"),
        ("stats {} --json", "1"),
    ],
)
def test_a_disk_that_fills_is_an_error(tree, tmp_path, arguments, unbuffered):
    with (tmp_path / "out").open("wb") as out:
        done = subprocess.run(
            [sys.executable, "-m", "rhetra", *arguments.format(tree).split()],
            stdout=out,
            stderr=subprocess.PIPE,
            text=True,
            env={**os.environ, "PYTHONUNBUFFERED": unbuffered, "PYTHONDONTWRITEBYTECODE": "1"},
            # A limit on file sizes cuts a write short, as a full disk does.
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        )
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "Standard output cannot be written" in done.stderr


def test_a_reader_that_leaves_early_ends_the_command_quietly(tree):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "rhetra", "convert", tree, "-", "-f", "json"]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, b"")

"""What the corpus tests share. Workers import it too, for the functions that finish a document."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil


def rows(count):
    return [{"id": f"d{n}", "text": f"Ferry {n} left, so we waited."} for n in range(count)]


def write_rows(path, tables):
    path.write_text("".join(json.dumps(table) + "\n" for table in tables), encoding="utf-8")
    return path


def pairs(tables):
    return [(table["id"], table["text"]) for table in tables]


def pairs_in(path):
    return pairs(map(json.loads, path.read_bytes().splitlines()))


def count_lines(path):
    return path.read_bytes().count(b"\n") if path.exists() else 0


def wait_until(is_so):
    deadline = time.monotonic() + 180
    while not (found := is_so()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@contextmanager
def started(*arguments, **options):
    """`rhetra parse` in a process group of its own, as a terminal would start it."""
    command = [sys.executable, "-m", "rhetra", "parse", *map(str, arguments)]
    # A test run in a shell's background ignores Ctrl-C, and the command would inherit that.
    options.setdefault("preexec_fn", lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    with psutil.Popen(
        command, stderr=subprocess.PIPE, text=True, start_new_session=True, **options
    ) as process:
        try:
            yield process
        finally:
            with suppress(psutil.NoSuchProcess):
                process.kill()


def id_unless_troublesome(document):
    if "deadly" in document.text:
        os.kill(os.getpid(), signal.SIGKILL)
    if "faulty" in document.text:
        raise MemoryError("no room")
    return document.id

"""Real processes, and real ways to stop them."""

import json
import os
import resource
import signal

import pytest
from corpus_support import (
    count_lines,
    id_unless_troublesome,
    is_gone,
    pairs,
    pairs_in,
    rows,
    started,
    wait_until,
    write_rows,
)
from support import run

import rhetra
from rhetra.batch import pool
from rhetra.batch.job import Job, as_line
from rhetra.inputs.request import Request

pytestmark = pytest.mark.heavy

COUNT = 60


@pytest.fixture(scope="module")
def expected(parser):
    return b"".join(map(as_line, parser.pipe(pairs(rows(COUNT)))))


def test_a_run_that_meets_every_mishap_ends_with_each_document_once(tmp_path, expected):
    out = tmp_path / "out.jsonl"
    tables = rows(COUNT)
    arguments = tmp_path / "in.jsonl", "-o", out, "--jobs", 2, "--resume"

    # A long text keeps a worker busy, so the run is still going when it is stopped.
    long = {"id": "long", "text": "The ferry left, so we waited. " * 20_000}
    write_rows(arguments[0], [*tables[:10], long, *tables[10:20]])
    with started(*arguments) as process:
        wait_until(lambda: count_lines(out) == 10)
        workers = process.children()
        process.kill()
    assert len(workers) == 2
    wait_until(lambda: all(map(is_gone, workers)))

    write_rows(arguments[0], [*tables[:20], long, *tables[20:30]])
    with started(*arguments) as process:
        wait_until(lambda: count_lines(out) == 20)
        workers = process.children()
        os.killpg(process.pid, signal.SIGINT)
        message = process.communicate()[1]
    assert message == f"{out}: stopped with 10 parsed, 10 done before; add --resume to go on.\n"
    assert process.returncode == 130
    assert all(map(is_gone, workers))

    write_rows(arguments[0], tables)
    room = out.stat().st_size + 2000  # a limit on file sizes fails a write as a full disk does
    with started(
        *arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    ) as process:
        message = process.communicate()[1]
    assert (process.returncode, message.count("\n")) == (1, 1)
    assert "make room, and run again with --resume" in message
    assert 20 < len(pairs_in(out)) < COUNT

    with started(*arguments) as process:
        wait_until(process.children)[0].kill()
        message = process.communicate()[1]
    assert process.returncode == 0
    assert "A worker died (signal 9)" in message
    assert out.read_bytes() == expected
    assert sorted(os.listdir(tmp_path)) == ["in.jsonl", "out.jsonl"]


def test_a_text_that_kills_workers_or_breaks_the_parser_costs_only_itself():
    texts = ["It rained.", "A deadly text.", "A faulty text.", "Too long. " * 9, "We left."]
    requests = [Request(text, str(number)) for number, text in enumerate(texts)]
    job = Job(None, "cpu", 50, id_unless_troublesome)
    first, deadly, faulty, long, last = (o.result for o in pool.in_processes(job, requests, 1))
    assert (first, last) == ("0", "4")
    assert "every worker that took it died (signal 9)" in str(deadly)
    assert "MemoryError: no room" in str(faulty)
    assert "past the limit of 50" in str(long)


def test_workers_read_only_so_far_ahead():
    taken = []
    requests = (taken.append(n) or Request("It rained.") for n in range(100_000))
    outcomes = pool.in_processes(Job(None, "cpu", 50, as_line), requests, 1)
    next(outcomes)
    outcomes.close()
    assert len(taken) < 300


def test_workers_that_cannot_start_stop_the_run(monkeypatch, tmp_path):
    with pytest.raises(rhetra.ModelError, match="manifest"):
        list(pool.in_processes(Job(str(tmp_path), "cpu", 50, as_line), [Request("Hi.")], 1))
    monkeypatch.setattr(pool, "_START", "raise SystemExit(3)")
    with pytest.raises(rhetra.Error, match=r"before they have loaded the model \(status 3\)"):
        list(pool.in_processes(Job(None, "cpu", 50, as_line), [Request("Hi.")], 1))


def test_workers_serve_other_outputs_and_pass_on_warnings(tmp_path, parser):
    russian = {"id": "../ru", "text": "Паром ушёл рано, поэтому мы долго ждали на берегу реки."}
    lines = "".join(json.dumps(row) + "\n" for row in [*rows(8), russian]).encode()
    done = run("parse", "--id-field", "id", "-o", tmp_path / "out", "--jobs", 2, stdin=lines)
    assert done.returncode == 0
    assert "'../ru' does not look like English" in done.stderr
    assert rhetra.read(tmp_path / "out")[1:] == list(parser.pipe(pairs(rows(8))))

"""A real Ray, in processes of its own, which listens and connects on the loopback address alone."""

import ipaddress
import json
import os
import re
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress

import psutil
import pytest
from corpus_support import count_lines, is_gone, pairs, rows, started, wait_until, write_rows
from support import ROOT

import rhetra
from rhetra.batch.job import as_line
from rhetra.integrations.ray_session import KEEP_TO_THIS_MACHINE

pytestmark = pytest.mark.heavy

HOLD_A_RAY = """
import sys
from rhetra.integrations.ray_session import ray_session
with ray_session("local", 2):
    import ray
    print(ray.get_runtime_context().gcs_address, flush=True)
    sys.stdin.read()
"""
A_DEADLY_TEXT = """
import json, sys
from corpus_support import id_unless_troublesome
from rhetra.batch.job import Job
from rhetra.integrations import ray_run
from rhetra.inputs.request import Request
ray_run._ROUND_A_WORKER, ray_run.ATTEMPTS = 1200, 1  # three texts a round, and one death
texts = ["It rained.", "A deadly text.", "Half \\ud83d", "We left."]
requests = [Request(text, str(number)) for number, text in enumerate(texts)]
job = Job(None, "cpu", 50, id_unless_troublesome)
print(json.dumps([str(o.result) for o in ray_run.on_ray(job, requests, sys.argv[1], 1)]))
"""


@pytest.fixture(scope="module")
def env():
    """Ray keeps a token in the home folder, and its sockets need a short path."""
    with tempfile.TemporaryDirectory() as folder:
        others = {name: value for name, value in os.environ.items() if not name.startswith("RAY_")}
        path = os.pathsep.join([str(ROOT / "tests"), *filter(None, sys.path)])
        yield {**others, "HOME": folder, "RAY_TMPDIR": folder, "PYTHONPATH": path}


def python(script, *arguments, env, **options):
    command = [sys.executable, "-c", script, *arguments]
    done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def describe(processes):
    """Each one's command line, and every address that any of them listens on or talks to."""
    commands, addresses = {}, set()
    for process in processes:
        with suppress(psutil.Error):
            commands[process] = " ".join(process.cmdline())
            for link in process.net_connections():
                addresses |= {
                    ipaddress.ip_address(end.ip) for end in (link.laddr, link.raddr) if end
                }
    return commands, {getattr(address, "ipv4_mapped", None) or address for address in addresses}


def test_a_run_on_ray_survives_a_killed_worker_and_gives_the_local_documents(tmp_path, env, parser):
    tables, out = rows(60), tmp_path / "out.jsonl"
    expected = list(map(as_line, parser.pipe(pairs(tables))))
    out.write_bytes(b"".join(expected[:5]) + expected[5][:40])
    source = write_rows(tmp_path / "in.jsonl", [*tables, {"text": "Too long. " * 9}])
    arguments = "--ray", source, "-o", out, "--jobs", 2, "--resume", "--max-length", 50
    with started(*arguments, env=env, stdout=subprocess.PIPE) as process:
        wait_until(lambda: count_lines(out) > 5 or process.poll() is not None)
        process.suspend()  # it hands out the tasks, so some are still to come
        commands, addresses = describe([process, *process.children(recursive=True)])
        next(child for child, command in commands.items() if "RhetraWorker" in command).kill()
        assert count_lines(out) < len(tables)
        process.resume()
        printed, messages = process.communicate(timeout=300)
    assert (printed, "warning: Ray: A worker died" in messages) == ("", True)
    assert out.read_bytes() == b"".join(expected)
    assert process.returncode == 1
    assert "in.jsonl, line 61: The text 'in:61' has 90 characters" in messages
    assert "55 parsed, 5 done before, 1 failed" in messages
    assert addresses
    assert all(address.is_loopback for address in addresses)
    assert not any("dashboard/dashboard.py" in command for command in commands.values())
    wait_until(lambda: all(map(is_gone, commands)))


@pytest.fixture(scope="module")
def cluster(env):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HOLD_A_RAY], env=env, **pipes) as head:
        address = head.stdout.readline().decode().strip()
        assert address.startswith("127.0.0.1:")
        yield {**env, **KEEP_TO_THIS_MACHINE, "RAY_ADDRESS": address}


def test_on_a_running_cluster_a_deadly_text_costs_only_itself(cluster):
    first, deadly, *others = json.loads(python(A_DEADLY_TEXT, cluster["RAY_ADDRESS"], env=cluster))
    assert [first, *others] == ["0", "2", "3"]
    assert "every worker that took it died" in deadly


def test_the_example_in_the_guide(cluster, parser, tmp_path):
    guide = (ROOT / "docs" / "guides" / "corpora.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"```py\n(.*?)```", guide, re.DOTALL)
    printed = python(example, env=cluster, cwd=tmp_path).splitlines()
    assert f"rain {len(parser('It rained, so we left.').edus)}" in printed


def test_the_class_takes_each_of_rays_batch_formats(parser, monkeypatch):
    import pandas
    import pyarrow

    from rhetra.integrations.ray import BatchParser

    monkeypatch.setattr("rhetra.batch.job.load", lambda *_, **__: parser)
    parse = BatchParser(text_field="body")
    columns = {"id": [1, 2], "body": ["It rained, so we left.", None]}
    for batch in (columns, pandas.DataFrame(columns), pyarrow.table(columns)):
        good, bad = pyarrow.table(parse(batch)).to_pylist()
        assert rhetra.from_dict(json.loads(good["document"])) == parser(good["body"], id="1")
        assert (good["error"], bad["document"], bad["id"]) == ("", "", 2)
        assert "the text is null" in bad["error"]
    with pytest.raises(rhetra.InputError, match="no column 'body'"):
        parse({"text": ["It rained."]})
    with pytest.raises(rhetra.InputError, match="already has a column 'error'"):
        parse({**columns, "error": ["", ""]})


def test_long_ids_beside_a_null_are_kept_or_refused_but_never_rounded():
    import pyarrow

    from rhetra.integrations.ray import BatchParser

    def as_ray_makes_numpy(table):
        return {name: table[name].to_numpy() for name in table.column_names}

    def ids_given(batch):
        return [
            json.loads(row)["id"] for row in pyarrow.table(parse(batch))["document"].to_pylist()
        ]

    parse, texts = BatchParser("fast"), ["Yes."] * 3
    long = pyarrow.table({"id": [1234567890123456789, None, 1234567890123456790], "text": texts})
    assert ids_given(long) == ["1234567890123456789", None, "1234567890123456790"]
    for batch in (as_ray_makes_numpy(long), long.to_pandas()):
        with pytest.raises(rhetra.InputError, match='batch_format="pyarrow"'):
            parse(batch)
    short = pyarrow.table({"id": [1, None, 2], "text": texts})
    assert ids_given(as_ray_makes_numpy(short)) == ["1", None, "2"]


def test_an_address_where_nothing_answers_is_one_line(command, tmp_path):
    source = write_rows(tmp_path / "in.jsonl", rows(1))
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # held, but not listening
        address = f"127.0.0.1:{ours.getsockname()[1]}"
        done = command("parse", source, "--ray", address, "-o", tmp_path / "out.jsonl")
        assert (done.status, done.err.count("\n")) == (1, 1)
        assert f"No Ray answers at {address}" in done.err
        for wrong in ([f"ray://{address}"], [address, "local"], [address, "--device", "cuda"]):
            assert command("parse", source, "--ray", *wrong).status == 2
    assert os.listdir(tmp_path) == ["in.jsonl"]


def test_without_the_extra_it_says_how_to_install_it(command, monkeypatch):
    monkeypatch.setattr("rhetra._helpers.extras.find_spec", lambda name: None)
    assert "rhetra[ray]" in command("parse", "--ray").err

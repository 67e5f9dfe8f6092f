"""A parser travels as its model's name and options, and loads again on arrival."""

import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import rhetra

TEXTS = ["We left early, because it rained.", "Nobody minded. The inn was warm."]


def test_a_pickle_is_small_and_keeps_the_options():
    parser = rhetra.load("fast", threads=1, max_length=50)
    data = pickle.dumps(parser)
    assert len(data) < 500
    copy = pickle.loads(pickle.dumps(pickle.loads(data)))
    assert copy(TEXTS[0]) == parser(TEXTS[0])
    with pytest.raises(rhetra.InputError, match="limit of 50"):
        copy("Long. " * 10)


def test_a_folder_is_found_from_another_working_folder(tmp_path, monkeypatch):
    shutil.copytree(Path(rhetra.__file__).parent / "models" / "fast", tmp_path / "mine")
    monkeypatch.chdir(tmp_path)
    parser = rhetra.load("mine")
    monkeypatch.chdir(tmp_path.parent)
    assert pickle.loads(pickle.dumps(parser))(TEXTS[0]) == parser(TEXTS[0])


# In a process of its own, since the test runner's has other libraries' threads, unsafe to fork.
IN_A_POOL = f"""
import multiprocessing, pickle, sys, rhetra
parser = rhetra.load("fast", threads=2)
expected = [pickle.loads(pickle.dumps(parser))(text) for text in {TEXTS}]
with multiprocessing.get_context(sys.argv[1]).Pool(1) as pool:
    assert pool.map_async(parser, {TEXTS}).get(timeout=60) == expected
"""
DROPPED_IN_A_FORK = """
import gc, os, signal, sys, rhetra
parents = rhetra.load("fast", threads=4)
parents("It rained, so we left.")
if os.fork() == 0:
    signal.alarm(60)
    own = rhetra.load("fast", threads=4)
    own("It rained.")
    del parents
    gc.collect()
    own("We left.")
    os._exit(0)
sys.exit(os.wait()[1] != 0)
"""


@pytest.mark.heavy
@pytest.mark.parametrize("start", ["spawn", "fork"])
def test_a_pool_of_processes_can_use_it(start):
    assert subprocess.run([sys.executable, "-c", IN_A_POOL, start]).returncode == 0


@pytest.mark.heavy
def test_a_forked_process_can_drop_its_parents_parser():
    assert subprocess.run([sys.executable, "-c", DROPPED_IN_A_FORK]).returncode == 0

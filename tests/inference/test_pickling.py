"""A parser travels as its model's name and options, and loads again on arrival."""

import multiprocessing
import pickle
import shutil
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


@pytest.mark.heavy
@pytest.mark.parametrize("start", ["spawn", "fork"])
def test_a_pool_of_processes_can_use_it(parser, start):
    expected = [pickle.loads(pickle.dumps(parser))(text) for text in TEXTS]
    with multiprocessing.get_context(start).Pool(1) as pool:
        assert pool.map_async(parser, TEXTS).get(timeout=120) == expected

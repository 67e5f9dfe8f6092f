"""`rhetra.training.train` and `export`."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import tiny

import rhetra
from rhetra.training import export, train

pytestmark = pytest.mark.heavy

# Release 7ee2687 began this run with these settings, and was stopped after one epoch.
STOPPED_RUN = Path(__file__).with_name("stopped-run-v1")
SETTINGS = {"epochs": 2, "patience": 0}
SETTINGS |= dict.fromkeys(("lstm_width", "segmenter_width", "word_width", "type_width"), 2)


@pytest.fixture
def call(tmp_path):
    rhetra.write(tiny.treebank(2, 0), tmp_path / "train.jsonl")
    rhetra.write(tiny.treebank(1, 1), tmp_path / "dev.jsonl")
    paths = {"train": str(tmp_path / "train.jsonl"), "dev": [tmp_path / "dev.jsonl"]}
    return paths | {"output": tmp_path / "run", "settings": SETTINGS}


def test_importing_them_does_not_import_torch():
    code = "import sys; from rhetra.training import train, export; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


@pytest.mark.filterwarnings("ignore:Only dev has")
def test_a_program_trains_follows_and_exports_a_run(call, tmp_path):
    lines, steps = [], []
    scores = train("koto-lstm", **call, log=lines.append, progress=lambda *s: steps.append(s))
    assert (steps[0], steps[-1]) == (("trees", 1, 4), ("trees", 4, 4))
    assert sum(line.startswith("trees, epoch") for line in lines) == 2
    table = export(call["output"], str(tmp_path / "model"))
    assert {name: run for name, run, *_ in table.rows} == scores
    assert rhetra.load(tmp_path / "model")("It rained, so we left.").tree is not None


@pytest.mark.filterwarnings("ignore:Only dev has")
def test_a_run_of_version_1_resumes_with_the_loss_that_it_began_with(call, tmp_path):
    shutil.copytree(STOPPED_RUN, call["output"])
    with pytest.raises(rhetra.InputError, match="another recipe"):
        train("koto-lstm", **call | {"settings": SETTINGS | {"seed": 1}})
    rhetra.write(tiny.treebank(1, 2), tmp_path / "other.jsonl")
    with pytest.raises(rhetra.InputError, match="other data"):
        train("koto-lstm", **call | {"dev": tmp_path / "other.jsonl"})
    steps = []
    with pytest.warns(rhetra.RhetraWarning, match="goes on with split_loss=printed"):
        train("koto-lstm", **call, progress=lambda *step: steps.append(step))
    assert steps[0] == ("trees", 3, 4)
    export(call["output"], tmp_path / "model")
    manifest = json.loads((tmp_path / "model" / "manifest.json").read_text())
    assert manifest["recipe"]["split_loss"] == "printed"

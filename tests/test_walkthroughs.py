import shutil

import pytest
from support import ROOT
from walkthroughs import follow

import rhetra

pytestmark = pytest.mark.heavy


def test_chunking_for_retrieval(tmp_path):
    shutil.copytree(ROOT / "docs" / "examples", tmp_path / "docs" / "examples")
    found = follow("retrieval", tmp_path).partition("Found in handbook on pages")[2]
    assert "under Greenhouse handbook > Watering > The pump" in found
    assert "its filter is blocked" in found


def test_annotating_and_scoring(tmp_path):
    assert "parseval:original" in follow("treebank", tmp_path)
    assert "stayed in port" in (tmp_path / "differences.html").read_text(encoding="utf-8")
    assert (tmp_path / "ferry.db").exists()


def test_training(tmp_path, tiny_model):
    import tiny

    for seed, split in enumerate(["train", "dev", "test"], start=10):
        rhetra.write(tiny.treebank(6, seed), tmp_path / "my-treebank" / split, format="json")
    smaller = {"default --from default ": f"default --from {tiny_model.folder} --epochs 1 "}
    printed = follow("training", tmp_path, smaller)
    assert "parseval:original" in printed
    assert printed.split("The root's relation is")[1].strip() in {
        "cause",
        "concession",
        "list",
        "sequence",
    }

"""The guide that explains the relations, against the relations that the models have."""

import json
import re

import pytest
from support import ROOT

import rhetra

GUIDE = (ROOT / "docs" / "guides" / "concepts.md").read_text(encoding="utf-8")
ROWS = re.findall(r"^\| `([a-z-]+)` \| (.+) \| (.+) \|$", GUIDE, re.MULTILINE)


def nuclearity(example):
    """Slashes part the EDUs, and nuclei are bold."""
    roles = "".join("N" if edu.startswith("**") else "S" for edu in example.split(" / "))
    return "NN" if roles.count("N") > 1 else roles


@pytest.mark.parametrize("model", ["default", "fast"])
def test_each_of_a_models_relations_has_an_example_that_the_model_could_give(model):
    manifest = ROOT / "src" / "rhetra" / "models" / model / "manifest.json"
    labels = json.loads(manifest.read_text(encoding="utf-8"))["settings"]["labels"]
    assert sorted(name for name, _, _ in ROWS) == sorted({name for _, name in labels})
    assert [name for name, _, example in ROWS if [nuclearity(example), name] not in labels] == []
    assert f"## The {len(ROWS)} relations" in GUIDE


def test_the_meanings_are_those_that_the_viewer_gives():
    assert [meaning for _, meaning, _ in ROWS] == [rhetra.gloss(name) for name, _, _ in ROWS]

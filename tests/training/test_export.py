"""Torch and ONNX Runtime agree, at other sizes than those that the export traced."""

import json

import numpy as np
import onnx
import pytest
import tiny

import rhetra
from rhetra.inference.linking import COHESION_FEATURES, REACH
from rhetra.inference.loading import open_model
from rhetra.inference.model_folder import BUNDLED, read_manifest
from rhetra.inference.onnx_network import ENCODER, FLOAT_ENCODER, Graph
from rhetra.inference.pipeline import Analysis
from rhetra.training.recipes.files import load_recipe, recipe_from
from rhetra.training.runs.folder import open_run

pytestmark = pytest.mark.heavy


@pytest.fixture(scope="module")
def trained(tiny_model):
    return open_run(tiny_model.run).learner.model


@pytest.fixture(scope="module")
def exported(tiny_model):
    return open_model(tiny_model.folder)


def assert_close(ours, theirs, share):
    """The error is a small share of the values' own spread."""
    assert ours.shape == theirs.shape
    assert np.sqrt(np.mean((ours - theirs) ** 2)) < share * theirs.std()


@pytest.mark.parametrize("graph", [ENCODER, FLOAT_ENCODER])
@pytest.mark.parametrize("length", [3, 60])
def test_the_encoders_agree(trained, tiny_model, graph, length):
    ids = np.random.default_rng(0).integers(4, 280, size=length)
    outputs = Graph(tiny_model.folder / graph)({"ids": ids})
    vectors, units = trained.network.encode(ids)
    assert_close(outputs["vectors"], vectors, 0.05)
    assert_close(outputs["units"], units, 0.05)


@pytest.mark.parametrize("size", [2, 23, 70])
def test_the_heads_agree(trained, exported, size):
    rng = np.random.default_rng(size)
    pooled = rng.normal(size=(size, 3, 32)).astype(np.float32)
    codes = np.array([0, *rng.integers(1, 4, size=size - 1), 0])
    cuts = np.array([sorted(rng.choice(size + 1, 3, replace=False)) for _ in range(30)])
    ours, theirs = (model.network.tree_scorer(pooled, codes) for model in (exported, trained))
    assert_close(ours.priors, theirs.priors, 0.05)
    assert_close(ours.splits(cuts), theirs.splits(cuts), 0.05)
    assert_close(ours.labels(cuts), theirs.labels(cuts), 0.05)
    cohesion = rng.random((size, REACH, COHESION_FEATURES), dtype=np.float32)
    links = [model.network.link_logits(pooled, cohesion) for model in (exported, trained)]
    np.testing.assert_allclose(*links, atol=0.1)


def test_they_give_the_same_documents(trained, exported):
    stories = [document.text for document in tiny.treebank(8, seed=3)]
    ours, theirs = (
        [Analysis(m, story).document() for story in stories] for m in (exported, trained)
    )
    report = rhetra.evaluate(theirs, ours)
    assert report.segmentation.f1 == report.full.f1 == 100


@pytest.mark.parametrize("folder", BUNDLED.values(), ids=BUNDLED)
def test_the_gpus_graph_has_only_standard_operators_and_matches_the_cpus(folder):
    nodes = onnx.load(folder / FLOAT_ENCODER, load_external_data=False).graph.node
    assert not [node.op_type for node in nodes if node.domain or "Quantize" in node.op_type]
    ids = open_model(folder).tokenizer.encode(" It rained, so we left before dark.").ids
    integers, floats = (
        Graph(folder / name)({"ids": np.array(ids)}) for name in (ENCODER, FLOAT_ENCODER)
    )
    assert_close(integers["vectors"], floats["vectors"], 0.2)


@pytest.mark.parametrize(
    ("name", "recipe", "setting"),
    [("default", "student", "bfloat16=true"), ("fast", "fast", "teacher=default")],
)
def test_a_bundled_model_has_the_recipe_that_rebuilds_it(name, recipe, setting):
    shipped = recipe_from(read_manifest(BUNDLED[name]).recipe | {"notes": ""}, name)
    assert shipped == load_recipe(recipe, ["language=en", setting])


def test_a_model_folder_names_no_folder_of_its_makers(tiny_inputs, tiny_model):
    private = str(tiny_inputs.recipe.parent.resolve()).encode()
    assert [path for path in tiny_model.folder.iterdir() if private in path.read_bytes()] == []


def test_the_card_has_the_dev_scores(tiny_model):
    scores = json.loads((tiny_model.folder / "manifest.json").read_text())["dev_scores"]
    assert f"| full | {scores['full']:.1f} |" in (tiny_model.folder / "README.md").read_text()

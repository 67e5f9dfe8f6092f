"""An encoder that loses attention heads and feed-forward units while it trains."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
import tiny
import torch
from torch import nn

import rhetra
from rhetra import training
from rhetra.inference.loading import open_model
from rhetra.training.core.objectives import TrainingData
from rhetra.training.multitask.pruning import GatedLinear, prune
from rhetra.training.recipes.files import load_recipe
from rhetra.training.runs.folder import open_run, start_run

pytestmark = pytest.mark.heavy


@pytest.fixture(scope="module")
def pruned(tiny_inputs, tmp_path_factory):
    folder, data = tmp_path_factory.mktemp("pruned"), tiny_inputs.data
    settings = {"attention_heads": 1, "feed_forward_units": 24, "encoder.pruned_by": 0.5}
    settings |= {"trees.epochs": 1, "links.epochs": 1}
    training.train(
        tiny_inputs.recipe, train=data, dev=data, output=folder / "run", settings=settings
    )
    training.export(folder / "run", folder / "model")
    return folder


def test_the_parts_that_the_loss_needs_least_go_first():
    linear = nn.Linear(8, 1, bias=False)
    linear.weight.data[0] = torch.tensor([5, 5, 0.1, 0.1, -3, -3, 1, 1])
    gated = GatedLinear(linear, parts=4, wanted=2)
    gated(torch.ones(3, 8, requires_grad=True)).sum().backward()
    prune(gated, 0.2)
    assert gated.gates.tolist() == [1, 0, 1, 1]
    prune(gated, 1)
    assert gated.gates.tolist() == [1, 0, 1, 0]
    assert gated(torch.ones(8)).item() == 4


def test_cutting_out_the_pruned_parts_changes_no_output(pruned, tmp_path):
    shutil.copytree(pruned / "run", tmp_path / "run")
    for stage in ("trees", "links"):
        (tmp_path / "run" / f"{stage}.safetensors").unlink()
    encoder = open_run(tmp_path / "run").learner.network.encoder
    (layer,) = encoder.tuned
    windows = [torch.randn(size, 32, generator=torch.Generator().manual_seed(0)) for size in (9, 5)]
    assert layer.output.dense.gates.sum() == 24
    before = encoder.upper(*windows)
    encoder.finish()
    assert layer.intermediate.dense.weight.shape == (24, 32)
    assert layer.attention.self.value.weight.shape == (16, 32)
    torch.testing.assert_close(encoder.upper(*windows), before, atol=1e-4, rtol=0)


def test_a_later_stage_tunes_the_smaller_encoder_and_can_be_reopened(tiny_inputs, tmp_path):
    keys = ["attention_heads=1", "feed_forward_units=24", "encoder.pruned_by=1", "epochs=1"]
    recipe = load_recipe(str(tiny_inputs.recipe), keys)
    pruning = recipe.stages[0]
    recipe = replace(recipe, stages=[pruning, replace(pruning, name="repair", pruned_by=0.0)])
    data = TrainingData(tiny.treebank(20, 0)[:12], tiny.treebank(1, 1))
    start_run(tmp_path, recipe, data).train(pruning)
    resumed = start_run(tmp_path, recipe, data)
    resumed.train(recipe.stages[1])
    trained, reopened = (
        run.learner.network.encoder.tuned[0].output.dense.weight
        for run in (resumed, open_run(tmp_path))
    )
    assert trained.shape == (32, 24)
    assert torch.equal(trained, reopened)


def test_the_pruned_model_is_exported_and_parses(pruned):
    ids = np.random.default_rng(0).integers(4, 280, size=40)
    trained = open_run(pruned / "run").learner.network.encode(ids)[0]
    exported = open_model(pruned / "model").network.encode(ids)[0]
    assert np.sqrt(np.mean((trained - exported) ** 2)) < 0.06 * exported.std()
    gold = tiny.treebank(10, seed=2)
    report = rhetra.evaluate(gold, rhetra.load(pruned / "model").pipe(d.text for d in gold))
    assert report.full.f1 > 80


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (["attention_heads=8"], "give pruned_by to a stage that trains the encoder"),
        (["attention_heads=8", "links.pruned_by=0.5"], "give pruned_by to a stage that trains"),
        (["attention_heads=8", "encoder.pruned_by=0.05"], "must be more than warm_up"),
        (["attention_heads=8", "adapter_rank=4"], "adapters leave an encoder whole"),
        (["int8=true", "bfloat16=true"], "choose int8 or bfloat16"),
    ],
)
def test_keys_that_cannot_go_together_are_refused(changes, message):
    with pytest.raises(rhetra.InputError, match=message):
        load_recipe("default", changes)

"""Starting from a bundled model."""

import numpy as np
import pytest
import tiny

import rhetra
from rhetra.inference.loading import open_model
from rhetra.inference.model_folder import BUNDLED
from rhetra.inference.pipeline import Analysis
from rhetra.training.core.objectives import TrainingData
from rhetra.training.recipes.files import load_recipe
from rhetra.training.runs.folder import start_run

pytestmark = pytest.mark.heavy

TEXT = "The pump failed because it was old. We fixed the pump, and it works. The gate is next."


@pytest.mark.parametrize("name", BUNDLED)
def test_its_heads_come_back_from_onnx_as_they_were(tmp_path, name):
    data = TrainingData(tiny.link_corpus(1, 0), tiny.link_corpus(1, 1))
    learner = start_run(tmp_path, load_recipe("default", [f"start_from={name}"]), data).learner
    assert [stage.name for stage in learner.stages] == ["links"]
    learner.task(learner.stages[0])
    ours, theirs = (Analysis(m, TEXT) for m in (learner.model, open_model(BUNDLED[name])))
    assert ours.units() == theirs.units()
    np.testing.assert_allclose(ours.splits, theirs.splits, atol=0.01)
    np.testing.assert_allclose(ours.link_probs(), theirs.link_probs(), atol=0.01)


@pytest.mark.filterwarnings("ignore::rhetra.RhetraWarning")
def test_it_learns_a_few_documents_own_labels_and_keeps_its_links(command, parser, tmp_path):
    rhetra.write(tiny.treebank(8, 0), tmp_path / "train.jsonl")
    rhetra.write(tiny.treebank(2, 1), tmp_path / "dev.jsonl")
    data = ["--train", tmp_path / "train.jsonl", "--dev", tmp_path / "dev.jsonl"]
    options = ["--from", "default", "--epochs", 2]
    assert command("train", "default", *data, "-o", tmp_path / "run", *options).status == 0
    assert command("export", tmp_path / "run", "-o", tmp_path / "model").status == 0
    adapted, gold = rhetra.load(tmp_path / "model"), tiny.treebank(3, 2)
    assert rhetra.evaluate(gold, adapted.pipe(d.text for d in gold)).full.f1 > 80
    assert adapted(TEXT).chains == parser(TEXT).chains != ()

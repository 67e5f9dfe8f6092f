import math
import random
import shutil
from dataclasses import replace

import pytest
import tiny
import torch
from support import make

import rhetra
from rhetra.training.core.loop import train_stage
from rhetra.training.core.objectives import ParameterGroup, Task, TrainingData
from rhetra.training.core.oracle import Oracle
from rhetra.training.exporting.folder import export_run
from rhetra.training.multitask.encoder import Encoder
from rhetra.training.multitask.tree_head import TreeHead
from rhetra.training.multitask.tree_loss import Passage, tree_loss
from rhetra.training.recipes.files import load_recipe
from rhetra.training.recipes.keys import Stage
from rhetra.training.runs.folder import start_run

pytestmark = pytest.mark.heavy


@pytest.fixture
def recipe(tiny_inputs):
    whole = load_recipe(str(tiny_inputs.recipe))
    return replace(whole, stages=[replace(whole.stages[0], epochs=2)])


@pytest.fixture
def data():
    return TrainingData(tiny.treebank(3, 0), tiny.treebank(1, 1))


def test_a_trained_model_parses_text_that_it_has_not_seen(tiny_parser):
    gold = tiny.treebank(10, seed=2)
    report = rhetra.evaluate(gold, tiny_parser.pipe(document.text for document in gold))
    assert report.segmentation.f1 > 95
    assert report.full.f1 > 90 > 50 > rhetra.evaluate(gold, rhetra.baseline(gold)).full.f1


def test_it_learns_links_too(tiny_parser):
    gold = tiny.link_corpus(10, seed=2)
    predicted = [tiny_parser(document.text, sentences=document.sentences) for document in gold]
    assert rhetra.evaluate(gold, predicted).link.f1 > 80
    assert rhetra.evaluate(gold, rhetra.baseline(gold)).link.f1 < 50


def test_the_loss_of_a_head_that_knows_nothing_is_that_of_guessing():
    head = TreeHead(width=4, labels=2, dropout=0)
    for parameter in head.parameters():
        torch.nn.init.zeros_(parameter)
    tree = make("abcd", [(0, 4, "NS", "r"), (1, 4, "NS", "r"), (1, 3, "NN", "s")]).tree
    passage = Passage(Oracle(tree), 0, torch.ones(4, 3, 4), torch.tensor([0, 1, 1, 1, 0]))
    loss = tree_loss(head, passage, [("NS", "r"), ("NN", "s")], 0, random.Random(0))
    splits, labels = math.log(3) + math.log(2), 3 * math.log(2)
    assert loss.item() == pytest.approx(1.1 * splits + labels)


def test_a_stopped_run_resumes_and_ends_as_an_unbroken_one(recipe, data, tmp_path):
    def stop_in_second_epoch(step):
        if step.done == 5:
            raise KeyboardInterrupt

    stage, steps = recipe.stages[0], []
    start_run(tmp_path / "whole", recipe, data).train(stage)
    with pytest.raises(KeyboardInterrupt):
        start_run(tmp_path / "broken", recipe, data).train(stage, stop_in_second_epoch)
    with pytest.raises(rhetra.InputError, match="has not finished"):
        export_run(start_run(tmp_path / "broken", recipe, data), tmp_path / "model")
    start_run(tmp_path / "broken", recipe, data).train(stage, steps.append)
    assert steps[0].done == 4
    weights = [(tmp_path / run / "encoder.safetensors").read_bytes() for run in ("whole", "broken")]
    assert weights[0] == weights[1]
    with pytest.raises(rhetra.InputError, match="another recipe or other data"):
        start_run(tmp_path / "whole", replace(recipe, seed=1), data)


@pytest.mark.filterwarnings("ignore:On dev")
def test_a_model_without_links_replaces_one_with_them(recipe, data, tiny_model, tmp_path):
    shutil.copytree(tiny_model.folder, tmp_path / "model")
    (tmp_path / "model" / "notes.txt").write_text("mine")
    run = start_run(tmp_path / "run", recipe, data)
    run.train(recipe.stages[0])
    export_run(run, tmp_path / "model")
    assert not (tmp_path / "model" / "links.onnx").exists()
    assert (tmp_path / "model" / "notes.txt").read_text() == "mine"
    document = rhetra.load(tmp_path / "model")(data.dev[0].text)
    assert document.tree is not None
    assert (document.links, document.chains) == (None, None)


def test_early_stopping_ends_the_stage_and_keeps_the_best_epoch(tmp_path):
    model = torch.nn.Linear(1, 1, bias=False)
    weights, scores = [], iter([10, 30, 20, 30, 99])

    class Drifting:
        def examples(self, data):
            return data

        def loss(self, example, progress, rng):
            return model.weight.sum()

        def score(self, examples):
            weights.append(model.weight.item())
            return {"other": -len(weights), "watched": next(scores)}

    history = train_stage(
        Stage(name="s", epochs=9, patience=2),
        Task(Drifting(), [ParameterGroup(model, 0.1)]),
        TrainingData([1, 2], [3]),
        seed=0,
        checkpoint=tmp_path / "checkpoint",
        report=lambda step: None,
    )
    assert len(history) == len(set(weights)) == 4
    assert model.weight.item() == weights[1]


def test_a_run_draws_its_curve(tiny_model):
    assert (tiny_model.run / "curve.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.filterwarnings("ignore:On dev")
def test_an_export_that_falls_short_of_its_run_says_so(recipe, data, tmp_path):
    run = start_run(
        tmp_path / "run", replace(recipe, stages=[replace(recipe.stages[0], epochs=6)]), data
    )
    run.train(run.unfinished()[0])
    torch.nn.init.zeros_(run.learner.network.units.output.weight)
    with pytest.warns(rhetra.RhetraWarning, match="segmentation was .* once exported"):
        export_run(run, tmp_path / "model")


@pytest.mark.filterwarnings("ignore::rhetra.RhetraWarning")
def test_the_default_recipe_learns_chinese_with_a_shallow_encoder(command, tmp_path):
    """As the Chinese treebank has it: spaces between words, and no sentences or paragraphs."""
    tiny.save_bert(tmp_path / "encoder", "distilbert")
    for split, seed in (("train", 0), ("dev", 1)):
        rhetra.write(tiny.chinese_treebank(12, seed), tmp_path / "data" / split, format="rs3")
    data, run, model = (tmp_path / name for name in ("data", "run", "model"))
    options = ["--encoder", tmp_path / "encoder", "--epochs", 3, "--set", "head_rate=3e-3"]
    options += ["--set", "trees.epochs=1", "--set", "more-trees.epochs=1"]
    assert (
        command("train", "default", "--train", data, "--dev", data, "-o", run, *options).status == 0
    )
    assert command("export", run, "-o", model).status == 0
    gold = tiny.chinese_treebank(5, seed=2)
    parsed = [rhetra.load(model)(d.text.replace(" ", ""), id=d.id) for d in gold]
    report = rhetra.evaluate(gold, parsed)
    assert min(report.segmentation.f1, report.full.f1) > 80
    assert all(sentence.text.count("。") == 1 for d in parsed for sentence in d.sentences)
    assert "Language: `und`" in (model / "README.md").read_text()


@pytest.mark.parametrize("family", ["bert", "distilbert"])
def test_windows_read_together_get_the_vectors_that_they_get_alone(recipe, tmp_path, family):
    tiny.save_bert(tmp_path, family)
    encoder = Encoder(replace(recipe, encoder=str(tmp_path)))
    windows = [torch.randn(length, encoder.width) for length in (5, 1, 9)]
    alone = torch.cat([encoder.upper(window) for window in windows])
    torch.testing.assert_close(encoder.upper(*windows), alone)


@pytest.mark.parametrize("chance", [0, 0.1])
def test_encoder_dropout_acts_only_if_asked_for(recipe, chance):
    encoder = Encoder(replace(recipe, encoder_dropout=chance))
    encoder.tuned.train()
    windows = torch.randn(2, 5, encoder.width)
    assert torch.equal(encoder.upper(*windows), encoder.upper(*windows)) == (chance == 0)

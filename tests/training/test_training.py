import math
import random
from dataclasses import replace

import pytest
import tiny
import torch
from support import CASES, make

import rhetra
from rhetra.training.export import export
from rhetra.training.loop import Data
from rhetra.training.oracle import Oracle
from rhetra.training.recipe import load_recipe
from rhetra.training.run_folder import start_run
from rhetra.training.tree_head import TreeHead
from rhetra.training.tree_loss import Passage, tree_loss


@pytest.fixture
def recipe(tiny_inputs):
    whole = load_recipe(str(tiny_inputs.recipe))
    return replace(whole, stages=[replace(whole.stages[0], epochs=2)])


@pytest.fixture
def data():
    return Data(tiny.treebank(3, 0), tiny.treebank(1, 1))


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
    start_run(tmp_path / "whole", recipe, data).train(stage, lambda step: None)
    with pytest.raises(KeyboardInterrupt):
        start_run(tmp_path / "broken", recipe, data).train(stage, stop_in_second_epoch)
    with pytest.raises(rhetra.InputError, match="has not finished"):
        export(start_run(tmp_path / "broken", recipe, data), tmp_path / "model")
    start_run(tmp_path / "broken", recipe, data).train(stage, steps.append)
    assert steps[0].done == 4
    weights = [(tmp_path / run / "encoder.safetensors").read_bytes() for run in ("whole", "broken")]
    assert weights[0] == weights[1]
    with pytest.raises(rhetra.InputError, match="another recipe or other data"):
        start_run(tmp_path / "whole", replace(recipe, seed=1), data)


def test_a_model_trained_without_links_gives_none(recipe, data, tmp_path):
    run = start_run(tmp_path / "run", recipe, data)
    run.train(recipe.stages[0], lambda step: None)
    export(run, tmp_path / "model")
    document = rhetra.load(tmp_path / "model")(data.dev[0].text)
    assert document.tree is not None
    assert (document.links, document.chains) == (None, None)


def test_data_that_would_waste_a_run_stops_it(command, tiny_inputs, tmp_path):
    def train(train, dev):
        return command("train", tiny_inputs.recipe, "--train", train, "--dev", dev, "-o", tmp_path)

    masked = train(CASES / "masked-text.tok", CASES / "label-case.dis")
    assert (masked.status, "underscores in place of its words" in masked.err) == (1, True)
    assert "both train and dev" in train(CASES / "label-case.dis", CASES / "label-case.dis").err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("epochs = 4", "epoch = 4", "stage 1: 'epoch' is unknown"),
        ("window = 48", "window = 'wide'", "window is 'wide'"),
        ("layers = 2", "layers = ", "not valid TOML"),
        ("[1, 2]", "[0, 2]", "mixed_layers"),
    ],
)
def test_a_wrong_recipe_names_its_key(tiny_inputs, tmp_path, old, new, message):
    (tmp_path / "recipe.toml").write_text(tiny_inputs.recipe.read_text().replace(old, new))
    with pytest.raises(rhetra.InputError, match=message):
        load_recipe(str(tmp_path / "recipe.toml"))

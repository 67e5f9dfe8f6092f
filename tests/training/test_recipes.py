"""Recipes, their keys, and the checks that come before the first step."""

from dataclasses import replace

import pytest
import tiny
from support import CASES, make

import rhetra
from rhetra.training.core.objectives import TrainingData
from rhetra.training.data.documents import prepare
from rhetra.training.recipes.files import load_recipe

pytestmark = pytest.mark.heavy


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("epochs = 4", "epoch = 4", "stage 1: 'epoch' is unknown"),
        ("epochs = 3", "", "stage 2: epochs is missing"),
        ("window = 48", "window = 'wide'", "window is 'wide'"),
        ("layers = 2", "layers = ", "not valid TOML"),
        ("[1, 2]", "[0, 2]", "mixed_layers"),
        ("[1, 2]", "['a']", "each item a whole number"),
        ('name = "links"', 'name = "../links"', "its own name"),
    ],
)
def test_a_wrong_recipe_names_its_key(tiny_inputs, tmp_path, old, new, message):
    (tmp_path / "recipe.toml").write_text(tiny_inputs.recipe.read_text().replace(old, new))
    with pytest.raises(rhetra.InputError, match=message):
        load_recipe(str(tmp_path / "recipe.toml"))


def test_changes_reach_the_recipe_every_stage_or_one_stage():
    changes = ["epochs=2", "links.epochs=5", "encoder=123", "encoder.head_rate=1e-2", "decay=False"]
    recipe = load_recipe("default", changes)
    assert recipe.encoder == "123"
    assert [stage.epochs for stage in recipe.stages] == [2, 2, 2, 5]
    assert [stage.head_rate for stage in recipe.stages[:2]] == [1e-2, 1e-3]
    assert not any(stage.decay for stage in recipe.stages)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("penalty=height", "one of length, depth, none"),
        ("oracle_alpha=1.5", "from 0 to 1"),
        ("epochs=0", "1 or more"),
        ("head_rate=nan", "0 or more"),
        ("paragraphs=no", "true or false"),
        ("encoder=bert", "no key 'encoder'"),
        ("links.epochs=1", "no stage 'links'"),
        ("penalty", "KEY=VALUE"),
    ],
)
def test_a_wrong_change_is_a_wrong_call(command, tmp_path, change, message):
    done = command(
        "train", "koto-lstm", "--train", "a", "--dev", "b", "-o", tmp_path, "--set", change
    )
    assert (done.status, message in done.err) == (2, True)


def test_the_oracle_starts_at_the_same_share_of_any_run():
    (whole,), (short,) = (load_recipe("koto-lstm", c).stages for c in ([], ["epochs=4"]))
    assert [whole.alpha_at(epoch / whole.epochs) for epoch in (49, 50)] == [0, 0.65]
    assert [short.alpha_at(epoch / short.epochs) for epoch in (1, 2)] == [0, 0.65]


@pytest.mark.parametrize(
    ("recipe", "train", "dev", "message"),
    [
        ("default", "masked-text.tok", "label-case.dis", "underscores in place of its words"),
        ("koto-lstm", "label-case.dis", "label-case.dis", "both train and dev"),
        (
            "edtc-bilinear",
            "label-case.dis",
            "two-satellites.dis",
            "No train document has topic links",
        ),
        (
            "syntax",
            "label-case.dis",
            "two-satellites.dis",
            "label-case.dis, line 1: expected a word's number",
        ),
    ],
)
def test_data_that_would_waste_a_run_stops_it(command, tmp_path, recipe, train, dev, message):
    done = command("train", recipe, "--train", CASES / train, "--dev", CASES / dev, "-o", tmp_path)
    assert (done.status, message in done.err) == (1, True)
    assert not list(tmp_path.iterdir())


def test_an_unseen_label_and_a_long_edu_are_warnings():
    dev = replace(make(["word " * 50 + "more", "b"], [(0, 2, "SN", "means")]), id="odd")
    with pytest.warns(rhetra.RhetraWarning) as caught:
        prepare(load_recipe("koto-lstm"), TrainingData(tiny.treebank(2, 0), [dev]))
    unseen, long = (str(warning.message) for warning in caught)
    assert "Only dev has means (SN)" in unseen
    assert "1 EDU(s), the first in 'odd', have more than 50 words" in long


def test_a_device_that_is_not_there_is_named(command, tmp_path):
    arguments = ["--train", "a", "--dev", "b", "-o", tmp_path, "--device", "cuda:99"]
    done = command("train", "koto-lstm", *arguments)
    assert (done.status, "no device 'cuda:99'" in done.err) == (2, True)

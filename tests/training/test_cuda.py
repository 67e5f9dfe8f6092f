"""Teachers, pruning, adapters, caches and resuming, on a GPU."""

import pytest
import tiny
import torch
from support import reparse

import rhetra
from rhetra import training

pytestmark = [
    pytest.mark.heavy,
    pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device"),
]

SHAPE = {"layers": 2, "mixed_layers": [2], "window": 48, "language": "en", "link_heads": 1}
QUICK = {"dropout": 0.05, "head_rate": 3e-3, "encoder_rate": 1e-3, "epochs": 4}


def stop_in_second_epoch(stage, done, total):
    if done > total / QUICK["epochs"]:
        raise KeyboardInterrupt


def train_in_two_goes(recipe, settings, data, folder):
    call = {"train": data, "dev": data, "output": folder / "run", "settings": QUICK | settings}
    with pytest.raises(KeyboardInterrupt):
        training.train(recipe, **call, device="cuda", progress=stop_in_second_epoch)
    training.train(recipe, **call, device="cuda")
    training.export(folder / "run", folder / "model")
    return folder / "model"


@pytest.mark.parametrize(
    ("recipe", "changes", "teachers"),
    [
        ("default", {"frozen_layers": 1}, []),
        ("large", {"frozen_layers": 1, "bfloat16": True}, []),
        ("multilingual", {"frozen_layers": 1}, []),
        ("taught", {"frozen_layers": 1}, ["teacher", "second_teacher"]),
        ("fast", {}, ["teacher"]),
        ("student", {"attention_heads": 1, "feed_forward_units": 32}, ["teacher"]),
    ],
)
def test_a_shared_encoder_learns(recipe, changes, teachers, tiny_inputs, tiny_model, tmp_path):
    models = {"encoder": tiny_inputs.encoder} | dict.fromkeys(teachers, tiny_model.folder)
    model = train_in_two_goes(recipe, SHAPE | changes | models, tiny_inputs.data, tmp_path)
    assert rhetra.evaluate_model(rhetra.load(model), tiny.treebank(10, 2)).full.f1 > 80


def test_the_transformer_learns_with_a_cpus_savings(tiny_inputs, tmp_path):
    tiny.save_bert(tmp_path / "bert")
    settings = {"encoder": tmp_path / "bert", "window": 48, "feed_forward_width": 16}
    settings |= {"frozen_layers": 1, "bfloat16": True, "pooling": "mean", "batch": 1}
    model = train_in_two_goes("koto-transformer", settings, tiny_inputs.data, tmp_path)
    gold = tiny.treebank(10, 2)
    assert rhetra.evaluate(gold, reparse(model, gold)).full.f1 > 50


def test_int8_is_refused_with_its_remedy(tiny_inputs, tmp_path):
    data = tiny_inputs.data
    settings = SHAPE | {"encoder": tiny_inputs.encoder, "frozen_layers": 1, "int8": True}
    with pytest.raises(rhetra.InputError, match="on cuda, give --set int8=false"):
        training.train("large", train=data, dev=data, output=tmp_path, settings=settings)

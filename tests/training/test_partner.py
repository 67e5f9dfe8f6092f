"""A model whose folder holds a second one, which votes with it."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
import tiny
from support import STORY

import rhetra
from rhetra import training
from rhetra.inference import locating
from rhetra.inference.arrays import ensemble_softmax
from rhetra.inference.assembly.building import build
from rhetra.inference.assembly.kit import PUBLIC_TOKENIZER, PUBLIC_WEIGHTS, read_plan
from rhetra.inference.ensembles import with_partner
from rhetra.inference.loading import open_model, open_without_partner
from rhetra.inference.model_folder import BUNDLED, PARTNER, read_manifest, verify
from rhetra.inference.network import Model
from rhetra.inference.pipeline import Analysis
from rhetra.training.exporting.packing import PublicEncoder, pack
from rhetra.training.multitask.teacher import teachers_in
from rhetra.training.runs.folder import open_run

pytestmark = pytest.mark.heavy

TEXT = "We fixed the gate because the pump was old. We fixed the barn and the well was old."


def train_large(tiny_inputs, run, **changes):
    shape = {"layers": 2, "frozen_layers": 1, "mixed_layers": [2], "window": 48}
    settings = {"encoder": tiny_inputs.encoder, "epochs": 2, "encoder_rate": 0.01, "int8": True}
    settings |= {"tree_heads": 1, "link_heads": 1, **shape, **changes}
    data = tiny_inputs.data
    training.train("large", train=data, dev=data, output=run, settings=settings, device="cpu")


@pytest.fixture(scope="module")
def run(tiny_inputs, tiny_model, tmp_path_factory):
    run = tmp_path_factory.mktemp("partnered") / "run"
    train_large(tiny_inputs, run, partner=tiny_model.folder)
    return run


@pytest.fixture(scope="module")
def folder(run):
    training.export(run, run.with_name("model"))
    return run.with_name("model")


def test_the_two_have_one_vote_each(folder, tiny_model):
    models = open_model(folder), open_without_partner(folder), open_model(tiny_model.folder)
    units = Analysis(models[0], TEXT).units()
    given = {"sentences": units.sentences, "edus": units.edus}
    analyses = [Analysis(model, TEXT, **given) for model in models]
    cuts = np.array([(0, cut, 4) for cut in (1, 2, 3)])
    cohesion = analyses[0].link_inputs()[1]
    votes = [
        [ensemble_softmax(each.tree_scorer().splits(cuts)) for each in analyses],
        [ensemble_softmax(each.tree_scorer().labels(cuts)) for each in analyses],
        [
            ensemble_softmax(model.network.link_logits(each.link_inputs()[0], cohesion))
            for model, each in zip(models, analyses, strict=True)
        ],
        [model.network.encode(np.arange(4, 20))[1] for model in models],
    ]
    for both, own, partners in votes:
        assert np.abs(own - partners).max() > 1e-5
        np.testing.assert_allclose(
            both, (own + partners) / 2, atol=np.abs(own - partners).max() / 20
        )


@pytest.mark.parametrize("threads", [1, 2])
def test_a_copy_parses_by_itself(folder, tmp_path, threads):
    copy = locating.prepare(str(folder), tmp_path / "copy")
    gold = tiny.treebank(10, seed=2)
    report = rhetra.evaluate(gold, map(rhetra.load(copy, threads=threads), (d.text for d in gold)))
    assert report.full.f1 > 80


def test_a_damaged_partner_is_named(folder, tmp_path):
    shutil.copytree(folder, tmp_path / "model")
    (tmp_path / "model" / PARTNER / "layers.bin").write_bytes(b"cut short")
    with pytest.raises(rhetra.ModelError, match=r"partner.layers\.bin is damaged"):
        locating.prepare(str(tmp_path / "model"))


def test_a_model_with_no_partner_can_be_exported_over_it(folder, tiny_model, tmp_path):
    shutil.copytree(folder, tmp_path / "model")
    training.export(tiny_model.run, tmp_path / "model")
    assert not (tmp_path / "model" / PARTNER).exists()


def test_salience_signals_and_titles_are_the_partners():
    partner, text = open_model(BUNDLED["fast"]), STORY
    alone = Analysis(partner, text).document()
    width = len(partner.settings.salience_weights)
    bare = replace(partner.settings, salience_weights=(), partner_from=width)
    model = with_partner(Model(partner.tokenizer, partner.network, bare), partner)
    together = Analysis(model, text).document()
    assert alone.signals
    assert alone.titles
    assert (together.signals, together.titles) == (alone.signals, alone.titles)
    assert together.salience == pytest.approx(alone.salience, abs=0.002)


def test_adapting_it_goes_on_without_the_partner(folder, tiny_inputs, tmp_path):
    data, settings = tiny_inputs.data, {"start_from": folder, "epochs": 1, "link_heads": 1}
    recipe = tiny_inputs.recipe
    training.train(recipe, train=data, dev=data, output=tmp_path / "run", settings=settings)
    training.export(tmp_path / "run", tmp_path / "model")
    assert not (tmp_path / "model" / PARTNER).exists()
    assert len(rhetra.load(tmp_path / "model")(TEXT).edus) == 4


def test_as_a_teacher_it_brings_its_partner_and_a_folder_brings_its_models(folder, tmp_path):
    assert teachers_in(str(folder)) == [folder, folder / PARTNER]
    for name in ("first", "second"):
        shutil.copytree(folder / PARTNER, tmp_path / name)
    assert teachers_in(str(tmp_path)) == [tmp_path / "first", tmp_path / "second"]


def test_its_kit_names_a_bundled_partner_and_holds_no_copy(
    run, folder, tiny_model, tiny_inputs, tmp_path, monkeypatch
):
    encoder = open_run(run).learner.network.encoder
    public = PublicEncoder("makers/encoder", "c" * 40, tiny_inputs.encoder)
    with pytest.raises(rhetra.ModelError, match="none of the bundled models"):
        pack(encoder, folder, public, tmp_path / "kit")
    monkeypatch.setitem(BUNDLED, "tiny", tiny_model.folder)
    pack(encoder, folder, public, tmp_path / "kit")
    assert read_plan(tmp_path / "kit").partner == "tiny"
    assert not (tmp_path / "kit" / PARTNER).exists()
    (built := tmp_path / "built").mkdir()
    files = {name: tiny_inputs.encoder / name for name in (PUBLIC_TOKENIZER, PUBLIC_WEIGHTS)}
    build(tmp_path / "kit", files, built)
    verify(built, read_manifest(built))
    assert rhetra.load(built)(TEXT) == rhetra.load(folder)(TEXT)


def test_a_partner_that_does_not_fit_stops_the_run_before_it_trains(tiny_inputs, tmp_path):
    with pytest.raises(rhetra.InputError, match=r"'fast' cannot be .* another vocabulary"):
        train_large(tiny_inputs, tmp_path, partner="fast")
    assert not list(tmp_path.glob("*.checkpoint"))

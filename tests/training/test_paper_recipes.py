"""Each of the papers' recipes, from the command to a parse."""

import json
import shutil
from dataclasses import replace
from types import SimpleNamespace

import pytest
import tiny
import torch
from fastapi.testclient import TestClient
from support import ROOT, make, reparse

import rhetra
from rhetra.cli import app
from rhetra.web.service import create_app

pytestmark = pytest.mark.heavy

SMALL = {
    "syntax": "lstm_width=16 word_width=8 arc_width=16 label_width=8 epochs=45 head_rate=3e-2 "
    "decay=false",
    "koto-lstm": "lstm_width=16 segmenter_width=16 word_width=16 tag_width=4 type_width=4 "
    "epochs=60 batch=1 head_rate=1e-2 decay=true",
    "koto-transformer": "lstm_width=4 type_width=4 feed_forward_width=16 segmenter_heads=2 "
    "window=48 encoder_dropout=0 epochs=80 batch=1 head_rate=3e-3 encoder_rate=3e-3",
    "edtc-bilinear": "encoder_dropout=0 epochs=40 head_rate=3e-3 encoder_rate=3e-3",
}
TREES, LINKS = tiny.treebank(4, 0)[2:], tiny.link_corpus(3, 0)


def small(recipe):
    return [f"--set={change}" for change in ["dropout=0", "patience=0", *SMALL[recipe].split()]]


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    torch.set_num_threads(1)
    folder = tmp_path_factory.mktemp("papers")
    tiny.save_bert(folder / "bert")
    rhetra.write(TREES + LINKS, folder / "data" / "train.jsonl")
    # Dev needs other texts, but only labels that train has.
    dev = [make(["We fixed it", "and it was old."], [(0, 2, "NN", "sequence")])]
    rhetra.write(dev + tiny.link_corpus(1, 1), folder / "data" / "dev.jsonl")
    for split, seed in (("train", 0), ("dev", 1)):
        (folder / "data" / f"words-{split}.conllu").write_text(tiny.conllu(4, seed))
    return folder


def trained(inputs, recipe, name, *options):
    run, model, data = inputs / f"{name}.run", inputs / name, inputs / "data"
    pattern = "words-{}.conllu" if recipe == "syntax" else "{}.jsonl"
    paths = [data / pattern.format(split) for split in ("train", "dev")]
    call = ["train", recipe, "--train", paths[0], "--dev", paths[1], "-o", run, *small(recipe)]
    app(list(map(str, [*call, *options])), standalone_mode=False)
    app(["export", str(run), "-o", str(model)], standalone_mode=False)
    return model


@pytest.fixture(scope="module")
def models(inputs):
    syntax, bert = trained(inputs, "syntax", "syntax"), ("--encoder", inputs / "bert")
    shutil.copytree(syntax, inputs / "lent")
    lent = ("--syntax", inputs / "lent")
    found = SimpleNamespace(
        syntax=syntax,
        lstm=trained(inputs, "koto-lstm", "koto-lstm", *lent),
        transformer=trained(inputs, "koto-transformer", "koto-transformer", *bert, *lent),
        bilinear=trained(inputs, "edtc-bilinear", "edtc-bilinear", *bert),
    )
    for needless in ("lent", "bert"):  # a model folder stands alone
        shutil.rmtree(inputs / needless)
    return found


@pytest.mark.parametrize("name", ["lstm", "transformer"])
def test_koto_et_als_models_overfit_a_tiny_treebank(models, name):
    parsed = reparse(getattr(models, name), TREES)
    assert rhetra.evaluate(TREES, parsed).full.f1 == 100
    assert {document.links for document in parsed} == {None}


def test_the_bilinear_model_overfits_a_tiny_corpus(models):
    parsed = reparse(models.bilinear, LINKS)
    assert rhetra.evaluate(LINKS, parsed).chain.f1 == 100
    assert {document.tree for document in parsed} == {None}


def test_the_syntax_model_overfits_and_eval_scores_it(command, models, inputs):
    done = command("eval", inputs / "data", "--split", "train", "--model", models.syntax, "--json")
    assert json.loads(done.out) == {"upos": 100, "uas": 100, "las": 100}


@pytest.mark.parametrize("name", ["lstm", "transformer", "bilinear", "syntax"])
def test_they_borrow_the_bundled_segmenter_for_any_text(models, parser, name):
    texts = ["It rained, so we left. We came back. 🙂\n\n" + "the word " * 35, "Yes.", " "]
    for document in rhetra.load(getattr(models, name)).pipe(texts):
        assert replace(document, tree=None, links=None) == parser.segment(document.text)
        assert (document.tree is not None) == (
            name in ("lstm", "transformer") and bool(document.edus)
        )
        assert (document.links is not None) == (name == "bilinear")


def test_parse_and_eval_take_them(command, models, inputs):
    rhetra.write(TREES, inputs / "gold.jsonl")
    done = command("eval", inputs / "gold.jsonl", "--model", models.lstm, "--gold-edus", "--json")
    assert json.loads(done.out)["full"]["f1"] == 100
    (inputs / "text.txt").write_text(TREES[0].text)
    assert "sequence" in command("parse", inputs / "text.txt", "--model", models.lstm).out


def test_the_service_takes_them(models):
    with TestClient(create_app(rhetra.load(models.lstm), "localhost", queue=1)) as client:
        answer = client.post("http://localhost/v1/parse", json={"text": TREES[0].text}).json()
    assert rhetra.from_dict(answer) == rhetra.load(models.lstm)(TREES[0].text)


def test_a_damaged_or_wrong_model_is_named(command, models, inputs, tmp_path):
    shutil.copytree(models.lstm, tmp_path / "model")
    (tmp_path / "model" / "weights.safetensors").write_bytes(b"")
    with pytest.raises(rhetra.ModelError, match=r"weights\.safetensors is damaged"):
        rhetra.load(tmp_path / "model")
    data = ["--train", inputs / "data" / "train.jsonl", "--dev", inputs / "data" / "dev.jsonl"]
    done = command("train", "koto-lstm", *data, "-o", tmp_path / "run", "--syntax", models.lstm)
    assert (done.status, "give one of the `syntax` recipe" in done.err) == (1, True)


@pytest.mark.filterwarnings("ignore::rhetra.RhetraWarning")
def test_the_manuals_commands_for_rst_dt(command, tmp_path, monkeypatch):
    """On files of our own in RST-DT's layout, which has no dev split."""
    fine = {"cause": "result", "concession": "antithesis", "sequence": "inverted-sequence"}
    for number, document in enumerate(tiny.treebank(12, 5)):
        half = tmp_path / "RST-DT" / ("TEST" if number > 9 else "TRAINING")
        bare = replace(rhetra.relabel(document, fine), sentences=None, paragraphs=None, id=None)
        rhetra.write(bare, half / f"wsj_{number:04}.out.dis")
        (half / f"wsj_{number:04}.out").write_text(document.text)
    monkeypatch.chdir(tmp_path)
    manual = (ROOT / "docs" / "reference" / "papers.md").read_text(encoding="utf-8")
    train, export, score = (
        line.split()[1:]
        for line in manual.splitlines()
        if line.startswith("rhetra") and ("RST-DT" in line or "rstdt" in line)
    )
    started = command(*train, *small("koto-lstm"), "--set=epochs=12")
    assert (started.status, "variant with no syntax" in started.err) == (0, True)
    assert command(*export).status == 0
    assert (
        json.loads((tmp_path / "rstdt" / "manifest.json").read_text())["data"]["dev"][
            "documents with trees"
        ]
        == 1
    )
    scored = json.loads(command(*score, "--json").out)
    assert scored["full"]["f1"] > 50
    relations = {node.relation for node in rhetra.load("rstdt")(TREES[0].text).tree.walk()}
    assert relations <= {None, "cause", "contrast", "joint", "temporal"}


@pytest.mark.parametrize("name", ["koto-lstm", "koto-transformer", "edtc-bilinear"])
def test_model_folders_of_version_1_still_give_what_they_learned(name):
    gold = LINKS if name == "edtc-bilinear" else TREES
    report = rhetra.evaluate(gold, reparse(ROOT / "tests" / "released" / f"{name}-v1", gold))
    assert (report.full or report.link).f1 == 100

"""Heads for signals and titles are added to a finished model, which otherwise stays as it is."""

import re
from dataclasses import replace

import pytest
import tiny
from support import make

import rhetra
from rhetra import Signal, Span, training
from rhetra.formats.corpora.gum_entities import read_mentions
from rhetra.inference.word_heads import SIGNAL_FILES, TITLE_FILES

pytestmark = pytest.mark.heavy


def with_markers(document):
    """Each second clause opens with its marker."""
    signals = []
    for index, edu in list(enumerate(document.edus))[1::2]:
        word = edu.text.split()[0]
        token = Span(edu.start, edu.start + len(word), word)
        signals.append(Signal(range(index, index + 1), "dm", "dm", (token,)))
    return replace(document, signals=signals)


def conllu(sentences):
    """Of sentences such as "We saw the gate.", with their two entities."""
    lines = []
    for sentence in sentences:
        thing = re.findall(r"\w+", sentence)[-1]
        entity = tiny.THINGS.index(thing) + 2
        words = [
            ("We", "PRON", 2, "Discourse=joint|Entity=(1-person)"),
            ("saw", "VERB", 0, "_"),
            ("the", "DET", 4, f"Entity=({entity}-object"),
            (thing, "NOUN", 2, f"Entity={entity})|SpaceAfter=No"),
            (".", "PUNCT", 2, "_"),
        ]
        lines += [
            f"{number}\t{form}\t_\t{tag}\t_\t_\t{head}\tdep\t_\t{misc}"
            for number, (form, tag, head, misc) in enumerate(words, start=1)
        ]
        lines.append("")
    return "\n".join(lines) + "\n"


def write_gum(folder):
    (folder / "dep").mkdir(parents=True)
    listing = []
    for seed, (split, count) in enumerate([("train", 12), ("dev", 3)]):
        listing.append(f"## {split}")
        for number, document in enumerate(tiny.link_corpus(count, seed)):
            name, sentences = f"GUM_{split}_{number}", [s.text for s in document.sentences]
            tree = make(sentences, [(0, len(sentences), "NN", "list")], id=name)
            rhetra.write(tree, folder / "rst" / "rstweb" / f"{name}.rs4")
            (folder / "dep" / f"{name}.conllu").write_text(conllu(sentences))
            listing.append(f"* {name}")
    (folder / "splits.md").write_text("\n".join(listing))


@pytest.fixture(scope="module")
def taught(tiny_model, tmp_path_factory):
    from rhetra.cli import app

    folder = tmp_path_factory.mktemp("heads")
    write_gum(folder / "gum")
    arguments = ["add-heads", tiny_model.folder, "-o", folder / "model", "--epochs", 8]
    for seed, (split, count) in enumerate([("train", 16), ("dev", 4)]):
        rhetra.write(map(with_markers, tiny.treebank(count, seed)), folder / f"{split}.jsonl")
        arguments += [f"--{split}", folder / f"{split}.jsonl", f"--{split}", folder / "gum"]
    app(list(map(str, arguments)), standalone_mode=False)
    return folder


def test_the_new_model_finds_markers_and_names_chains(taught):
    parser = rhetra.load(taught / "model")
    gold = list(map(with_markers, tiny.treebank(4, 2)))
    report = rhetra.evaluate_model(parser, gold)
    assert report.marker.f1 > 95
    assert report.signal.f1 > 90
    chains = [chain for text in tiny.link_corpus(3, 2) for chain in parser.complete(text).chains]
    assert [chain.title.text for chain in chains] == [c.sentences[0].text[7:-1] for c in chains]


def test_the_models_own_files_and_results_stay_as_they_were(taught, tiny_model, tiny_parser):
    old, new = (
        {path.name: path.read_bytes() for path in folder.iterdir()}
        for folder in (tiny_model.folder, taught / "model")
    )
    changed = {name for name in new if new[name] != old.get(name)}
    assert changed == {*SIGNAL_FILES, *TITLE_FILES, "manifest.json", "README.md"}
    assert new["README.md"].startswith(old["README.md"])
    text = tiny.treebank(1, 3)[0].text
    parsed = rhetra.load(taught / "model")(text)
    assert replace(parsed, signals=None, titles=None) == tiny_parser(text)


def test_an_adapted_model_keeps_the_heads_though_its_labels_are_new(taught, tmp_path):
    for seed, split in enumerate(("train", "dev")):
        documents = [rhetra.relabel(d, {"cause": "reason"}) for d in tiny.treebank(4, seed)]
        rhetra.write(documents, tmp_path / "data" / f"{split}.jsonl")
    settings = {"start_from": taught / "model", "epochs": 1}
    data, run = tmp_path / "data", tmp_path / "run"
    training.train("default", train=data, dev=data, output=run, settings=settings)
    training.export(run, tmp_path / "model")
    for name in (*SIGNAL_FILES, *TITLE_FILES):
        assert (tmp_path / "model" / name).read_bytes() == (taught / "model" / name).read_bytes()
    parsed = rhetra.load(tmp_path / "model")("We fixed the gate because the pump was old.")
    assert [token.text for signal in parsed.signals for token in signal.tokens] == ["because"]


def test_data_with_nothing_to_learn_or_in_both_sides_is_refused(taught, tiny_inputs, tmp_path):
    model, output = taught / "model", tmp_path / "new"
    with pytest.raises(rhetra.InputError, match="nothing to learn"):
        training.add_heads(model, train=tiny_inputs.data, dev=tiny_inputs.data, output=output)
    same = taught / "train.jsonl"
    with pytest.raises(rhetra.InputError, match="in both train and dev"):
        training.add_heads(model, train=same, dev=same, output=output)
    assert not output.exists()


def test_nested_mentions_are_read_with_their_heads(tmp_path):
    words = [
        ("Ada", "PROPN", 4, "nmod", "Entity=(1-object(2-person"),
        ("Wren", "PROPN", 1, "flat", "SpaceAfter=No"),
        ("'s", "PART", 1, "case", "Entity=2)"),
        ("kiln", "NOUN", 0, "root", "Entity=1)"),
    ]
    lines = (
        f"{number}\t{form}\t_\t{tag}\t_\t_\t{head}\t{relation}\t_\t{misc}\r\n"
        for number, (form, tag, head, relation, misc) in enumerate(words, start=1)
    )
    (tmp_path / "a.conllu").write_text("\ufeff" + "".join(lines), encoding="utf-8")
    assert read_mentions(tmp_path / "a.conllu") == [
        ("2", 0, 10, 0, 8, "PROPN"),
        ("1", 0, 15, 11, 15, "NOUN"),
    ]

"""Slips that people make in Python get an error that says what to write instead."""

import pytest
from support import make

import rhetra

DOC = make(["We left", "as it rained."], [(0, 2, "NS", "cause")])


@pytest.mark.parametrize(
    "function",
    [
        rhetra.add_sentences,
        rhetra.bridge_links,
        rhetra.chunk,
        rhetra.over_sentences,
        rhetra.summarize,
        rhetra.to_dict,
        lambda documents: rhetra.relabel(documents, "coarse"),
    ],
)
def test_the_list_that_read_gives_is_not_one_document(function):
    with pytest.raises(rhetra.InputError, match="not a list; call it for each document"):
        function([DOC])


@pytest.mark.parametrize(
    ("slip", "remedy"),
    [
        (lambda parser: parser(["It rained.", "We left."]), "use pipe"),
        (lambda parser: parser("It rained.", paragraphs=None), "lines, none"),
        (lambda parser: parser.pipe({"a": "It rained."}), r"items\(\)"),
        (lambda parser: parser.pipe(type("Frame", (list,), {"columns": []})()), "column of texts"),
        (lambda _: rhetra.chunk(DOC, size=str.split), "size gave a list"),
        (lambda _: rhetra.dependencies(DOC), "a document's tree"),
        (lambda _: rhetra.write("out.rs3", DOC), r"write\(documents, path\)"),
        (lambda _: rhetra.draw("out.svg", DOC), r"draw\(documents, path\)"),
        (lambda _: rhetra.draw(DOC, "out.svg", only=(0, 1)), "not a range"),
        (lambda _: rhetra.read(["a.rs3", "b.rs3"]), "takes one path"),
    ],
)
def test_a_slip_is_named(parser, slip, remedy):
    with pytest.raises(rhetra.InputError, match=remedy):
        slip(parser)


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    rhetra.write(DOC, "~/rain.json")
    rhetra.draw(DOC, "~/rain.svg")
    assert rhetra.read("~/rain.json") == [DOC]
    assert sorted(path.name for path in tmp_path.glob("home/*")) == ["rain.json", "rain.svg"]


def test_every_node_of_a_walk_can_be_glossed():
    assert [bool(rhetra.gloss(node.relation)) for node in DOC.tree.walk()] == [True, False, False]

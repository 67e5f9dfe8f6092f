"""What the tests share: where their files are, and ways to make and check documents."""

import os
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import strategies as st

import rhetra
from rhetra import Document, Link, Tree
from rhetra.formats.assembly import Attached, Unit, join_units, nest_satellites
from rhetra.tree import Row, inner_rows

ROOT = Path(__file__).parents[1]
CASES = Path(__file__).with_name("cases")
HANDBOOK = ROOT / "docs" / "examples" / "handbook.pdf"
RELEASED = Path(__file__).with_name("released")
CORPORA = ROOT.parent / "shared" / "data"
needs_corpora = pytest.mark.skipif(
    not CORPORA.is_dir(), reason="the public corpora are not in ../shared/data"
)

STORY = (
    "The lighthouse keeper retired in May because his knees had given out. He had climbed the "
    "tower twice a night for thirty years, although a well-meaning inspector once offered him a "
    "lift.\n\nThe café below the tower is staying open. Its owner says that she’ll paint the "
    "walls when the weather improves."
)


def run(*arguments, stdin=b"", env=None):
    """The real command, in a process of its own."""
    done = subprocess.run(
        [sys.executable, "-m", "rhetra", *map(str, arguments)],
        input=stdin,
        capture_output=True,
        env={**os.environ, **(env or {})},
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr, done.stderr
    return done


def make(edus, rows=None, id="made", **layers):
    """A document from EDU strings, and (first, stop, nuclearity, relation) for each inner node."""
    text, spans, paragraphs = join_units([e if isinstance(e, Unit) else Unit(e) for e in edus])
    tree = None if rows is None else Tree(text, spans, [Row(*row) for row in rows])
    return Document(id=id, text=text, edus=spans, paragraphs=paragraphs, tree=tree, **layers)


def linked(sentences, pairs, id="made"):
    text, spans, _ = join_units([Unit(sentence) for sentence in sentences])
    return Document(id=id, text=text, sentences=spans, links=tuple(Link(*pair) for pair in pairs))


def reparse(folder, documents):
    parser = rhetra.load(folder)
    return [parser(d.text, id=d.id, edus=d.edus, sentences=d.sentences) for d in documents]


def shape(document):
    return [tuple(row[:4]) for row in inner_rows(document.tree)]


def texts(spans):
    return [span.text for span in spans]


def assert_sound(document, text):
    """Offsets are exact, each layer covers the text and fits the one above, the tree is whole."""
    assert document.text == text
    for layer in (document.paragraphs, document.sentences, document.edus):
        for span in layer:
            assert span.text
            assert span.text == span.text.strip() == text[span.start : span.end]
        assert all(left.end <= right.start for left, right in pairwise(layer))
        assert "".join("".join(texts(layer)).split()) == "".join(text.split())
    paragraphs, sentences, edus = (
        {span.start for span in layer}
        for layer in (document.paragraphs, document.sentences, document.edus)
    )
    assert paragraphs <= sentences <= edus
    if not text.strip():
        assert document.tree is None
        return
    nodes = list(document.tree.walk())
    assert [node.text for node in nodes if not node.children] == texts(document.edus)
    for node in nodes:
        if node.children:
            assert [index for child in node.children for index in child.edus] == list(node.edus)
            assert node.relation
            assert 0 <= node.confidence <= 1


@st.composite
def tree_rows(draw, first, stop):
    """Any tree that a treebank can have: lists, and nuclei with several satellites."""
    if stop - first == 1:
        return []
    cuts = draw(st.sets(st.integers(first + 1, stop - 1), min_size=1, max_size=4))
    parts = list(pairwise([first, *sorted(cuts), stop]))
    rows = [row for part in parts for row in draw(tree_rows(*part))]
    names = st.sampled_from(["reason", "Reason", "list", "a b", "ç&d"])
    if draw(st.booleans()):
        return [*rows, Row(first, stop, "NN", draw(names))]
    nucleus = parts.pop(draw(st.integers(0, len(parts) - 1)))
    return rows + nest_satellites(*nucleus, [Attached(*part, draw(names)) for part in parts])


@st.composite
def treebank_documents(draw, edu_texts):
    edus = draw(st.lists(edu_texts, min_size=1, max_size=12))
    return make(edus, draw(tree_rows(0, len(edus))))

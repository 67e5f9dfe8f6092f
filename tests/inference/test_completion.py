"""The parser finishes a tree that a person began."""

import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import STORY, linked, make, shape, tree_rows

import rhetra
from rhetra import Signal, Tree
from rhetra.formats.assembly import Unit
from rhetra.tree import Row, inner_rows

CLAUSES = ["The kiln cracked,", "so the potter waited.", "Snow fell.", "She swept the yard."]
BEGUN = make(CLAUSES, [(0, 2, "SN", "reason"), (0, 4, "NN", None, None, True)])


@st.composite
def unfinished(draw):
    """A tree in which any nodes have lost their labels, at the top or deep inside."""
    edus = draw(st.lists(st.sampled_from(CLAUSES), min_size=2, max_size=12))
    rows = [
        row if draw(st.booleans()) else Row(row.first, row.stop, "NN", None, added=True)
        for row in draw(tree_rows(0, len(edus)))
    ]
    return make(edus, rows)


@settings(max_examples=60)
@given(unfinished())
def test_every_labelled_node_keeps_its_children_and_the_rest_is_filled(parser, begun):
    whole = parser.complete(begun)
    assert whole.edus == begun.edus
    assert all(row.relation for row in inner_rows(whole.tree))
    nodes = {node.edus: node for node in whole.tree.walk()}
    for node in begun.tree.walk():
        if node.relation:
            kept = nodes[node.edus]
            assert (kept.relation, kept.nuclearity) == (node.relation, node.nuclearity)
            assert [child.edus for child in kept.children] == [c.edus for c in node.children]
    assert parser.complete(whole) is whole


def test_only_the_added_nodes_have_a_confidence(parser):
    rows = inner_rows(parser.complete(BEGUN).tree)
    assert [row[:2] for row in rows if row.confidence is None] == [(0, 2)]


def test_signals_and_links_are_kept(parser):
    signals = (Signal(range(1), "dm", "dm"),)
    assert parser.complete(replace(BEGUN, signals=signals)).signals == signals
    annotated = linked(["Snow fell.", "She swept the yard.", "Tea was cold."], [(0, 2)])
    whole = parser.complete(annotated)
    assert (whole.links, whole.sentences) == (annotated.links, annotated.sentences)
    assert whole.tree.root.relation


def test_a_bare_text_is_parsed(parser):
    assert parser.complete(rhetra.Document(text=STORY)) == parser(STORY)


def test_a_given_node_wins_over_a_section_that_it_crosses(parser):
    lines = ["# Kiln", "It cracked.", "# Yard", "Snow fell.", "# Shed", "It leaks.", "We left."]
    units = [Unit(line, opens_paragraph=True) for line in lines]
    begun = make(units, [(1, 3, "NS", "result"), (0, 7, "NN", None, None, True)])
    rows = shape(parser.complete(begun))
    assert (1, 3, "NS", "result") in rows
    assert (4, 7, "SN", "organization-heading") in rows


def test_the_command_finishes_one_file_and_passes_a_whole_one(command, tmp_path):
    whole = replace(BEGUN, tree=Tree(BEGUN.text, BEGUN.edus, [Row(0, 4, "NN", "list")]))
    rhetra.write(BEGUN, tmp_path / "begun.rs3")
    rhetra.write(whole, tmp_path / "whole.rs3")
    done = command("parse", tmp_path, "--keep-tree", "-f", "jsonl", "-j", 1)
    first, second = (rhetra.from_dict(json.loads(line)) for line in done.out.splitlines())
    assert (0, 2, "SN", "reason") in shape(first)
    assert first.tree.root.relation
    assert shape(second) == shape(whole)
    in_python = rhetra.parse_files(tmp_path, keep_tree=True, jobs=1)
    assert list(map(shape, in_python)) == [shape(first), shape(second)]


def test_a_list_is_refused_with_the_remedy(parser):
    with pytest.raises(rhetra.InputError, match="each document in turn"):
        parser.complete([BEGUN])

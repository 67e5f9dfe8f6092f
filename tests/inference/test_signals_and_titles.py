"""The bundled models say why a relation holds, and what a chain is about."""

import json
import textwrap
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import RELEASED, make, tree_rows

import rhetra
from rhetra import Link, Signal
from rhetra.analysis.transforms import head_edus
from rhetra.cli.commands.demo import DEMO_TEXT
from rhetra.formats.carrying import carried_over
from rhetra.inference.signal_places import PLACES, find_places

TEXT = DEMO_TEXT.read_text()
PIECES = ["because", "However,", "(the", "kiln)", "**but**", "It", "didn’t", "cafe\u0301.", "ﬁre."]
PIECES += ["\n\n", "\n\n- ", "“Why?”", "[she said](u)", "foot-\nbridge", "😀", "\u200b", "If"]


@pytest.fixture(scope="module")
def fast():
    return rhetra.load("fast", threads=1)


@pytest.fixture(scope="module")
def story(fast):
    return fast(TEXT, id="story")


def words(signals):
    return [(s.source, s.subtype, [token.text for token in s.tokens]) for s in signals]


@pytest.mark.parametrize("name", ["parser", "fast"])
def test_markers_are_tied_to_their_satellites_and_chains_are_named(name, request):
    document = request.getfixturevalue(name)(TEXT)
    (hit,) = rhetra.search(document, relation="causal", marker="because")
    (satellite,) = (child for child in hit.children if child.role == "satellite")
    assert satellite.text.startswith("because inspectors")
    assert (satellite.edus, "dm", ["because"]) in words(document.signals)
    assert {signal.status for signal in document.signals} == {"predicted"}
    assert [chain.title.text for chain in document.chains] == [
        "The old footbridge",
        "a small ferry",
    ]


def test_markup_and_wrapping_change_no_signal_and_no_title(fast, story):
    wrapped = "\r\n\r\n".join(textwrap.fill(p.text, 31) for p in story.paragraphs)
    other = fast(wrapped.replace("because", "**because**"))
    assert words(other.signals) == words(story.signals)
    assert [t.text.split() for t in other.titles] == [t.text.split() for t in story.titles]


@pytest.mark.filterwarnings("ignore::rhetra.RhetraWarning")
@settings(max_examples=25)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=25).map(" ".join))
def test_any_texts_signals_are_slices_within_their_relations(fast, text):
    document = fast(text)
    nodes = {node.edus: node for node in document.tree.walk()} if document.tree else {}
    for signal in document.signals or ():
        bearer = nodes[signal.source]
        assert bearer.role == "satellite" or bearer.parent.nuclearity == "NN"
        assert bearer.parent.start <= signal.tokens[0].start < bearer.parent.end
        for token in signal.tokens:
            assert token.text
            assert token.text == text[token.start : token.end].strip()
    assert rhetra.from_dict(rhetra.to_dict(document)) == document


@settings(max_examples=40)
@given(st.integers(2, 14).flatmap(lambda size: st.tuples(st.just(size), tree_rows(0, size))))
def test_an_edus_places_are_the_relations_that_it_is_near(drawn):
    size, rows = drawn
    tree = make(["word"] * size, rows).tree
    heads, places = head_edus(tree), find_places(tree, {})
    for leaf in (node for node in tree.walk() if not node.children):
        expected, node, edu = [], leaf, leaf.edus.start
        while parent := node.parent:
            if len(node.edus) <= 4 or edu in (node.edus[0], node.edus[-1], heads[node.edus]):
                first, second, *_ = parent.children
                later = second if node == first else node
                expected.append((first if parent.nuclearity == "SN" else later).edus)
            node = parent
        assert [range(*pair) for pair in places.bearers[edu] if pair[1] > 0] == expected[:PLACES]


def test_a_chain_of_pronouns_has_no_title(fast):
    document = fast("She waited. She left. Then she came back to it.")
    linked = fast.complete(replace(document, tree=None, links=[Link(0, 1), Link(1, 2)]))
    assert [chain.title for chain in linked.chains] == [None]


def test_given_links_are_named_and_given_titles_kept(fast, story):
    begun = replace(story, tree=None, links=story.links[:1], titles=None)
    (chain,) = fast.complete(begun).chains
    assert chain.title == story.chains[0].title
    own = (rhetra.Span(8, 18, "footbridge"),)
    assert fast.complete(replace(begun, titles=own)).titles == own


def test_a_persons_signals_outlive_a_new_parse_and_a_models_do_not(story):
    marked = Signal(story.signals[0].source, "lexical", "mine")
    assert carried_over(replace(story, signals=[marked]), story).signals == (marked,)
    older = replace(story, signals=story.signals[:1])
    assert carried_over(older, story).signals == story.signals


def test_a_parse_in_which_no_signal_was_found_is_searched_too(story):
    unmarked = list(rhetra.search(replace(story, signals=()), marker=False))
    assert unmarked == list(rhetra.search(story))


def test_units_alone_and_an_older_model_have_neither(fast):
    older = rhetra.load(RELEASED / "shared-encoder-v1")
    for document in (fast.segment(TEXT), older(TEXT)):
        assert (document.signals, document.titles) == (None, None)


@pytest.mark.parametrize("suffix", ["rs4", "rsd"])
def test_a_marker_is_found_in_a_file_though_its_comma_comes_back_with_it(fast, tmp_path, suffix):
    document = fast("The kiln was old. However, it still worked.", id="kiln")
    with pytest.warns(rhetra.RhetraWarning, match="signals on part of a token"):
        rhetra.write(document, tmp_path / f"kiln.{suffix}")
    (back,) = rhetra.read(tmp_path / f"kiln.{suffix}")
    assert len(list(rhetra.search(back, marker="however"))) == 1
    report = rhetra.evaluate(document, back)
    assert (report.marker.f1, report.signal.f1) == (100, 100)


def test_eval_scores_markers_anywhere_and_signals_on_their_node(command, story, tmp_path):
    markers = [signal for signal in story.signals if signal.type == "dm"][:2]
    gold = replace(story, signals=markers)
    moved = replace(story, signals=[replace(markers[0], source=range(1))])
    rhetra.write(gold, tmp_path / "gold.json")
    rhetra.write(moved, tmp_path / "moved.json")
    arguments = "eval", tmp_path / "gold.json", tmp_path / "moved.json", "--baselines", "--json"
    scores = json.loads(command(*arguments).out)
    assert (scores["marker"]["precision"], scores["marker"]["recall"]) == (100, 50)
    assert scores["signal"]["f1"] == 0
    assert scores["baseline"]["marker"]["recall"] == 100
    assert rhetra.evaluate(gold, replace(story, signals=None)).marker is None
    assert rhetra.evaluate(replace(story, signals=None), gold).marker is None

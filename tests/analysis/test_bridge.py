import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import KILN, staircase, with_links
from support import CORPORA, linked, make, needs_corpora, texts, treebank_documents

import rhetra
from rhetra.analysis.bridge import bridge_chains, bridge_links
from rhetra.formats.joining import add_links
from rhetra.span import spans_from_starts

DIS = """( Root (span 1 4)
  ( Nucleus (span 1 3) (rel2par span)
    ( Nucleus (span 1 2) (rel2par span)
      ( Satellite (leaf 1) (rel2par attribution) (text _!{0} Mills Inc. said_!) )
      ( Nucleus (leaf 2) (rel2par span) (text _!it will close a plant._!) )
    )
    ( Satellite (leaf 3) (rel2par reason) (text _!The plant is "too old." <P>_!) )
  )
  ( Satellite (leaf 4) (rel2par consequence-s) (text _!Its shares fell 2%._!) )
)
"""
RAW = (
    '{0} Mills Inc. said it will close a plant. \nThe plant is "too old." \n\nIts shares fell 2%.\n'
)
TSV = """{1}
0 <TAB> 1 <TAB> {0} Mills Inc. said it will close a plant.
1 <TAB> {2} <TAB> The plant is "too old."
2 <TAB> -1 <TAB> Its shares fell 2%.
\x20
"""


def summary(document):
    return [(found.relation, found.distance) for found in bridge_links(document)]


def test_a_link_has_the_relation_that_joins_its_sentences_and_their_distance():
    assert summary(KILN) == [("elaboration-additional", 2), ("causal-result", 4)]
    assert [found.node.edus for found in bridge_links(KILN)] == [range(3), range(6)]


def test_a_chain_has_the_smallest_subtree_that_holds_it():
    (held,) = bridge_chains(with_links(KILN, [0, 2, 3, 5], [(1, 2)]))
    assert (held.node.edus, held.sentences, len(held.chain.sentences)) == (range(5), range(3), 2)


def test_members_of_a_list_are_two_edges_apart():
    document = with_links(make(list("abcd"), [(0, 4, "NN", "list")]), range(4), [(0, 3), (1, 2)])
    assert summary(document) == [("list", 2), ("list", 2)]


def test_a_sentence_that_is_no_subtree_is_joined_where_the_tree_parts_it_from_the_other():
    rows = [(0, 3, "SN", "attribution"), (1, 3, "NS", "reason")]
    document = with_links(make(["She said", "it shut.", "It was old."], rows), [0, 2], [(0, 1)])
    assert summary(document) == [("reason", 2)]
    assert bridge_chains(document)[0].node.relation == "attribution"


def test_sentences_and_edus_need_not_share_their_breaks():
    trees = make(['It shut. "It was', 'old."', "Oh. No."], [(0, 3, "NS", "a"), (0, 2, "NS", "b")])
    starts = [trees.text.index(start) for start in ("It shut", '" Oh', "No.")]
    sentences = spans_from_starts(trees.text, starts)
    document = replace(trees, sentences=sentences, links=(rhetra.Link(0, 1), rhetra.Link(1, 2)))
    assert summary(document) == [("a", 2), (None, 0)]


@pytest.mark.heavy
@given(treebank_documents(st.just("Yes.")), st.data())
def test_it_agrees_with_a_walk_through_the_tree(document, data):
    count = len(document.edus)
    pairs = [(n, data.draw(st.integers(n + 1, count - 1))) for n in range(count - 1)]
    nodes = list(document.tree.walk())
    for found in bridge_links(with_links(document, range(count), pairs)):
        ours, theirs = (
            [node for node in nodes if edu in node.edus]
            for edu in (found.link.source, found.link.target)
        )
        assert found.node == [node for node in ours if node in theirs][-1]
        assert found.distance == len(set(ours) ^ set(theirs))


@pytest.mark.heavy
def test_depth_is_no_limit():
    assert {found.distance for found in bridge_links(staircase(3000))} == {2, 3}


def test_a_missing_layer_is_an_error_and_an_empty_one_is_not():
    for lacking, message in [("links", "no topic links"), ("tree", "no tree")]:
        with pytest.raises(rhetra.InputError, match=message):
            bridge_chains(replace(KILN, **{lacking: None}))
    with pytest.raises(rhetra.InputError, match="not a list"):
        bridge_links([KILN])
    blank = rhetra.Document(text="", sentences=(), edus=(), links=())
    assert bridge_links(blank) == bridge_chains(replace(KILN, links=())) == ()


@pytest.fixture
def corpora(tmp_path):
    """RST-DT and EDTC in their own layouts, with texts of ours."""
    (tmp_path / "edtc").mkdir()
    for half, ours, split, theirs, firm, target in [
        ("TRAINING", "wsj_0601.out", "train", "wsjO0601.out", "Alder", -1),
        ("TRAINING", "file1", "dev", "fileO1.out", "Birch", 2),
        ("TEST", "wsj_2301.out", "test", "wsjO2301.out", "Cedar", -1),
    ]:
        folder = tmp_path / "rst-dt" / half
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{ours}.dis").write_text(DIS.format(firm))
        (folder / ours).write_text(RAW.format(firm))
        (tmp_path / "edtc" / f"{split}.tsv").write_text(TSV.format(firm, theirs, target))
    return tmp_path / "rst-dt", tmp_path / "edtc"


def test_rst_dt_is_joined_to_edtc(corpora):
    trees, links = map(rhetra.read, corpora)
    joined = add_links(trees, links)
    assert [(d.id, d.text, d.tree) for d in joined] == [(d.id, d.text, d.tree) for d in trees]
    assert texts(joined[0].sentences)[1:] == ['The plant is "too old."', "Its shares fell 2%."]
    assert {d.id: summary(d) for d in joined} == {
        "file1": [("reason", 2), ("consequence-s", 3)],
        "wsj_0601.out": [("reason", 2)],
        "wsj_2301.out": [("reason", 2)],
    }


@pytest.mark.parametrize("name", ["fileO1.out", "wsjO0601.out"])
def test_a_name_joins_texts_that_differ_a_little(corpora, name):
    trees, links = map(rhetra.read, corpora)
    (source,) = [document for document in links if document.id == name]
    sentences = [s.replace("Inc.", "Inc").replace("Its", "its") for s in texts(source.sentences)]
    with pytest.warns(rhetra.RhetraWarning, match="no links for .*'wsj_2301.out'"):
        joined = add_links(trees, linked(sentences, [(0, 2)], id=name))
    (found,) = [document for document in joined if document.links]
    assert (texts(found.sentences), summary(found)) == (
        texts(source.sentences),
        [("consequence-s", 3)],
    )


def test_a_sentence_that_the_tree_lacks_is_dropped_with_its_links():
    first, *rest = texts(KILN.sentences)
    source = linked([first, "Odd!", *rest], [(0, 1), (2, 4)], id="kiln")
    with pytest.warns(rhetra.RhetraWarning, match=r"lacks 1 sentence.*1 link\(s\) are dropped"):
        (joined,) = add_links(KILN, source)
    assert (joined.sentences, joined.links) == (KILN.sentences, (rhetra.Link(1, 3),))


def test_the_same_text_joins_under_any_name_and_another_text_under_none():
    bare = replace(KILN, sentences=None, links=None)
    assert add_links(bare, replace(KILN, id="other")) == [KILN]
    with pytest.raises(rhetra.InputError, match="same name, other text"):
        add_links(bare, linked(["The ferry runs.", "It is free."], [(0, 1)], id="kiln"))
    with pytest.raises(rhetra.InputError, match="No document to take links from"):
        add_links(KILN, bare)


@needs_corpora
def test_every_name_in_edtc_finds_its_name_in_rst_dt():
    edtc = rhetra.read(CORPORA / "edtc")
    names = [d.id.replace("wsjO", "wsj_").replace("fileO", "file") for d in edtc]
    # One more word keeps the text from finding the partner, so the name must.
    trees = [
        rhetra.Document(id=name if "wsj" in name else name[:-4], text=f"{d.text} End")
        for name, d in zip(names, edtc, strict=True)
        if len(d.text) < 1500 or "file" in name
    ]
    links = dict(zip((name.removesuffix(".out") for name in names), edtc, strict=True))
    for joined in add_links(trees, edtc):
        source = links[joined.id.removesuffix(".out")]
        assert (joined.links, joined.sentences[:-1]) == (source.links, source.sentences[:-1])


def test_stats_counts_links_by_their_place_in_the_tree(command, corpora):
    table = json.loads(command("stats", corpora[0], "--links", corpora[1], "--json").out)
    assert table["test"]["link_relations"] == {"reason": 1, "consequence-s": 0}
    assert table["train"]["link_rates"] == {"(any)": 75, "reason": 100, "consequence-s": 50}
    assert table["all"]["link_distances"] == {"2": 3, "3": 1}
    assert table["all"]["chain_subtrees"] == {"all": 3, "half or more": 0, "less than half": 0}
    assert "link_relations" not in json.loads(command("stats", corpora[0], "--json").out)["all"]


def test_stats_lists_each_link_and_chain(command, corpora, tmp_path):
    rhetra.write(replace(KILN, titles=[rhetra.Span(0, 8, "The kiln")]), tmp_path / "kiln.json")
    table = json.loads(command("stats", tmp_path / "kiln.json", "--bridge", "--json").out)
    assert table["chains"][0]["title"] == "The kiln"
    assert list(table["links"][1].values()) == ["kiln", 2, 4, "causal-result", "NS", 4]
    assert (table["chains"][0]["sentences"], table["chains"][0]["subtree_edus"]) == ("1 2 4", "1-6")
    assert "causal-result" in command("stats", tmp_path / "kiln.json", "--bridge").out
    done = command("stats", corpora[0], "--bridge")
    assert (done.status, "--links" in done.err) == (1, True)

"""Finding nodes, in Python and by the command."""

import csv
import io
import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import CORPORA, STORY, make, needs_corpora, treebank_documents

import rhetra
from rhetra import Signal, Span
from rhetra.formats.assembly import Unit


def signal(document, edu, words, type="dm", subtype="dm"):
    start = document.text.index(words)
    return Signal(range(edu, edu + 1), type, subtype, (Span(start, start + len(words), words),))


_BARE = make(
    [
        "Although the kiln cracked,",
        "the potter didn’t stop.",
        "She dug clay",
        "and dried it.",
        Unit("=Snow fell on the yard.", opens_paragraph=True),
    ],
    [
        (0, 2, "SN", "adversative-concession"),
        (2, 4, "NN", "joint-sequence"),
        (0, 4, "NS", "explanation-evidence"),
        (0, 5, "NS", "adversative-concession"),
    ],
    id="GUM_craft_kiln",
)
KILN = replace(
    _BARE,
    signals=[
        signal(_BARE, 0, "Although"),
        signal(_BARE, 3, "and", "dm"),
        signal(_BARE, 4, "yard", "semantic", "lexical_chain"),
    ],
)


def found(documents=KILN, **conditions):
    return [(hit.edus.start, hit.edus.stop) for hit in rhetra.search(documents, **conditions)]


@pytest.mark.parametrize(
    ("conditions", "expected"),
    [
        ({}, [(0, 5), (0, 4), (0, 2), (2, 4)]),
        ({"relation": "Adversative-Concession"}, [(0, 5), (0, 2)]),
        ({"relation": "concession"}, [(0, 5), (0, 2)]),
        ({"relation": ["joint", "evidence"]}, [(0, 4), (2, 4)]),
        ({"relation": "causal"}, []),
        ({"nuclearity": "sn"}, [(0, 2)]),
        ({"marker": "although"}, [(0, 2)]),
        ({"marker": True}, [(0, 2), (2, 4)]),
        ({"relation": "concession", "marker": False}, [(0, 5)]),
        ({"signal": "semantic"}, [(0, 5)]),
        ({"signal": "lexical_chain"}, [(0, 5)]),
        ({"satellite": "KILN  cracked"}, [(0, 2)]),
        ({"satellite": "crack"}, []),
        ({"nucleus": "didn't", "level": "sentence"}, [(0, 2)]),
        ({"nucleus": "dried"}, [(0, 5), (2, 4)]),
        ({"level": "paragraph"}, [(0, 4)]),
        ({"level": "document"}, [(0, 5)]),
    ],
)
def test_each_condition(conditions, expected):
    assert found(**conditions) == expected


def test_a_hit_is_its_node_and_knows_its_document():
    (hit,) = rhetra.search([KILN], marker="although")
    node = KILN.tree.root.children[0].children[0]
    assert hit == node
    assert node in {hit}
    assert (hit.document, hit.markers, hit.level) == (KILN, ("although",), "sentence")


def test_rst_dts_relations_are_found_by_class_and_without_their_suffix():
    document = make(["It rained,", "so we left."], [(0, 2, "NS", "consequence-s")])
    assert found(document, relation="cause") == found(document, relation="consequence") == [(0, 2)]


def test_words_are_found_in_a_script_with_no_spaces():
    assert found(make(["因为下雨了，", "我们走了。"], [(0, 2, "SN", "cause")]), satellite="下雨")


def test_confidence_parts_the_parsers_nodes(parser):
    document = parser(STORY)
    sure, unsure = found(document, min_confidence=0.5), found(document, max_confidence=0.5)
    assert sure
    assert unsure
    assert sorted(sure + unsure) == sorted(found(document))


@pytest.mark.parametrize(
    ("document", "conditions", "lack"),
    [
        (_BARE, {"marker": False}, "no signals"),
        (KILN, {"max_confidence": 0.5}, "no confidences"),
        (make(["Snow fell."]), {}, "no tree"),
    ],
)
def test_a_document_that_cannot_answer_is_left_out_with_a_warning(document, conditions, lack):
    with pytest.warns(rhetra.RhetraWarning, match=lack):
        assert found(document, **conditions) == []


def test_an_unknown_name_gets_the_nearest():
    with pytest.raises(rhetra.InputError, match="nearest are concession"):
        found(relation="concesion")
    with pytest.warns(rhetra.RhetraWarning, match="nearest are semantic"):
        found(signal="semantics")


@pytest.mark.parametrize(
    "conditions",
    [
        {"level": "page"},
        {"nuclearity": "N"},
        {"min_confidence": 50},
        {"marker": " "},
        {"signal": 1},
    ],
)
def test_a_wrong_condition_fails_before_anything_is_read(conditions):
    with pytest.raises(rhetra.InputError):
        rhetra.search(KILN, **conditions)


def test_a_corpus_is_read_only_as_far_as_is_needed():
    documents = iter([KILN, _BARE])
    next(rhetra.search(documents))
    assert list(documents) == [_BARE]


@given(treebank_documents(st.sampled_from(["It rained.", "we left"])))
def test_the_counts_add_up_to_the_inner_nodes(document):
    table = rhetra.count_hits(rhetra.search(document), ["relation", "level"])
    inner = [node for node in document.tree.walk() if node.children]
    assert sum(row[-1] for row in table.rows) == len(inner)


@pytest.fixture
def corpus(tmp_path):
    rhetra.write(KILN, tmp_path / "corpus.jsonl")
    return tmp_path / "corpus.jsonl"


def test_the_concordance_shows_both_sides_of_the_split(command, corpus):
    done = command("search", corpus, "--any-marker", "-r", "concession")
    assert "GUM_craft_kiln 1–2  adversative-concession SN “although”" in done.out
    assert "Although the kiln cracked, │ the potter didn’t stop." in done.out
    assert done.err == "1 hit.\n"


def test_counts_and_hits_for_programs(command, corpus, tmp_path):
    counts = command("search", corpus, "--no-marker", "--count-by", "genre", "-f", "jsonl")
    assert json.loads(counts.out) == {"genre": "craft", "hits": 2}
    command("search", corpus, "--level", "document", "-o", tmp_path / "hits.csv")
    (row,) = csv.DictReader(io.StringIO((tmp_path / "hits.csv").read_text("utf-8-sig")))
    assert row["signals"] == "semantic:lexical_chain"
    assert row["satellite"] == "'=Snow fell on the yard."


def test_a_bad_file_is_reported_and_the_rest_are_searched(command, corpus, tmp_path):
    (tmp_path / "broken.rs3").write_text("<rst><body>")
    done = command("search", tmp_path, "--marker", "and")
    assert (done.status, "broken.rs3" in done.err, "dried it" in done.out) == (1, True, True)


def test_the_corpus_is_never_overwritten(command, corpus):
    before = corpus.read_bytes()
    assert command("search", corpus, "-o", corpus).status != 0
    assert corpus.read_bytes() == before


@pytest.mark.parametrize(
    "options",
    [
        "--marker and --no-marker",
        "--count-by colour",
        "--level page",
        "-o hits.xlsx",
        "--count-by genre -f html",
    ],
)
def test_a_wrong_call_has_status_2(command, corpus, options):
    assert command("search", corpus, *options.split()).status == 2


@needs_corpora
def test_every_marker_of_a_gum_tree_belongs_to_a_hit():
    (document,) = rhetra.read(CORPORA / "gum" / "rst" / "rstweb" / "GUM_bio_byron.rs4")
    marked = {s for s in document.signals if s.type == "dm" and isinstance(s.source, range)}
    assert marked
    assert marked <= {s for hit in rhetra.search(document, marker=True) for s in hit.signals}

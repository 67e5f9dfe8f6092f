from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st
from support import make, texts, treebank_documents

import rhetra
from rhetra import Link, Span

EDUS = [
    "When the spring came,",
    "the old dam,",
    "which nobody had checked,",
    "gave way at last.",
    "The mill was flooded.",
    "Its owner is now suing.",
]
ROWS = [
    (0, 6, "NS", "result"),
    (0, 4, "SN", "circumstance"),
    (1, 4, "NN", "same-unit"),
    (1, 3, "NS", "attribute"),
    (4, 6, "NS", "result"),
]
DOCUMENT = make(EDUS, ROWS)


def test_the_nucleus_comes_first_and_a_split_clause_stays_together():
    assert texts(rhetra.summarize(DOCUMENT, 7)) == ["the old dam,", "gave way at last."]
    assert "the old dam," not in texts(rhetra.summarize(DOCUMENT, 6))
    assert texts(rhetra.summarize(DOCUMENT, 99)) == EDUS


def test_chains_can_be_covered():
    document = replace(DOCUMENT, sentences=DOCUMENT.edus, links=(Link(4, 5),))
    assert EDUS[4] not in texts(rhetra.summarize(document, 11))
    assert EDUS[4] in texts(rhetra.summarize(document, 11, cover_chains=True))


def test_a_chain_whose_best_clause_is_too_long_gets_its_next_best():
    edus = [
        "The old dam broke.",
        "Nobody had checked it.",
        "mill " * 8 + "fell.",
        "Its owner sued us.",
    ]
    rows = [(0, 4, "NS", "result"), (0, 2, "NS", "cause"), (2, 4, "NS", "result")]
    document = make(edus, rows)
    document = replace(document, sentences=document.edus, links=(Link(2, 3),))
    assert texts(rhetra.summarize(document, 8, cover_chains=True)) == [edus[0], edus[3]]


def test_a_short_nucleus_comes_before_its_satellite_unless_it_is_a_whole_sentence():
    document = make(["Run this", "to start the nightly copy."], [(0, 2, "NS", "purpose")])
    whole = Span(0, len(document.text), document.text)
    assert texts(rhetra.summarize(replace(document, sentences=(whole,)), 5)) == ["Run this"]
    assert rhetra.summarize(replace(document, sentences=document.edus), 5) == [document.edus[1]]


def test_code_is_no_summary():
    document = make(["```sh\nls -l\n```", "This lists the files."], [(0, 2, "NS", "restatement")])
    assert texts(rhetra.summarize(document, 5)) == ["This lists the files."]


@given(treebank_documents(st.integers(1, 9).map(lambda n: " ".join("a" * n))), st.integers(0, 40))
def test_a_summary_is_edus_in_order_within_the_budget(document, max_words):
    spans = rhetra.summarize(document, max_words)
    assert spans == [edu for edu in document.edus if edu in spans]
    assert sum(len(span.text.split()) for span in spans) <= max_words
    assert bool(spans) == any(len(edu.text.split()) <= max_words for edu in document.edus)


def test_the_command_marks_what_it_leaves_out(command, tiny_model, tmp_path):
    rhetra.write(DOCUMENT, tmp_path / "dam.rs3")
    done = command("summarize", tmp_path / "dam.rs3", "--max-words", 7, "-m", tiny_model.folder)
    assert done.out == "the old dam, … gave way at last.\n"


def test_the_command_names_each_document_of_a_file(command, tmp_path):
    rhetra.write([make(["It rained."], id="a"), make(["We left."], id="b")], tmp_path / "two.tok")
    assert command("summarize", tmp_path / "two.tok").out == "a: It rained.\nb: We left.\n"


def test_front_matter_is_no_summary():
    document = make(
        ["---\ntitle: The old dam\n---", "It gave way at last."], [(0, 2, "NS", "more")]
    )
    assert texts(rhetra.summarize(document, 6)) == ["It gave way at last."]


def test_the_command_says_why_a_summary_is_empty(command, tmp_path):
    rhetra.write(make(["The dam gave way."], []), tmp_path / "dam.json")
    done = command("summarize", tmp_path / "dam.json", "--max-words", 3)
    assert (done.status, done.out) == (0, "\n")
    assert "raise --max-words" in done.err

import json
from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import make, texts, treebank_documents

import rhetra
from rhetra import InputError, Link

EDUS = ["The dam held.", "It was new.", "The road sank.", "It was old.", "So it goes."]
ROWS = [(0, 5, "NN", "list"), (0, 2, "NS", "cause"), (2, 5, "NS", "comment"), (2, 4, "NS", "cause")]
words = st.lists(st.text("ab天😀", min_size=1, max_size=30), min_size=1, max_size=6)
SIZES = [len, lambda text: len(text.split()), lambda text: len(text.encode()) // 4]


@given(
    treebank_documents(words.map(" ".join) | words.map("\n".join)), st.integers(1, 90), st.data()
)
def test_chunks_are_slices_that_cover_the_text_and_never_exceed_the_size(document, max_size, data):
    size = data.draw(st.sampled_from(SIZES))
    overlap = data.draw(st.just(0) | st.integers(0, max_size - 1))
    chunks = rhetra.chunk(document, max_size, overlap=overlap, size=size)
    covered = {offset for chunk in chunks for offset in range(chunk.start, chunk.end)}
    assert covered >= {offset for offset, c in enumerate(document.text) if not c.isspace()}
    for chunk in chunks:
        assert chunk.text == chunk.text.strip() == document.text[chunk.start : chunk.end] != ""
        assert size(chunk.text) <= max_size
        assert all(span.end <= chunk.start or chunk.end <= span.start for span in chunk.context)
    for left, right in pairwise(chunks):
        assert left.start < right.start
        assert size(document.text[right.start : left.end]) <= overlap
    for edu in document.edus:
        if size(edu.text) <= max_size:
            assert any(chunk.start <= edu.start and edu.end <= chunk.end for chunk in chunks)


def test_the_cut_falls_at_the_top_of_the_tree_and_not_where_the_chunk_is_full():
    assert texts(rhetra.chunk(make(EDUS, ROWS), 55)) == [" ".join(EDUS[:2]), " ".join(EDUS[2:])]


def test_a_satellite_that_is_cut_off_has_its_nucleus_as_context():
    chunks = rhetra.chunk(make(EDUS, ROWS), 28)
    assert [(chunk.text, texts(chunk.context)) for chunk in chunks[1:]] == [
        ("The road sank. It was old.", []),
        ("So it goes.", ["The road sank."]),
    ]


@pytest.mark.parametrize(("link", "first"), [((0, 1), "a b"), ((1, 2), "a")])
def test_a_chain_is_not_cut_where_there_is_a_choice(link, first):
    document = make("abc", [(0, 3, "NN", "list")])
    document = replace(document, sentences=document.edus, links=(Link(*link),))
    assert rhetra.chunk(document, 3)[0].text == first


def test_overlap_repeats_whole_edus():
    assert rhetra.chunk(make(EDUS, ROWS), 52, overlap=12)[1].text == " ".join(EDUS[1:])


@pytest.mark.parametrize("block", ["```sh\nls -l\npwd -P\n```", "| a | b |\n|---|---|\n| 1 | 2 |"])
def test_overlap_does_not_begin_inside_code_or_a_table(block):
    document = make([block, "That is all there is."], [(0, 2, "NS", "comment")])
    assert texts(rhetra.chunk(document, 40, overlap=12)) == texts(document.edus)


def test_half_of_a_split_clause_has_the_other_half_as_context():
    edus = ["The dam,", "which was new,", "held all night."]
    document = make(edus, [(0, 3, "NN", "same-unit"), (0, 2, "NS", "attribute")])
    assert [texts(c.context) for c in rhetra.chunk(document, 24)] == [[edus[2]], [edus[0]]]


def test_wrong_calls_say_what_to_do():
    assert rhetra.chunk(make([])) == []
    with pytest.raises(InputError, match="parse the text first"):
        rhetra.chunk("A text.")
    with pytest.raises(InputError, match="overlap=9"):
        rhetra.chunk(make(EDUS, ROWS), 9, overlap=9)
    with pytest.raises(InputError, match="max_size='800'"):
        rhetra.chunk(make(EDUS, ROWS), "800")
    with pytest.raises(InputError, match="did you mean max_size"):
        rhetra.chunk(make(EDUS, ROWS), size=800)
    with pytest.raises(InputError, match="character at 0"):
        rhetra.chunk(make(["天"], []), 2, size=lambda text: len(text.encode()))


def test_the_command_takes_stored_trees_and_raw_text(command, tiny_model, tmp_path):
    rhetra.write(make(EDUS, ROWS), tmp_path / "a.json")
    (tmp_path / "b.txt").write_text("We fixed the gate because the pump was old.")
    arguments = (
        "chunk",
        tmp_path / "a.json",
        tmp_path / "b.txt",
        "-m",
        tiny_model.folder,
        "--max-size",
    )
    lines = map(json.loads, command(*arguments, 6, "--unit", "words", "--json").out.splitlines())
    assert [(line["id"], line["start"], len(line["context"])) for line in lines] == [
        ("made", 0, 0),
        ("made", 26, 0),
        ("made", 53, 1),
        ("b", 0, 0),
        ("b", 18, 1),
    ]
    assert "depends on: The road sank.\nSo it goes." in command(*arguments, 28).out

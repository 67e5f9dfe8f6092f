"""Chunks of texts that have headings, pages, tables and clusters of code points."""

import pickle
from dataclasses import replace
from itertools import pairwise

import pytest
import regex
from support import make, texts

import rhetra
from rhetra import Chunk, Document, Span
from rhetra.span import spans_from_starts
from rhetra.text.layout import find_blocks

MANUAL = """# Pump

## Setup

Bolt the pump to a level floor. Then connect both hoses.

## Care

### Weekly

Check the oil through the small window. Top it up if it is low.

Wipe the casing. Look for drips under it.

### Yearly

Replace the seals. Have the motor tested by an electrician.

## Help

Ring the depot."""
ROWS = [f"| Washer {number} | {number} cents |" for number in range(1, 13)]


def segmented(text, **layers):
    """With an EDU for each block, and for each sentence of prose."""
    starts = []
    for block in find_blocks(text):
        starts.append(block.start)
        if not block.whole:
            starts += [stop.end() for stop in regex.compile(r"\. ").finditer(text, *block[:2])]
    return Document(text=text, edus=spans_from_starts(text, starts), **layers)


def test_a_chunk_has_the_titles_of_the_sections_that_hold_all_of_it():
    chunks = rhetra.chunk(segmented(MANUAL), 90)
    assert [(chunk.text[:12], chunk.headings) for chunk in chunks] == [
        ("# Pump\n\n## S", ("Pump",)),
        ("## Care\n\n###", ("Pump", "Care")),
        ("Wipe the cas", ("Pump", "Care", "Weekly")),
        ("### Yearly\n\n", ("Pump", "Care", "Yearly")),
        ("## Help\n\nRin", ("Pump", "Help")),
    ]


@pytest.mark.parametrize("overlap", [0, 15])
def test_no_chunk_ends_in_a_heading_while_there_is_room_for_a_word_after_it(overlap):
    document = segmented(MANUAL)
    for max_size in range(26, len(MANUAL), 3):
        for chunk in rhetra.chunk(document, max_size, overlap=overlap):
            assert len(chunk.text) <= max_size
            assert not chunk.text.splitlines()[-1].startswith("#")


def test_a_section_that_fits_is_not_cut_and_overlap_does_not_cross_a_heading():
    chunks = rhetra.chunk(segmented(MANUAL), 150, overlap=20)
    assert [chunk.text.splitlines()[0] for chunk in chunks] == [
        "# Pump",
        "## Care",
        "### Yearly",
        "## Help",
    ]


def test_a_text_of_headings_alone_is_covered():
    text = "\n\n".join(f"# Part {number}" for number in range(20)) + "\n\nThe end."
    assert "\n\n".join(texts(rhetra.chunk(segmented(text), 30))) == text


def test_a_chunk_has_the_numbers_of_its_pages():
    text = "One is here. Two goes on to the end. Three."
    edges = [0, 13, 21, 21, len(text)]
    pages = [Span(start, end, text[start:end]) for start, end in pairwise(edges)]
    chunks = rhetra.chunk(segmented(text, pages=pages), 24)
    assert [chunk.pages for chunk in chunks] == [(1,), (2, 4), (4,)]
    assert rhetra.chunk(segmented(text), 24)[0].pages == ()


@pytest.mark.parametrize("overlap", [0, 12])
def test_a_table_is_cut_between_rows_and_later_parts_have_its_header(overlap):
    header = "| Part | Price |"
    text = "\n".join(["## Parts\n", header, "|---|---|", *ROWS])
    for max_size in range(62, 200, 7):
        first, *later = rhetra.chunk(segmented(text), max_size, overlap=overlap)
        assert ROWS[0] in first.text
        assert first.context == ()
        assert [row for c in (first, *later) for row in c.text.splitlines()][4:] == ROWS
        assert {(*texts(chunk.context), chunk.headings) for chunk in later} == {
            (header, ("Parts",))
        }


def test_a_grids_rows_may_take_several_lines():
    row = "| a | b |\n| c | d |\n+---+---+"
    text = "\n".join(["+---+---+\n| x | y |\n+===+===+", row, row, row])
    _, *later = rhetra.chunk(segmented(text), 59)
    assert [(chunk.text, texts(chunk.context)) for chunk in later] == [
        (f"{row}\n{row}", ["| x | y |"])
    ]


@pytest.mark.parametrize("top", ["", "|  |  |\n|---|---|\n"])
def test_a_table_whose_columns_have_no_names_gives_no_context(top):
    assert not any(chunk.context for chunk in rhetra.chunk(segmented(top + "\n".join(ROWS)), 60))


CLUSTERS = ["👩‍👩‍👧", "🇫🇮", "🇸🇪", "👋🏾", "e\u0301", "한", "कि", "a"]


def test_no_chunk_ends_inside_a_grapheme_cluster():
    text = "".join(CLUSTERS * 12)  # longer than the slices in which clusters are found
    ends = {cluster.end() for cluster in regex.finditer(r"\X", text)}
    one_edu = make([text], [])
    edus_cut_anywhere = replace(one_edu, tree=None, edus=spans_from_starts(text, range(0, 200, 4)))
    for document in (one_edu, edus_cut_anywhere):
        for max_size in range(5, 40):
            chunks = rhetra.chunk(document, max_size)
            assert "".join(texts(chunks)) == text
            assert all(chunk.end in ends and len(chunk.text) <= max_size for chunk in chunks)


def test_a_cluster_that_cannot_fit_is_cut():
    assert texts(rhetra.chunk(make(["a👩‍👩‍👧"], []), 3)) == ["a", "👩‍👩", "‍👧"]


def test_a_chunk_from_before_headings_and_pages_has_none():
    old = Chunk(0, 2, "Hi", ())
    del old.__dict__["headings"], old.__dict__["pages"]
    assert pickle.loads(pickle.dumps(old)) == Chunk(0, 2, "Hi", (), (), ())

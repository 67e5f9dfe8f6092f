from dataclasses import replace

import pytest
from support import make

import rhetra
from rhetra.formats.assembly import Unit
from rhetra.span import spans_from_starts


def story(inner, middle):
    edus = ["We left", "as it rained.", "It was cold.", Unit("Snow came.", opens_paragraph=True)]
    document = make(
        edus, [(0, 4, "NN", "sequence"), (0, 3, *middle), (0, 2, *inner)], id="GUM_news_rain"
    )
    return replace(document, sentences=spans_from_starts(document.text, [0, 22, 36]))


GOLD, GUESS = story(("NS", "cause"), ("NS", "more")), story(("NS", "cause"), ("SN", "cause"))


def rows(kind, gold=GOLD, predicted=GUESS):
    table = rhetra.analyze(gold, predicted, kind)
    return [tuple(round(c) if isinstance(c, float) else c for c in row) for row in table.rows]


def test_by_length_and_genre():
    long = make(["word"] * 51, [(0, 51, "NN", "list")], id="long")
    both = [GOLD, long], [GUESS, long]
    assert rows("length", *both) == [
        ("1-50", 1, 100, 67, 67, 67),
        ("51-100", 1, 100, 100, 100, 100),
    ]
    assert [row[:2] for row in rows("genre", *both)] == [("news", 1), ("unknown", 1)]


def test_by_level():
    assert rows("level") == [
        ("within a sentence", 1, 100, 100, 100, 100),
        ("within a paragraph", 1, 100, 0, 0, 0),
        ("across paragraphs", 1, 100, 100, 100, 100),
    ]


def test_a_treebank_with_no_paragraph_breaks_has_two_levels():
    found = rows("level", replace(GOLD, paragraphs=None), replace(GUESS, paragraphs=None))
    assert [row[:2] for row in found] == [("within a sentence", 1), ("across sentences", 2)]


def test_by_relation():
    assert rows("relation")[:2] == [("cause", 1, 2, 50, 100, 67), ("more", 1, 0, 0, 0, 0)]


def test_confusions_count_only_nodes_whose_span_and_split_are_right():
    assert rows("nuclearity-confusion") == [("NN", 1, 0, 0), ("NS", 0, 1, 1), ("SN", 0, 0, 0)]
    left, right = (make("abc", [(0, 3, "NS", "r"), (n, n + 2, "NS", "r")]) for n in (0, 1))
    assert rows("relation-confusion", left, right) == []


def test_errors_show_their_text():
    assert rows("errors") == [
        ("more NS", "cause SN", 1, "GUM_news_rain", "[We left as it rained.] [It was cold.]")
    ]


def test_an_unknown_kind_lists_the_known():
    with pytest.raises(rhetra.InputError, match="length, genre, level"):
        rhetra.analyze(GOLD, GUESS, "colour")

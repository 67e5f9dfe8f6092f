from dataclasses import replace

import pytest
from support import CASES, make, shape, texts

import rhetra
from rhetra import Dependency
from rhetra.relations import GUM_GLOSSES
from rhetra.span import spans_from_starts

RST_DT = {
    "attribution-n": "attribution",
    "Cause-Result": "cause",
    "consequence-s-e": "cause",
    "elaboration-set-member-e": "elaboration",
    "purpose": "enablement",
    "Same-Unit": "same-unit",
    "TextualOrganization": "textual-organization",
    "Topic-Drift": "topic-change",
    "problem-solution-n": "topic-comment",
    "manner-means": "manner-means",
    "home-made": "home-made",
}


def with_sentences_at(document, first_edus):
    starts = [document.edus[index].start for index in first_edus]
    return replace(document, sentences=spans_from_starts(document.text, starts))


def test_satellites_hang_on_the_nucleus_and_members_on_the_first():
    document = make("abcde", [(0, 5, "SN", "if"), (1, 5, "NN", "list"), (2, 4, "SN", "why")])
    assert rhetra.dependencies(document.tree) == (
        Dependency(1, "if"),
        Dependency(None, None),
        Dependency(3, "why"),
        Dependency(1, "list", multinuclear=True),
        Dependency(1, "list", multinuclear=True),
    )


def test_rst_dt_relations_fall_into_their_classes():
    assert rhetra.coarse_classes(RST_DT) == RST_DT


def test_gum_has_fifteen_classes_which_stay_as_they_are():
    classes = rhetra.coarse_classes(GUM_GLOSSES)
    assert (classes["purpose-goal"], classes["same-unit"]) == ("purpose", "same-unit")
    assert (len(classes), len(set(classes.values()))) == (32, 15)
    assert all(old == new for old, new in rhetra.coarse_classes(classes.values()).items())


def test_every_relation_and_class_has_a_gloss():
    names = [*GUM_GLOSSES, *rhetra.coarse_classes(GUM_GLOSSES).values(), *RST_DT, *RST_DT.values()]
    assert [name for name in names if not rhetra.gloss(name)] == ["home-made"] * 2


def test_case_does_not_split_a_class_or_change_nuclearity():
    (document,) = rhetra.read(CASES / "label-case.dis")
    assert shape(rhetra.relabel(document, "coarse")) == [
        (0, 4, "NN", "explanation"),
        (0, 2, "NS", "explanation"),
        (2, 4, "NS", "elaboration"),
    ]


def test_a_users_mapping_ignores_case_and_leaves_other_names():
    (document,) = rhetra.read(CASES / "label-case.dis")
    relations = [row[3] for row in shape(rhetra.relabel(document, {"REASON": "why"}))]
    assert relations == ["why", "why", "elaboration-object-attribute-e"]


def test_the_tree_over_sentences_keeps_lists_whole():
    document = make(
        "abcdef", [(0, 6, "NN", "list"), (0, 2, "NS", "x"), (3, 6, "SN", "y"), (4, 6, "NS", "z")]
    )
    upper = rhetra.over_sentences(with_sentences_at(document, [0, 2, 3, 4]))
    assert texts(upper.edus) == ["a b", "c", "d", "e f"]
    assert shape(upper) == [(0, 4, "NN", "list"), (2, 4, "SN", "y")]


def test_a_sentence_that_is_no_subtree_takes_the_relation_at_its_edge():
    document = make("abcd", [(0, 4, "SN", "says"), (1, 4, "NS", "more"), (1, 3, "NN", "list")])
    upper = rhetra.over_sentences(with_sentences_at(document, [0, 2, 3]))
    assert shape(upper) == [(0, 3, "NS", "more"), (0, 2, "NN", "list")]


@pytest.mark.heavy
def test_missing_sentences_come_from_the_bundled_segmenter():
    (document,) = rhetra.read(CASES / "label-case.dis")
    upper = rhetra.over_sentences(document)
    assert texts(upper.edus)[0] == "We left early since snow was forecast."
    assert shape(upper) == [(0, 2, "NN", "Reason")]

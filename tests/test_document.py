import pickle
from dataclasses import FrozenInstanceError, replace

import pytest
from support import linked, make, shape, texts

from rhetra import Document, InputError, Link, Signal, Span, from_dict, to_dict

EDUS = ["We came,", "we ate,", "we left,", "since it was late."]
ROWS = [(0, 4, "NS", "cause", 0.5), (0, 3, "NN", "sequence", 0.75)]


def test_walk_gives_parents_first_with_roles():
    nodes = list(make(EDUS, ROWS).tree.walk())
    assert [(node.edus, node.role) for node in nodes] == [
        (range(0, 4), None),
        (range(0, 3), "nucleus"),
        (range(0, 1), "nucleus"),
        (range(1, 2), "nucleus"),
        (range(2, 3), "nucleus"),
        (range(3, 4), "satellite"),
    ]
    leaf = nodes[-1]
    assert (leaf.start, leaf.end, leaf.text, leaf.parent) == (26, 44, EDUS[3], nodes[0])
    assert (leaf.children, leaf.relation, leaf.nuclearity, leaf.confidence) == (
        (),
        None,
        None,
        None,
    )


def test_binarize_adds_a_right_branching_chain_without_confidences():
    tree = make(EDUS, ROWS).tree.binarize()
    assert [(n.edus, n.added, n.confidence) for n in tree.walk() if n.children] == [
        (range(0, 4), False, 0.5),
        (range(0, 3), False, 0.75),
        (range(1, 3), True, None),
    ]
    assert tree.binarize() == tree


def test_documents_are_immutable_comparable_and_picklable():
    document = make(EDUS, ROWS)
    copy = pickle.loads(pickle.dumps(document))
    assert copy == document
    assert hash(copy) == hash(document)
    assert document != make(EDUS, [(0, 4, "SN", "cause", 0.5), ROWS[1]])
    with pytest.raises(FrozenInstanceError):
        document.text = ""
    with pytest.raises(AttributeError):
        document.tree.root.relation = "other"


def test_a_very_deep_tree_is_pickled_and_compared():
    document = make(["word"] * 5001, [(first, 5001, "NS", "r") for first in range(5000)])
    assert shape(pickle.loads(pickle.dumps(document))) == shape(document)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([(0, 3, "NN", "r")], "one root"),
        ([(0, 4, "NN", "r"), (0, 2, "NS", "r"), (1, 3, "NS", "r")], "crosses"),
        ([(0, 4, "NS", "r")], "two children"),
        ([(0, 9, "NN", "r")], "two or more of the 4"),
        ([(0, 4, "SS", "r")], "NS, SN or NN"),
    ],
)
def test_a_broken_tree_is_refused(rows, message):
    with pytest.raises(InputError, match=message):
        make(EDUS, rows)


def test_a_layer_must_match_and_cover_the_text():
    with pytest.raises(InputError, match="covers 'b'"):
        Document(text="a b", edus=(Span(0, 1, "a"),))
    with pytest.raises(InputError, match="does not hold the text"):
        replace(make(["a"]), text="b")


def test_chains_are_connected_groups_even_where_two_links_meet():
    document = linked(["A.", "B.", "C.", "D.", "E.", "F."], [(0, 3), (1, 3), (2, 4)])
    assert [texts(chain.sentences) for chain in document.chains] == [
        ["A.", "B.", "D."],
        ["C.", "E."],
    ]
    assert linked(["A."], []).chains == ()
    assert make(["A."]).chains is None


@pytest.mark.parametrize("pairs", [[(1, 0)], [(0, 3)], [(0, 1), (0, 2)]])
def test_impossible_links_are_refused(pairs):
    with pytest.raises(InputError, match="The link from sentence"):
        linked(["A.", "B.", "C."], pairs)


def test_keywords_are_the_words_that_run_through_one_chain():
    sentences = [
        "The village bought two goats.",
        "The village library reopened with Mrs. Okafor in charge.",
        "Each goat's milk is sold in the village.",
        "She says that the library needs shelves.",
    ]
    goats, library = linked(sentences, [(0, 2), (1, 3)]).chains
    assert goats.keywords[0] == "goat"
    assert library.keywords[:2] == ("library", "Okafor")


def titled():
    document = linked(
        ["The kiln cracked.", "Snow fell.", "It was old.", "It lay."], [(0, 2), (1, 3)]
    )
    return replace(document, titles=[Span(0, 8, "The kiln")])


def test_a_title_names_the_chain_that_has_its_sentence():
    document = titled()
    assert [chain.title for chain in document.chains] == [Span(0, 8, "The kiln"), None]
    assert replace(document, links=[Link(1, 3)]).titles == ()
    assert replace(document, links=None).titles is None
    assert replace(document, titles=[Span(0, 8, "The oven")]).titles == ()


@pytest.mark.parametrize("changes", [{}, {"titles": ()}, {"titles": None}, {"links": ()}])
def test_titles_come_back_from_json(changes):
    document = replace(titled(), **changes)
    assert from_dict(to_dict(document)) == document


def test_predicted_signals_go_with_their_tree_and_a_persons_do_not():
    predicted = Signal(range(0, 3), "dm", "dm", status="predicted")
    document, other = make(EDUS, ROWS, signals=[predicted]), make(EDUS, [(0, 4, "NN", "list")]).tree
    assert replace(document, tree=document.tree.binarize()).signals == (predicted,)
    assert replace(document, tree=other).signals is None
    assert replace(document, tree=None).signals is None
    marked = Signal(range(3, 4), "dm", "dm")
    assert replace(document, tree=other, signals=[predicted, marked]).signals == (marked,)
    with pytest.raises(InputError, match="which the tree does not have"):
        replace(document, tree=None, signals=[marked])

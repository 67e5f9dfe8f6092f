"""Where a pair's node is taken to lie."""

from hypothesis import given, settings
from hypothesis import strategies as st
from support import make, tree_rows

from rhetra.analysis.transforms import head_edus
from rhetra.inference.pairs import EduPair, node_cuts


@st.composite
def trees(draw):
    count = draw(st.integers(2, 12))
    return make(["word"] * count, draw(tree_rows(0, count))).tree


@settings(max_examples=40)
@given(trees())
def test_a_whole_trees_pairs_give_back_its_cuts_and_its_dependents_spans(tree):
    heads = head_edus(tree)
    pairs, wanted = [], []
    for node in tree.walk():
        for before, child in zip(node.children, node.children[1:], strict=False):
            earlier = heads[before.edus if node.nuclearity == "SN" else node.edus]
            later, cut = heads[child.edus], child.edus.start
            pairs.append(EduPair((earlier,), (later,), node.nuclearity == "SN"))
            if node.nuclearity == "SN":
                wanted.append([[node.edus.start, cut, later + 1]])
            else:
                wanted.append([[earlier, cut, child.edus.stop]])
    assert [cuts.tolist() for cuts in node_cuts(pairs, len(tree.root.edus), None)] == wanted


def test_a_lone_pair_may_be_cut_anywhere_between_its_units():
    (cuts,) = node_cuts([EduPair((1, 3), (6,), False)], 9, None)
    assert cuts.tolist() == [[1, 4, 7], [1, 5, 7], [1, 6, 7]]


units = st.sets(st.integers(0, 7), min_size=1, max_size=3).map(sorted).map(tuple)


@settings(max_examples=40)
@given(st.lists(st.tuples(units, units, st.booleans()), max_size=8))
def test_pairs_that_make_no_tree_still_get_cuts_inside_their_spans(drawn):
    pairs = [EduPair(*sorted((a, b)), depends) for a, b, depends in drawn if a[0] != b[0]]
    for pair, cuts in zip(pairs, node_cuts(pairs, 8, None), strict=True):
        assert len(cuts)
        for first, cut, stop in cuts:
            assert 0 <= first <= pair.earlier[0] < cut <= pair.later[0] < stop <= 8

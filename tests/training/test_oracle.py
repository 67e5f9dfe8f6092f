import random

from hypothesis import given
from hypothesis import strategies as st
from support import make, treebank_documents

from rhetra.training.core.oracle import Oracle

PAPERS_TREE = make("abcd", [(0, 4, "NS", "r1"), (0, 2, "NS", "r2"), (2, 4, "SN", "r3")]).tree


def gold_splits(tree):
    inner = [node for node in tree.binarize().walk() if node.children]
    return {(n.edus.start, n.children[1].edus.start, n.edus.stop) for n in inner}


def most_gold_spans(gold, first, stop):
    if stop - first == 1:
        return 0
    below = (
        most_gold_spans(gold, first, c) + most_gold_spans(gold, c, stop)
        for c in range(first + 1, stop)
    )
    return ((first, stop) in gold) + max(below)


def test_the_papers_worked_example():
    oracle = Oracle(PAPERS_TREE)
    assert oracle.ranks[1:] == [2, 1, 3]
    # The model wrongly splits after the third EDU; the first three are then best split after two.
    targets = oracle.explore(
        (0, 4), lambda spans: [stop - 1 for _, stop in spans], 1, random.Random(0)
    )
    assert targets == [(0, 2, 4), (0, 2, 3), (0, 1, 2)]
    assert oracle.labels[2] == ("NS", "r1")


@given(treebank_documents(st.just("x")))
def test_alpha_zero_is_the_static_oracle(document):
    targets = Oracle(document.tree).explore((0, len(document.edus)), None, 0, random.Random(0))
    assert set(targets) == gold_splits(document.tree)


@given(treebank_documents(st.just("x")), st.integers(0, 5), st.integers(2, 7))
def test_from_any_span_it_reaches_as_many_gold_spans_as_brute_force(document, first, size):
    stop = min(first + size, len(document.edus))
    if stop - first > 1:
        gold = {split[::2] for split in gold_splits(document.tree)}
        targets = Oracle(document.tree).explore((first, stop), None, 0, random.Random(0))
        assert sum(target[::2] in gold for target in targets) == most_gold_spans(gold, first, stop)


def test_the_node_that_joins_several_roots_has_no_label():
    tree = make("abc", [(0, 3, "NN", None, None, True), (1, 3, "NS", "r")]).tree
    assert Oracle(tree).labels == {2: ("NS", "r")}

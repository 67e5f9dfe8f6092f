from contextlib import suppress
from dataclasses import replace
from itertools import combinations

import pytest
from annotation.drafting import CAUSE, LIST, RESULT, WIDTH, outline, treebank
from hypothesis import given, settings
from hypothesis import strategies as st
from support import shape, tree_rows

from rhetra import InputError
from rhetra.annotation.trees import operations, satellites
from rhetra.annotation.trees.actions import Action
from rhetra.annotation.trees.conversion import anchored, document_of, draft_of, tree_of
from rhetra.annotation.trees.draft import Branch, Draft, DraftEdge, DraftSignal
from rhetra.annotation.trees.inventory import GUM
from rhetra.annotation.trees.rebasing import rebase
from rhetra.formats.rs3_reader import read_rs3
from rhetra.formats.rs3_writer import write_rs4
from rhetra.formats.source import Source

FIVE = treebank(5, [(0, 5, "NS", CAUSE), (0, 3, "NN", LIST), (3, 5, "SN", RESULT)])
KEEP_IT_WHOLE = ("attach", "enlist", "merge", "flatten", "nest")


def edus(first, stop):
    return first * WIDTH, min(stop * WIDTH, len(FIVE.text))


@st.composite
def treebanks(draw):
    size = draw(st.integers(1, 8))
    return treebank(size, draw(tree_rows(0, size)))


def any_action(data, draft):
    """Mostly one that is possible."""
    pick = lambda items: data.draw(st.sampled_from(sorted(items)))  # noqa: E731
    kind = pick(
        ["attach"] * 3
        + ["enlist"] * 3
        + ["fix", "detach", "dissolve", "release", "split", "merge", "mark", "connect"]
        + ["flatten", "flatten", "nest"]
    )
    source, nuclearity = pick(draft.nodes), pick(["NS", "SN", "NN"])
    if kind in ("split", "merge"):
        return Action(kind, at=pick(range(0, draft.bounds[-1], WIDTH // 2)))
    if kind == "fix":
        edges = tuple(sorted(data.draw(st.sets(st.sampled_from(draft.bounds), max_size=4))))
        return Action(kind, branches=(Branch(edges, nuclearity, "new"),))
    if kind == "mark":
        return Action(kind, signals=(DraftSignal(source, "dm", "dm", ((0, 3),)),))
    touching = [pair for pair in combinations(draft.bounds, 2) if set(pair) & set(source)]
    lists = [branch.extent for branch in draft.branches if branch.nuclearity == "NN"]
    target = pick(lists if lists and kind == "enlist" else touching)
    return Action(kind, source, target, nuclearity=nuclearity, relation="new")


def assert_well_formed(draft, document):
    assert not any(one.clashes(other) for one, other in combinations(draft.branches, 2))
    assert set(draft.sentences) <= set(draft.bounds)
    drawn = tree_of(document.text, draft, draft.branches)  # `Tree` checks the nesting itself
    again = draft_of(replace(document, edus=drawn._edus, tree=drawn))
    assert outline(again) == outline(draft)
    assert Draft.from_dict(draft.to_dict()) == draft


@settings(max_examples=150)
@given(treebanks(), st.data())
def test_no_edits_leave_an_ill_formed_tree_or_lose_a_secondary_edge(document, data):
    draft = draft_of(document)
    for _ in range(8):
        action, before = any_action(data, draft), anchored(draft)
        with suppress(InputError):
            draft = action.applied(before)
            assert_well_formed(draft, document)
            assert all(edge.source != edge.target for edge in anchored(draft).secondary_edges)
            if action.kind != "merge":
                assert len(draft.secondary_edges) >= len(set(before.secondary_edges))
            if action.kind in KEEP_IT_WHOLE and before.done == before.size:
                assert draft.done == draft.size  # a whole tree stays whole
    exported = document_of(document, draft, GUM.including(draft.branches))
    (read,) = read_rs3(Source(write_rs4(exported), "exported"))
    assert shape(read) == shape(exported)
    assert len(read.signals or ()) == len(exported.signals or ())


@settings(max_examples=100)
@given(treebanks(), st.data())
def test_two_tabs_edits_merge_to_a_well_formed_tree_that_drops_nothing_unsaid(document, data):
    seen = draft_of(document)
    late, saved = seen, seen
    with suppress(InputError):
        late = any_action(data, seen).applied(seen)
    with suppress(InputError):
        saved = any_action(data, seen).applied(seen)
    merged, overruled, _ = rebase(seen, late, saved)
    assert_well_formed(merged, document)
    made_late, made_first = (
        {branch for branch in draft.branches if branch.is_fixed} - set(seen.branches)
        for draft in (late, saved)
    )
    assert made_late <= set(merged.branches)
    assert made_first <= {*merged.branches, *overruled}


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        (
            Action("attach", edus(3, 4), edus(2, 3), nuclearity="NS", relation="new"),
            [(0, 4, 5, "NS", CAUSE), (0, 1, 2, 4, "NN", LIST), (2, 3, 4, "NS", "new")],
        ),
        (
            Action("attach", edus(2, 3), edus(0, 2), nuclearity="SN", relation="new"),
            [
                (0, 3, 5, "NS", CAUSE),
                (0, 2, 3, "SN", "new"),
                (0, 1, 2, "NN", LIST),
                (3, 4, 5, "SN", RESULT),
            ],
        ),
        (
            Action("enlist", edus(3, 4), edus(0, 3)),
            [(0, 4, 5, "NS", CAUSE), (0, 1, 2, 3, 4, "NN", LIST)],
        ),
        (
            Action("detach", edus(0, 1)),
            [(0, 3, 5, "NS", CAUSE), (1, 2, 3, "NN", LIST), (3, 4, 5, "SN", RESULT)],
        ),
        (
            Action("split", at=4),
            [(0, 4, 6, "NS", CAUSE), (0, 2, 3, 4, "NN", LIST), (4, 5, 6, "SN", RESULT)],
        ),
        (
            Action("merge", at=3 * WIDTH),
            [(0, 3, 4, "NS", CAUSE), (0, 1, 2, 3, "NN", LIST)],
        ),
    ],
    ids=lambda value: getattr(value, "kind", ""),
)
def test_an_edit_keeps_the_rest_of_the_tree(action, expected):
    assert outline(action.applied(draft_of(FIVE))) == expected


def test_a_member_can_be_lifted_out_of_another():
    nested = treebank(3, [(0, 3, "NN", LIST), (1, 3, "NS", CAUSE)])
    draft = operations.enlist(draft_of(nested), (8, 16), (0, len(nested.text)))
    assert outline(draft) == [(0, 1, 2, 3, "NN", LIST)]


def test_signals_and_secondary_edges_follow_their_relation():
    draft = operations.mark(draft_of(FIVE), DraftSignal(edus(3, 4), "dm", "dm"))
    draft = operations.mark(draft, DraftSignal(edus(3, 5), "dm", "outer"))
    draft = operations.connect(draft, DraftEdge(edus(3, 5), edus(0, 1), CAUSE))
    swapped = operations.fix(draft, [replace(draft.by_extent[edus(3, 5)], nuclearity="NS")])
    assert [signal.source for signal in swapped.signals] == [edus(4, 5), edus(3, 5)]
    grown = operations.attach(draft, edus(2, 3), edus(3, 4), "SN", "new")
    assert [signal.source for signal in grown.signals] == [edus(2, 4), edus(2, 5)]
    assert grown.secondary_edges == (DraftEdge(edus(2, 5), edus(0, 1), CAUSE),)


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (Action("attach", edus(0, 1), edus(2, 3), nuclearity="NN", relation=LIST), "neighbours"),
        (
            Action("attach", edus(0, 1), edus(1, 2), nuclearity="NS", relation=LIST),
            "no satellite r",
        ),
        (Action("attach", edus(1, 2), edus(2, 4), nuclearity="NN", relation=LIST), "no such node"),
        (Action("fix", branches=(Branch((0, 8, 16, 24), "NS", CAUSE),)), "three or more"),
        (Action("split", at=3), "white space"),
        (Action("merge", at=0), "no boundary"),
        (Action("enlist", edus(2, 3), edus(3, 5)), "multinuclear"),
        (Action("mark", signals=(DraftSignal(edus(0, 1), "dm", "dm", ((0, 99),)),)), "within"),
        (Action("detach"), "lacks"),
    ],
)
def test_an_impossible_edit_is_refused_with_its_reason(action, message):
    def attempt(draft):
        action.check(draft, FIVE.text, GUM)
        action.applied(draft)

    with pytest.raises(InputError, match=message):
        attempt(draft_of(FIVE))


def test_merging_drops_only_the_secondary_edge_between_the_two_edus():
    inner, outer = DraftEdge(edus(0, 1), edus(1, 2), LIST), DraftEdge(edus(4, 5), edus(1, 2), LIST)
    draft = replace(draft_of(FIVE), secondary_edges=(inner, outer))
    merged = operations.merge(operations.mark(draft, DraftSignal(inner, "dm", "dm")), WIDTH)
    assert (merged.secondary_edges, merged.signals) == ((replace(outer, target=edus(0, 2)),), ())


def test_a_secondary_edge_keeps_two_ends_and_confirms_them():
    proposed = operations.release(draft_of(FIVE), edus(0, 5))
    draft = operations.connect(proposed, DraftEdge(edus(3, 5), edus(3, 4), CAUSE))
    assert [branch.extent for branch in draft.branches if branch.is_fixed] == [edus(3, 5)]
    (edge,) = anchored(draft.with_branches([])).secondary_edges
    assert (edge.source, edge.target) == (edus(4, 5), edus(3, 4))


def test_satellites_are_put_side_by_side_and_nested_again():
    document = treebank(4, [(0, 4, "NS", "last"), (0, 3, "NS", RESULT), (0, 2, "SN", CAUSE)])

    def spans(draft):
        exported = document_of(document, draft, GUM.including(draft.branches))
        written = write_rs4(exported)
        (read,) = read_rs3(Source(written, "exported"))
        assert shape(read) == shape(exported)
        return written.count('type="span"')

    two = satellites.flatten(draft_of(document), edus(0, 3))
    assert outline(two)[1:] == [(0, 1, 3, "SN", CAUSE), (1, 2, 3, "NS", RESULT)]
    three = satellites.flatten(two, (0, len(document.text)))
    nested = satellites.nest(three, (0, len(document.text)))
    assert [spans(each) for each in (draft_of(document), two, three, nested)] == [3, 2, 1, 2]

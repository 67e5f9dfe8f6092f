from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import linked

from rhetra import InputError, RhetraWarning
from rhetra.annotation.edits import Edit, LinkChange, Topic, TopicChange, Work
from rhetra.annotation.merging import Slot, merge, value_of
from rhetra.annotation.results import gather
from rhetra.annotation.store import WorkStore

BLANK = Work(linked(["It rained.", "It poured.", "It stopped.", "We left."], []), {}, {})
OBJECTS = [Topic("object", 0, 2), Topic("object", implied="the sky")]
EVENTS = [Topic("event", 3, 9), Topic("event", 0, 9)]
SLOTS = [Slot(index, part) for index in (0, 1) for part in ("link", "event", *OBJECTS)]
STEPS = st.lists(
    st.tuples(
        st.integers(0, 1),
        st.sampled_from([None, -1, 2, 3])
        | st.tuples(st.sets(st.sampled_from(OBJECTS)), st.sampled_from([None, *EVENTS])),
    ),
    max_size=6,
)


def link(id, before, after, **fields):
    return Edit(id, (LinkChange(0, before, after),), **fields)


def play(work, tab, steps):
    """The work as a tab shows it after the steps, and the edits that it holds."""
    edits = []
    for number, (index, value) in enumerate(steps):
        id = f"{number}-{tab}"
        if isinstance(value, tuple):
            after = tuple(topic for topic in (*value[0], value[1]) if topic)
            edits.append(Edit(id, topics=(TopicChange(index, work.topics.get(index, ()), after),)))
        else:
            edits.append(Edit(id, (LinkChange(index, work.targets.get(index), value),)))
        work = work.after(edits[-1])
    return work, edits


@settings(max_examples=150)
@given(STEPS, STEPS, STEPS, st.booleans())
def test_each_tabs_result_stands_or_is_kept_as_a_conflict(start, in_a, in_b, in_one_batch):
    base, _ = play(BLANK, "s", start)
    (a, edits_a), (b, edits_b) = play(base, "a", in_a), play(base, "b", in_b)
    if in_one_batch:
        before = base
        result = merge(base, sorted(edits_a + edits_b, key=lambda edit: edit.id), [], {})
    else:
        before = merge(base, edits_a, [], {}).work
        result = merge(before, edits_b, [], {})
    for slot in SLOTS:
        wanted = {value_of(a, slot), value_of(b, slot)} - {value_of(base, slot)}
        late = [conflict.late for conflict in result.conflicts if conflict.slot == slot]
        assert {value_of(result.work, slot), *late} == (wanted or {value_of(base, slot)})
        assert len(late) == (len(wanted) == 2)
    for edit in result.edits:  # undo needs a history in which each step starts from the last
        before.check_seen(edit)
        before.check_possible(edit)
        before = before.after(edit)
    assert before == result.work


@settings(max_examples=50)
@given(STEPS, st.randoms())
def test_tabs_that_see_each_other_never_conflict(steps, random):
    shown, edits = play(BLANK, "a", steps)
    edits = [replace(edit, id=edit.id + random.choice("xyz")) for edit in edits]
    result = merge(BLANK, edits, [], {})
    assert result.conflicts == []
    assert [value_of(result.work, s) for s in SLOTS] == [value_of(shown, s) for s in SLOTS]


@pytest.fixture
def store(project, decide):
    """Another tab has linked the first sentence to the second."""
    return decide(project, "first", [1])


def state(store):
    return store.snapshot(1).work.targets[0], [each.conflict.late for each in store.conflicts()]


def test_undoing_what_another_tab_had_decided_too_leaves_that_decision(store):
    assert store.save(1, [link("1-a", None, 1)]).is_merged
    store.save(1, [link("2-a", 1, None, undoes="1-a")])
    assert state(store) == (1, [])


def test_a_conflict_follows_the_later_edits_of_its_tab(store):
    store.save(1, [link("1-a", None, 2)])
    store.save(1, [link("1-a", None, 2), link("2-a", 2, 3)])
    assert state(store) == (1, [3])
    store.save(1, [link("3-b", 3, 4)])
    assert state(store) == (1, [3, 4])
    store.save(1, [link("4-a", 3, 2, undoes="2-a"), link("5-a", 2, None, undoes="1-a")])
    assert state(store) == (1, [4])


def test_a_conflict_ends_only_by_a_choice_or_when_its_value_is_saved(store):
    store.save(1, [link("1-a", None, 2)])
    store.save(1, [link("2-b", 1, 3)])
    assert state(store) == (3, [2])
    (first,) = store.conflicts()
    store.save(1, [link("3-b", 3, 2)])
    assert state(store) == (2, [])
    store.save(1, [link("4-c", None, 4)])
    store.save(1, [Edit("5-a", settles=(first.number,))])
    assert state(store) == (2, [4])
    store.save(1, [Edit("6-a", settles=(store.conflicts()[0].number,))])
    assert state(store) == (2, [])


def test_conflicts_are_their_annotators_own(project, store, decide):
    store.save(1, [link("1-a", None, 2)])
    other = decide(project, "second", [1])
    other.save(1, [Edit("1-a", settles=(store.conflicts()[0].number,))])
    assert (state(store), state(other)) == ((1, [2]), (1, []))


def test_an_open_conflict_is_named_in_an_export_and_keeps_its_document(project, store):
    store.save(1, [link("1-a", None, 2)])
    with pytest.warns(RhetraWarning, match="first has not settled 1 conflict.*'bridge'"):
        gather([project], unfinished=True)
    store.save(1, [link("2-b", 1, None)])
    with pytest.raises(InputError, match="first has a conflict"):
        project.remove("bridge")


def test_one_impossible_edit_saves_none_of_its_batch(project):
    store = WorkStore(project, project.enrol("first").name)
    with pytest.raises(InputError, match="only to a later sentence"):
        store.save(1, [link("1-a", None, 2), link("2-a", 2, 0)])
    assert store.snapshot(1).revision == 0

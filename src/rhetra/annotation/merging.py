"""Merging edits that reach the project late into the work that was saved meanwhile.

This is a three-way merge, as in version control, of each *slot* on its own: a sentence's link, its
event, or one of its objects. A tab's successive changes to a slot form a *run*, and only a run's
two ends are compared with what is saved, so a decision that was made and undone touches nothing.

- A run that starts from the saved value is applied.
- A run that ends at the saved value, or where it started, has nothing to add.
- Any other run is a conflict. The saved value stays, and the run's is kept beside it.

An object is either marked or not, so objects never conflict.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from rhetra.annotation.edits import Edit, LinkChange, Topic, TopicChange, Work

Value = int | Topic | None
"""A link's target or a topic; `None` where the slot is empty."""


class Slot(NamedTuple):
    """A part of the work that has one value. Each object has a slot of its own."""

    sentence: int
    part: Literal["link", "event"] | Topic


@dataclass(frozen=True)
class Conflict:
    """A tab changed a slot from `base` to `late`, unaware that another had changed it too."""

    slot: Slot
    base: Value
    late: Value
    tab: str


class Merge(NamedTuple):
    """The merged work, each edit as far as it took effect, and the conflicts that are now open."""

    work: Work
    edits: list[Edit]
    conflicts: list[Conflict]


@dataclass
class _Run:
    """One tab's successive edits of one value, taken as a single change."""

    base: Value
    final: Value
    tab: str
    edit_ids: list[str] = field(default_factory=list)


def merge(
    work: Work, edits: Sequence[Edit], conflicts: Sequence[Conflict], undone: Mapping[str, Edit]
) -> Merge:
    """`edits` are new, and oldest first. `undone` has the saved edits that they undo, by id."""
    conflicts = list(conflicts)
    runs = _find_runs(work, edits, conflicts, undone)
    accepted: set[tuple[str, Slot]] = set()
    for slot, rivals in runs.items():
        saved = value_of(work, slot)
        winner = _choose(rivals, saved)
        accepted.update((id, slot) for id in winner.edit_ids)
        for run in rivals:
            if run.final not in (run.base, saved, winner.final):
                conflicts.append(Conflict(slot, run.base, run.final, run.tab))
    effects = []
    for edit in edits:
        effects.append(_effect(work, edit, accepted))
        work = work.after(effects[-1])
    distinct = {(c.slot, c.late): c for c in conflicts if c.late != value_of(work, c.slot)}
    return Merge(work, effects, list(distinct.values()))


def value_of(work: Work, slot: Slot) -> Value:
    """What the work has in the slot."""
    if slot.part == "link":
        return work.targets.get(slot.sentence)
    return _by_slot(slot.sentence, work.topics.get(slot.sentence, ())).get(slot)


def _find_runs(
    work: Work, edits: Sequence[Edit], conflicts: list[Conflict], undone: Mapping[str, Edit]
) -> dict[Slot, list[_Run]]:
    """A conflict that its tab goes on editing is taken out of `conflicts`, and is a run again."""
    runs: dict[Slot, list[_Run]] = defaultdict(list)
    slots_changed = {id: {slot for slot, _, _ in _changes(edit)} for id, edit in undone.items()}
    for edit in edits:
        for slot, before, after in _changes(edit):
            saved = value_of(work, slot)
            run = _continued(runs[slot], edit.tab, before, saved)
            if run is None:
                if earlier := _own_conflict(conflicts, slot, edit.tab, before):
                    conflicts.remove(earlier)
                    run = _Run(earlier.base, before, edit.tab)
                elif edit.undoes in slots_changed and slot not in slots_changed[edit.undoes]:
                    continue  # the value is another tab's, and not this one's to take back
                else:
                    run = _Run(before, before, edit.tab)
                runs[slot].append(run)
            run.final, run.tab = after, edit.tab
            run.edit_ids.append(edit.id)
    return runs


def _continued(runs: Sequence[_Run], tab: str, before: Value, saved: Value) -> _Run | None:
    """The run whose end the tab saw. Tabs of one browser see each other's unsaved edits."""
    fitting = [run for run in reversed(runs) if run.final == before]
    own = [run for run in fitting if run.tab == tab]
    # A tab that saw the saved value need not have seen a stale run that ends there too.
    others = [run for run in fitting if before != saved or run.base == saved]
    return next(iter(own + others), None)


def _own_conflict(
    conflicts: Sequence[Conflict], slot: Slot, tab: str, late: Value
) -> Conflict | None:
    return next((c for c in conflicts if (c.slot, c.tab, c.late) == (slot, tab, late)), None)


def _choose(rivals: Sequence[_Run], saved: Value) -> _Run:
    """The run to apply. One that comes back to its start will do, for the sake of redo."""
    current = [run for run in rivals if run.base == saved]
    changing = [run for run in current if run.final != saved]
    return next(iter(changing + current), _Run(saved, saved, tab=""))


def _effect(work: Work, edit: Edit, accepted: set[tuple[str, Slot]]) -> Edit:
    """The accepted part of the edit, as a change from `work`."""
    links = [
        LinkChange(link.sentence, work.targets.get(link.sentence), link.after)
        for link in edit.links
        if (edit.id, Slot(link.sentence, "link")) in accepted
    ]
    topics = []
    for change in edit.topics:
        index, before = change.sentence, work.topics.get(change.sentence, ())
        staying = [t for t in before if (edit.id, _slot_of(index, t)) not in accepted]
        coming = [t for t in change.after if (edit.id, _slot_of(index, t)) in accepted]
        after = (*staying, *coming)
        if set(after) == set(change.after):
            after = change.after  # in the tab's order, by which Backspace goes
        if after != before:
            topics.append(TopicChange(index, before, after))
    return replace(edit, links=tuple(links), topics=tuple(topics))


def _changes(edit: Edit) -> Iterator[tuple[Slot, Value, Value]]:
    """Each slot that the edit changes, with its value before and after."""
    for link in edit.links:
        if link.before != link.after:
            yield Slot(link.sentence, "link"), link.before, link.after
    for change in edit.topics:
        before = _by_slot(change.sentence, change.before)
        after = _by_slot(change.sentence, change.after)
        for slot in before | after:
            if before.get(slot) != after.get(slot):
                yield slot, before.get(slot), after.get(slot)


def _by_slot(sentence: int, topics: Sequence[Topic]) -> dict[Slot, Topic]:
    return {_slot_of(sentence, topic): topic for topic in topics}


def _slot_of(sentence: int, topic: Topic) -> Slot:
    return Slot(sentence, "event" if topic.kind == "event" else topic)

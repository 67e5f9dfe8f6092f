"""Carrying an edit that was made on an older draft over to the one that is saved."""

from collections.abc import Container, Iterable
from dataclasses import replace
from typing import NamedTuple, TypeVar

from rhetra.annotation.trees.draft import Branch, Draft

_Item = TypeVar("_Item")


class Rebased(NamedTuple):
    """The saved draft with the edit's changes, and what those take back of the saved work."""

    draft: Draft
    overruled: list[Branch]
    restored: list[int]
    """EDU boundaries that had been taken out, and that the edit's branches need."""

    @property
    def contested(self) -> list[int]:
        """The offsets at which the two edits contradict each other."""
        return [*(branch.cuts[0] for branch in self.overruled), *self.restored]

    def knowing(self, branches: Container[Branch]) -> "Rebased":
        """For an edit whose maker saw these saved branches, and so meant to overrule them."""
        return self._replace(overruled=[each for each in self.overruled if each not in branches])


def rebase(seen: Draft, edited: Draft, saved: Draft) -> Rebased:
    """A three-way merge, in which `edited` wins over `saved`, and a person over a proposal."""
    known = set(seen.branches)
    made = [branch for branch in edited.branches if branch not in known]
    own = [branch for branch in made if branch.is_fixed]
    needed = {edge for branch in own for edge in branch.edges}
    bounds = {*_merged(seen.bounds, edited.bounds, saved.bounds), *needed}
    removed = known - set(edited.branches)
    taken_apart = {branch.edges for branch in removed} - {branch.edges for branch in made}
    branches, overruled = list(own), []
    for branch in saved.branches:
        if branch in removed or branch in own:
            continue
        fits = bounds.issuperset(branch.edges) and branch.edges not in taken_apart
        if fits and not any(map(branch.clashes, own)):
            branches.append(branch)
        elif branch.is_fixed:
            overruled.append(branch)
    for branch in made:
        fits = not branch.is_fixed and bounds.issuperset(branch.edges)
        if fits and not any(map(branch.clashes, branches)):
            branches.append(branch)
    merged = replace(
        saved,
        bounds=tuple(sorted(bounds)),
        sentences=tuple(sorted(_merged(seen.sentences, edited.sentences, saved.sentences))),
        signals=_merged(seen.signals, edited.signals, saved.signals),
        secondary_edges=_merged(
            seen.secondary_edges, edited.secondary_edges, saved.secondary_edges
        ),
        disputed=_merged(seen.disputed, edited.disputed, saved.disputed),
        flat=_merged(seen.flat, edited.flat, saved.flat),
    )
    restored = sorted(needed.intersection(seen.bounds) - set(saved.bounds))
    return Rebased(merged.with_branches(branches), overruled, restored)


def _merged(
    seen: Iterable[_Item], edited: tuple[_Item, ...], saved: Iterable[_Item]
) -> tuple[_Item, ...]:
    known = set(seen)
    removed = known - set(edited)
    staying = [item for item in saved if item not in removed]
    return tuple(dict.fromkeys([*staying, *(item for item in edited if item not in known)]))

"""Satellites that stand side by side at one nucleus, as rstWeb allows.

A draft nests them, in the order in which our readers do, and `Draft.flat` says which of the nested
branches have no span of their own.
"""

from collections.abc import Container
from dataclasses import replace

from rhetra.annotation.trees import operations
from rhetra.annotation.trees.draft import Branch, Draft, Extent
from rhetra.errors import InputError
from rhetra.formats.assembly import Attached, nest_satellites


def flatten(draft: Draft, source: Extent) -> Draft:
    """Put a branch's satellite beside those of its nucleus. That confirms them all."""
    inner = _inner(draft, source)
    if inner.extent in _named(draft):
        raise InputError("The nucleus has a signal or a secondary edge, and so needs its own span.")
    spanless = {*spanless_extents(draft), inner.extent}
    while source in spanless:
        source = draft.parents[source].extent
    nested = _nested(_group(draft, draft.by_extent[source], spanless))
    flat = {*draft.flat, *(branch.cuts[0] for branch in nested)} - set(nested[-1].cuts)
    return replace(operations.fix(draft, nested), flat=tuple(sorted(flat)))


def nest(draft: Draft, source: Extent) -> Draft:
    """Give a branch's nucleus, with its other satellites, a span of its own."""
    cuts = _inner(draft, source).cuts
    return replace(draft, flat=tuple(cut for cut in draft.flat if cut not in cuts))


def spanless_extents(draft: Draft) -> set[Extent]:
    """The flat branches that a file can leave out, and still be read back as this tree."""
    wanted = {b.extent for b in draft.branches if b.is_fixed and b.cuts[0] in draft.flat}
    wanted -= _named(draft)
    found: set[Extent] = set()
    for branch in draft.branches if wanted else ():
        if branch.nuclearity != "NN" and branch.extent not in found:
            group = _group(draft, branch, wanted)
            inner = {each.extent for each in group[1:]}
            if inner == {each.extent for each in _nested(group)[:-1]}:
                found |= inner
    return found


def _inner(draft: Draft, source: Extent) -> Branch:
    outer = draft.by_extent.get(source)
    if outer is None or outer.nuclearity == "NN" or (inner := _nucleus(draft, outer)) is None:
        raise InputError("This node's nucleus has no satellite of its own.")
    return inner


def _nucleus(draft: Draft, branch: Branch) -> Branch | None:
    """Its nucleus, if that has a satellite too."""
    inner = draft.by_extent.get(branch.children[branch.nuclearity == "SN"])
    return inner if inner is not None and inner.nuclearity != "NN" else None


def _group(draft: Draft, top: Branch, spanless: Container[Extent]) -> list[Branch]:
    """The branches that share a nucleus with `top`, outermost first."""
    group = [top]
    while (inner := _nucleus(draft, group[-1])) is not None and inner.extent in spanless:
        group.append(inner)
    return group


def _nested(group: list[Branch]) -> list[Branch]:
    """The same satellites as a reader nests them, innermost first."""
    start, end = group[-1].children[group[-1].nuclearity == "SN"]
    by_cut = {branch.cuts[0]: branch for branch in group}
    attached = [Attached(*branch.children[branch.nuclearity == "NS"], "") for branch in group]
    nested = []
    for row in nest_satellites(start, end, attached):
        cut = end if row.nuclearity == "NS" else start
        start, end = row.first, row.stop
        nested.append(replace(by_cut[cut], edges=(start, cut, end)))
    return nested


def _named(draft: Draft) -> set[object]:
    ends = (end for edge in draft.secondary_edges for end in (edge.source, edge.target))
    return {*ends, *(signal.source for signal in draft.signals)}

"""What several annotators' trees have in common, and where they differ."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

from rhetra.annotation.trees import operations
from rhetra.annotation.trees.conversion import anchored
from rhetra.annotation.trees.draft import Branch, Draft, DraftEdge


class NodeDispute(NamedTuple):
    """Boundaries between EDUs, and the node by which each annotator joins the text there."""

    cuts: tuple[int, ...]
    choices: Mapping[str, Branch | None]
    is_decided: bool


def common_draft(drafts: Sequence[Draft]) -> Draft:
    """Anyone's EDU boundaries, and the nodes that all have, with anyone's signals of those."""
    drafts = [anchored(draft) for draft in drafts]
    bounds = [set(draft.bounds) for draft in drafts]
    common = replace(
        drafts[0],
        bounds=tuple(sorted(set.union(*bounds))),
        disputed=tuple(sorted(set.union(*bounds) - set.intersection(*bounds))),
        flat=tuple(sorted(set.intersection(*(set(draft.flat) for draft in drafts)))),
    ).with_branches(set.intersection(*(set(draft.branches) for draft in drafts)))
    signals = (
        signal
        for draft in drafts
        for signal in draft.signals
        if isinstance(signal.source, DraftEdge) or signal.source in common.parents
    )
    edges = (edge for draft in drafts for edge in draft.secondary_edges)
    return replace(
        common, signals=tuple(dict.fromkeys(signals)), secondary_edges=tuple(dict.fromkeys(edges))
    )


def disputed_bounds(drafts: Mapping[str, Draft]) -> list[int]:
    """The EDU boundaries that only some have."""
    bounds = [set(draft.bounds) for draft in drafts.values()]
    return sorted(set.union(*bounds) - set.intersection(*bounds)) if bounds else []


def over_bounds(draft: Draft, bounds: tuple[int, ...]) -> Draft:
    """An annotator's tree over the final version's EDUs."""
    draft = reduce(operations.split, set(bounds) - set(draft.bounds), draft)
    return anchored(reduce(operations.merge, sorted(set(draft.bounds) - set(bounds)), draft))


def node_disputes(drafts: Mapping[str, Draft], final: Draft) -> list[NodeDispute]:
    """In reading order, children before parents. The drafts have the final version's EDUs."""
    owners = [{cut: b for b in draft.branches for cut in b.cuts} for draft in drafts.values()]
    decided = {cut for branch in final.branches if branch.is_done for cut in branch.cuts}
    groups: dict[tuple[Branch | None, ...], list[int]] = {}
    for cut in final.bounds[1:-1]:
        choices = tuple(own.get(cut) for own in owners)
        if len(set(choices)) > 1 or cut not in decided:
            groups.setdefault(choices, []).append(cut)
    disputes = [
        NodeDispute(tuple(cuts), dict(zip(drafts, choices, strict=True)), decided.issuperset(cuts))
        for choices, cuts in groups.items()
    ]
    return sorted(disputes, key=_place)


def _place(dispute: NodeDispute) -> tuple[int, int]:
    edges = [*dispute.cuts, *(e for b in dispute.choices.values() if b for e in b.edges)]
    return max(edges), -min(edges)

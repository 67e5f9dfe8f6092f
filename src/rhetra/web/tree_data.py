"""What the pages are told of a tree. Offsets count code points, but those under "viewer"."""

from bisect import bisect_right
from dataclasses import asdict
from typing import Any

from rhetra.annotation.edits import NO_LINK, Work
from rhetra.annotation.trees.conversion import anchored, tree_of
from rhetra.annotation.trees.draft import Draft
from rhetra.annotation.trees.satellites import spanless_extents
from rhetra.annotation.trees.store import TreeSnapshot, TreeWork
from rhetra.document import Document
from rhetra.relations import gloss
from rhetra.render.sides import Side
from rhetra.render.viewer_data import text_data
from rhetra.span import spans_from_starts

Json = dict[str, Any]
_UNNAMED = "which relation"


def snapshot_data(snapshot: TreeSnapshot, links: Work) -> Json:
    work, step = snapshot.work, snapshot.step
    inventory = work.inventory.including(step.draft.branches)
    targets = {link.source: link.target for link in links.document().links or ()}
    return {
        "step": step.number,
        "canUndo": step.undo is not None,
        "canRedo": step.redo is not None,
        "canPropose": snapshot.can_propose,
        "isBegun": work.is_begun,
        **draft_data(work.proposed, step.draft),
        "relations": [
            {"name": name, "type": type, "gloss": gloss(name)} for name, type in inventory.relations
        ],
        "signalTypes": inventory.signal_types,
        "links": [
            {
                "target": targets.get(index, NO_LINK),
                "isDecided": links.targets.get(index) is not None,
            }
            for index in range(len(links.proposed.sentences or ()))
        ],
        "treeConflicts": [conflict._asdict() for conflict in snapshot.conflicts],
    }


def draft_data(source: Document, draft: Draft) -> Json:
    """The draft, and the same as the viewer's scripts draw it."""
    draft = anchored(draft)
    drawn = Document(
        text=source.text,
        paragraphs=source.paragraphs,
        edus=spans_from_starts(source.text, draft.bounds[:-1]),
        tree=tree_of(source.text, draft, draft.branches, _UNNAMED, spanless_extents(draft)),
    )
    return {
        "bounds": draft.bounds,
        "sentences": draft.sentences,
        "branches": [vars(branch) for branch in draft.branches],
        "signals": [asdict(signal) for signal in draft.signals],
        "secondaryEdges": [asdict(edge) for edge in draft.secondary_edges],
        "viewer": text_data([Side(None, drawn)]),
    }


def relations_by_sentence(work: TreeWork | None) -> list[Json | None]:
    """For the topic page: the node that joins each sentence to the text before it."""
    if work is None:
        return []
    starts = work.draft.sentences
    owners = {cut: branch for branch in work.draft.branches for cut in branch.cuts}
    return [
        {
            "relation": branch.relation,
            "nuclearity": branch.nuclearity,
            "isFixed": branch.is_fixed,
            "sentences": [
                (bisect_right(starts, start) - 1, bisect_right(starts, end - 1) - 1)
                for start, end in ((branch.edges[0], at), (at, branch.edges[-1]))
            ],
        }
        if (branch := owners.get(at))
        else None
        for at in starts
    ]

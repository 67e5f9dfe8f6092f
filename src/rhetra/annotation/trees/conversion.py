"""From a document to a draft, and back."""

from collections.abc import Collection, Container, Iterable
from dataclasses import replace
from itertools import pairwise

from rhetra.annotation.trees.draft import Branch, Draft, DraftEdge, DraftSignal, Extent, holds
from rhetra.annotation.trees.inventory import Inventory
from rhetra.annotation.trees.satellites import spanless_extents
from rhetra.document import Document, Extras
from rhetra.signals import PREDICTED, SecondaryEdge, Signal
from rhetra.span import Span, spans_from_starts
from rhetra.tree import Row, Tree


def draft_of(document: Document) -> Draft:
    """Its nodes count as a person's, but for those with a confidence, which are a parser's.

    A document with no EDUs gets one for each sentence.
    """
    sentences = tuple(sentence.start for sentence in document.sentences or ())
    starts = [edu.start for edu in document.edus] if document.edus else sentences
    bounds = (*starts, len(document.text))

    def extent(edus: range) -> Extent:
        return bounds[edus.start], bounds[edus.stop]

    def edge(given: SecondaryEdge) -> DraftEdge:
        return DraftEdge(extent(given.source), extent(given.target), given.relation)

    draft = Draft(bounds, sentences or bounds[:1], branches_of(document.tree, bounds))
    signals = (
        DraftSignal(
            extent(signal.source) if isinstance(signal.source, range) else edge(signal.source),
            signal.type,
            signal.subtype,
            tuple((token.start, token.end) for token in signal.tokens),
            signal.status,
        )
        for signal in document.signals or ()
    )
    return replace(
        draft,
        # A model's signals would pass for the annotator's.
        signals=tuple(signal for signal in signals if signal.status != PREDICTED),
        secondary_edges=tuple(map(edge, document.secondary_edges or ())),
        flat=tuple(
            bounds[node.children[1].edus.start]
            for node in (document.tree.walk() if document.tree else ())
            if node.added and node.nuclearity in ("NS", "SN")
        ),
    )


def branches_of(tree: Tree | None, bounds: tuple[int, ...]) -> tuple[Branch, ...]:
    """Parents first, without the nodes that only hold an unfinished tree together."""
    return tuple(
        Branch(
            (*(bounds[child.edus.start] for child in node.children), bounds[node.edus.stop]),
            node.nuclearity,
            node.relation,
            is_fixed=node.confidence is None,
            confidence=node.confidence,
        )
        for node in (tree.walk() if tree else ())
        if node.nuclearity and (node.relation is not None or node.nuclearity != "NN")
    )


def tree_of(
    text: str,
    draft: Draft,
    branches: Iterable[Branch],
    unnamed: str = "?",
    spanless: Container[Extent] = (),
) -> Tree:
    """The branches, held together by open nodes. `unnamed` stands in for a missing relation."""
    index = {bound: place for place, bound in enumerate(draft.bounds)}
    rows: dict[Extent, Row] = {}
    parts = [(draft.bounds[0], draft.bounds[-1])]
    for branch in branches:
        first, stop = (index[edge] for edge in branch.extent)
        relation = unnamed if branch.relation is None else branch.relation
        added = branch.extent in spanless
        rows[branch.extent] = Row(
            first, stop, branch.nuclearity, relation, branch.confidence, added
        )
        parts += branch.children
    for start, end in parts:
        if index[end] - index[start] > 1:
            rows.setdefault((start, end), Row(index[start], index[end], "NN", added=True))
    return Tree(text, spans_from_starts(text, draft.bounds[:-1]), rows.values())


def anchored(draft: Draft) -> Draft:
    """Each signal and secondary edge whose node is gone goes to the node that is most like it."""

    def nearest(extent: Extent, taken: Extent | None = None) -> Extent:
        if extent in draft.nodes and extent != taken:
            return extent
        others = sorted(draft.nodes - {taken})
        return max(others, key=lambda node: _likeness(node, extent))

    def with_two_ends(edge: DraftEdge) -> DraftEdge:
        if edge.target in draft.nodes and edge.source not in draft.nodes:
            return replace(edge, source=nearest(edge.source, taken=edge.target))
        source = nearest(edge.source)
        return replace(edge, source=source, target=nearest(edge.target, taken=source))

    edges = {edge: with_two_ends(edge) for edge in draft.secondary_edges if draft.size}
    signals = [
        replace(s, source=edges[s.source] if isinstance(s.source, DraftEdge) else nearest(s.source))
        for s in draft.signals
        if not isinstance(s.source, DraftEdge) or s.source in edges
    ]
    return replace(draft, signals=tuple(signals), secondary_edges=tuple(edges.values()))


def document_of(document: Document, draft: Draft, inventory: Inventory) -> Document:
    """The document with the draft's EDUs, tree and signals, and the inventory as its header."""
    draft = anchored(draft.with_branches(_exportable(draft)))
    index = {bound: place for place, bound in enumerate(draft.bounds)}

    def edus(extent: Extent) -> range:
        return range(index[extent[0]], index[extent[1]])

    def edge(own: DraftEdge) -> SecondaryEdge:
        return SecondaryEdge(edus(own.source), edus(own.target), own.relation)

    signals = tuple(
        Signal(
            edge(signal.source) if isinstance(signal.source, DraftEdge) else edus(signal.source),
            signal.type,
            signal.subtype,
            tuple(Span(start, end, document.text[start:end]) for start, end in signal.tokens),
            signal.status,
        )
        for signal in draft.signals
    )
    edges = tuple(map(edge, draft.secondary_edges))
    tree = tree_of(document.text, draft, draft.branches, spanless=spanless_extents(draft))
    units = spans_from_starts(document.text, draft.bounds[:-1])
    has_signals = bool(signals) or document.signals == ()
    return replace(
        document,
        edus=units,
        tree=tree,
        signals=signals if has_signals else None,
        secondary_edges=edges if edges or document.secondary_edges is not None else None,
        extras=_header(document, inventory, has_signals, keeps_lines=units == document.edus),
        salience=None,
    )


def _exportable(draft: Draft) -> list[Branch]:
    """Treebank files cannot hold a node with no relation, or one over unattached parts."""
    whole = set(pairwise(draft.bounds))
    kept = []
    for branch in reversed(draft.branches):
        if branch.relation is not None and whole.issuperset(branch.children):
            whole.add(branch.extent)
            kept.append(branch)
    return kept


def _header(
    document: Document, inventory: Inventory, has_signals: bool, keeps_lines: bool
) -> Extras:
    own = document.extras or Extras()
    relations: Collection[tuple[str, str | None]] = inventory.relations
    if set(relations) <= set(own.relations):
        relations = own.relations
    signal_types = own.signal_types or (inventory.signal_types if has_signals else ())
    kept = own if keeps_lines else Extras()
    return replace(kept, relations=tuple(relations), signal_types=signal_types)


def _likeness(node: Extent, extent: Extent) -> tuple[float, bool]:
    shared = min(node[1], extent[1]) - max(node[0], extent[0])
    return shared / (max(node[1], extent[1]) - min(node[0], extent[0])), holds(node, extent)

"""What a person can do to a draft. Each gives a well-formed draft, or raises `InputError`.

Attaching, enlisting and merging all move one node across a boundary. The nodes that held it let it
go, those on the other side take it in, and one that is left with a single child disappears. All of
that is one substitution in the branches' edges, `_shifted`, so the rest of the tree is kept.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from rhetra.annotation.trees.draft import Branch, Draft, DraftEdge, DraftSignal, Extent, holds
from rhetra.errors import InputError
from rhetra.tree import Nuclearity


def fix(draft: Draft, branches: Sequence[Branch]) -> Draft:
    """Put in these branches as the person's own: to confirm, relabel or swap."""
    bounds = set(draft.bounds)
    kept = {branch.edges: branch for branch in draft.branches}
    signals = draft.signals
    for branch in branches:
        _check_branch(branch, bounds)
        if (former := kept.get(branch.edges)) is None:
            kept = {edges: other for edges, other in kept.items() if not other.clashes(branch)}
        else:
            signals = _following_satellite(signals, former, branch)
        kept[branch.edges] = branch.fixed()
    return replace(draft, signals=signals).with_branches(kept.values())


def attach(
    draft: Draft, source: Extent, target: Extent, nuclearity: Nuclearity, relation: str | None
) -> Draft:
    """Take `source` from where it is, and join it to its neighbour under a new branch.

    Either may be a run of a list's members, which then become a list of their own.
    """
    cut, far_end = _meeting(source, target)
    draft = _as_node(_as_node(draft, source), target)
    joined = Branch(tuple(sorted({*source, *target})), nuclearity, relation)
    if (parent := draft.parents.get(source)) is None or parent.edges != joined.edges:
        draft = _shifted(draft, cut, far_end, spared=(source, target), replaced=target)
        draft = replace(draft, flat=tuple(other for other in draft.flat if other != cut))
    return fix(draft, [joined])


def enlist(draft: Draft, source: Extent, target: Extent) -> Draft:
    """Make `source` a member of the list `target`. It lies beside that, or at a member's edge."""
    draft = _as_node(draft, source)
    group = draft.by_extent.get(target)
    if group is None or group.nuclearity != "NN":
        raise InputError("Only a multinuclear node can take another member.")
    if not holds(target, source):
        cut, far_end = _meeting(source, target)
        draft = _shifted(draft, cut, far_end, spared=(source, target), replaced=target)
    else:
        touching = [edge for edge in source if edge in group.edges]
        if len(touching) != 1:
            raise InputError("A new member must lie beside the list, or at one member's edge.")
        cut, far_end = touching[0], source[source[0] == touching[0]]
        member = next(child for child in group.children if holds(child, source))
        draft = _shifted(draft, cut, far_end, spared=(source,), within=member)
    return fix(draft, [replace(group, edges=tuple(sorted({*group.edges, far_end})))])


def detach(draft: Draft, source: Extent) -> Draft:
    """Take a node from its parent. The members before it in a list, and those after, stay lists."""
    parent = draft.parents.get(source)
    if parent is None:
        raise InputError("This is not attached to anything.")
    place = parent.edges.index(source[1])
    sides = (parent.edges[:place], parent.edges[place:])
    lists = [replace(parent, edges=edges) for edges in sides if len(edges) > 2]
    return draft.with_branches([*(b for b in draft.branches if b != parent), *lists])


def dissolve(draft: Draft, source: Extent) -> Draft:
    """Remove one branch, and leave its children unattached."""
    if source not in draft.by_extent:
        raise InputError("There is no relation here to remove.")
    return draft.with_branches(branch for branch in draft.branches if branch.extent != source)


def release(draft: Draft, source: Extent) -> Draft:
    """Make a subtree a proposal again."""
    return draft.with_branches(
        replace(branch, is_fixed=False) if holds(source, branch.extent) else branch
        for branch in draft.branches
    )


def split(draft: Draft, at: int) -> Draft:
    """Start an EDU. Its two halves together keep the old one's place in the tree."""
    if not draft.bounds[0] < at < draft.bounds[-1]:
        raise InputError("An EDU can be split only inside the text.")
    return replace(_decided(draft, at), bounds=tuple(sorted({*draft.bounds, at})))


def merge(draft: Draft, at: int) -> Draft:
    """Join the EDUs on either side of a boundary, and their sentences if they are in two."""
    if at not in draft.bounds[1:-1]:
        raise InputError("There is no boundary between two EDUs here.")
    place = bisect_left(draft.bounds, at)
    left, right = (draft.bounds[place - 1], at), (at, draft.bounds[place + 1])
    moved = min(right, left, key=lambda edu: _worth_of_place(draft, edu))
    whole = (left[0], right[1])
    # The moved EDU's relation goes, and so does one between the two. Their signals go with them.
    lost = {moved, left, right} if whole in draft.by_extent else {moved}
    draft = replace(draft, signals=tuple(s for s in draft.signals if s.source not in lost))
    for edge in draft.secondary_edges:
        if holds(whole, edge.source) and holds(whole, edge.target):
            draft = disconnect(draft, edge)
    draft = _with_ends(draft, lambda node: whole if node in (left, right) else node)
    draft = _shifted(_decided(draft, at), at, moved[moved == right], spared=())
    bounds = tuple(bound for bound in draft.bounds if bound != at)
    return replace(join_sentences(draft, at), bounds=bounds)


def split_sentence(draft: Draft, at: int) -> Draft:
    """Start a sentence, and so an EDU."""
    return replace(split(draft, at), sentences=tuple(sorted({*draft.sentences, at})))


def join_sentences(draft: Draft, at: int) -> Draft:
    """The EDUs stay as they are."""
    later = (start for start in draft.sentences[1:] if start != at)
    return replace(draft, sentences=(draft.sentences[0], *later))


def mark(draft: Draft, signal: DraftSignal) -> Draft:
    """Add a signal. That confirms the relation which it signals."""
    if isinstance(signal.source, DraftEdge):
        if signal.source not in draft.secondary_edges:
            raise InputError("The tree has no such secondary edge.")
    elif (parent := draft.parents.get(signal.source)) is None:
        raise InputError("Only a node that is attached can have a signal.")
    else:
        draft = fix(draft, [parent])
    return draft if signal in draft.signals else replace(draft, signals=(*draft.signals, signal))


def unmark(draft: Draft, signal: DraftSignal) -> Draft:
    return replace(draft, signals=tuple(other for other in draft.signals if other != signal))


def connect(draft: Draft, edge: DraftEdge) -> Draft:
    """Add a secondary edge. That confirms its two nodes, which the parser could else take away."""
    if edge.source == edge.target or not {edge.source, edge.target} <= draft.nodes:
        raise InputError("A secondary edge joins two different nodes of the tree.")
    if any((e.source, e.target) == (edge.source, edge.target) for e in draft.secondary_edges):
        raise InputError("These nodes have a secondary edge already; remove that first.")
    ends = [draft.by_extent[end] for end in (edge.source, edge.target) if end in draft.by_extent]
    return replace(fix(draft, ends), secondary_edges=(*draft.secondary_edges, edge))


def disconnect(draft: Draft, edge: DraftEdge) -> Draft:
    """Remove a secondary edge, and its signals."""
    return replace(
        draft,
        secondary_edges=tuple(other for other in draft.secondary_edges if other != edge),
        signals=tuple(signal for signal in draft.signals if signal.source != edge),
    )


def _shifted(
    draft: Draft,
    old: int,
    new: int,
    spared: Iterable[Extent],
    replaced: Extent | None = None,
    within: Extent | None = None,
) -> Draft:
    """Move a boundary in each node that is not inside a `spared` one.

    A larger node is about to take the place of `replaced`, and so its relation's signals.
    """

    def moves(node: Extent) -> bool:
        return holds(within or node, node) and not any(holds(each, node) for each in spared)

    def shifted(node: Extent) -> Extent:
        return new if node[0] == old else node[0], new if node[1] == old else node[1]

    branches, flat = [], list(draft.flat)
    for branch in draft.branches:
        if old in branch.edges and moves(branch.extent):
            edges = tuple(dict.fromkeys(new if edge == old else edge for edge in branch.edges))
            if branch.cuts == (old,) and old in flat:
                flat.remove(old)
                flat += edges[1:-1]
            branch = replace(branch, edges=edges)
        if len(branch.edges) > 2:
            branches.append(branch)
    signals = tuple(
        replace(signal, source=shifted(signal.source))
        if isinstance(signal.source, tuple) and (signal.source == replaced or moves(signal.source))
        else signal
        for signal in draft.signals
    )
    draft = replace(draft, signals=signals, flat=tuple(flat)).with_branches(branches)
    return _with_ends(draft, lambda node: shifted(node) if moves(node) else node)


def _with_ends(draft: Draft, moved: Callable[[Extent], Extent]) -> Draft:
    """The draft with each end of its secondary edges moved."""
    edges = {
        edge: DraftEdge(moved(edge.source), moved(edge.target), edge.relation)
        for edge in draft.secondary_edges
    }
    signals = tuple(
        replace(s, source=edges.get(s.source, s.source)) if isinstance(s.source, DraftEdge) else s
        for s in draft.signals
    )
    return replace(draft, secondary_edges=tuple(edges.values()), signals=signals)


def _meeting(source: Extent, target: Extent) -> tuple[int, int]:
    """The boundary between two neighbours, and the other end of `source`."""
    if source[0] == target[1]:
        return source
    if source[1] == target[0]:
        return source[1], source[0]
    raise InputError("Only neighbours can be joined; attach what lies between them first.")


def _as_node(draft: Draft, extent: Extent) -> Draft:
    """The draft in which the extent is a node, if it is one or is a run of a list's members."""
    if extent in draft.nodes:
        return draft
    start, end = extent
    for group in draft.branches:
        if start < end and start in group.edges and end in group.edges:
            inner = replace(group, edges=tuple(e for e in group.edges if start <= e <= end))
            outer = replace(group, edges=tuple(e for e in group.edges if not start < e < end))
            return draft.with_branches([*(b for b in draft.branches if b != group), inner, outer])
    raise InputError("The tree has no such node; look at it again.")


def _worth_of_place(draft: Draft, edu: Extent) -> int:
    """How much is lost if the EDU leaves its parent."""
    parent = draft.parents.get(edu)
    if parent is None:
        return 0
    is_nucleus = parent.nuclearity != "NN" and edu != _satellite(parent)
    return 1 + is_nucleus + 2 * parent.is_fixed


def _satellite(branch: Branch) -> Extent:
    """For a list, its last member."""
    return branch.children[0 if branch.nuclearity == "SN" else -1]


def _following_satellite(
    signals: tuple[DraftSignal, ...], former: Branch, branch: Branch
) -> tuple[DraftSignal, ...]:
    if branch.nuclearity in (former.nuclearity, "NN"):
        return signals
    return tuple(
        replace(signal, source=_satellite(branch)) if signal.source in branch.children else signal
        for signal in signals
    )


def _decided(draft: Draft, at: int) -> Draft:
    return replace(draft, disputed=tuple(other for other in draft.disputed if other != at))


def _check_branch(branch: Branch, bounds: set[int]) -> None:
    if list(branch.edges) != sorted(bounds.intersection(branch.edges)) or len(branch.edges) < 3:
        raise InputError("A node must have two or more children, each of whole EDUs, in order.")
    if branch.nuclearity != "NN" and len(branch.edges) > 3:
        raise InputError("A list of three or more has no satellite; take a member out first.")

"""A tree in the making.

Places are offsets into the text and not EDU numbers, so that splitting an EDU renumbers nothing.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

from rhetra.tree import Nuclearity

Extent = tuple[int, int]
"""From the start of one EDU to the start of a later one, or to the end of the text."""


@dataclass(frozen=True)
class Branch:
    """An inner node. Its children need not be built yet."""

    edges: tuple[int, ...]
    """Where each child starts, and where the last one ends."""
    nuclearity: Nuclearity
    relation: str | None = None
    is_fixed: bool = True
    """Whether a person made or confirmed it. If not, it is a proposal."""
    confidence: float | None = None

    @property
    def extent(self) -> Extent:
        return self.edges[0], self.edges[-1]

    @property
    def children(self) -> list[Extent]:
        return list(pairwise(self.edges))

    @property
    def cuts(self) -> tuple[int, ...]:
        """The boundaries between its children. No other branch has any of them as a cut."""
        return self.edges[1:-1]

    @property
    def is_done(self) -> bool:
        return self.is_fixed and self.relation is not None

    def fixed(self) -> "Branch":
        return replace(self, is_fixed=True, confidence=None)

    def clashes(self, other: "Branch") -> bool:
        """Whether one tree cannot have both: they overlap, and neither is in the other's child."""
        if self.edges[-1] <= other.edges[0] or other.edges[-1] <= self.edges[0]:
            return False
        return not any(
            holds(child, inner.extent)
            for outer, inner in ((self, other), (other, self))
            for child in outer.children
        )


@dataclass(frozen=True)
class DraftEdge:
    """A secondary edge."""

    source: Extent
    target: Extent
    relation: str


@dataclass(frozen=True)
class DraftSignal:
    """A signal of the relation that a node bears, or else of a secondary edge."""

    source: Extent | DraftEdge
    type: str
    subtype: str
    tokens: tuple[tuple[int, int], ...] = ()
    status: str | None = None


@dataclass(frozen=True)
class Draft:
    """The EDUs, and branches of which no two clash. What no branch joins is still unattached."""

    bounds: tuple[int, ...]
    """Where each EDU starts, and then the length of the text."""
    sentences: tuple[int, ...]
    """Where each sentence starts."""
    branches: tuple[Branch, ...] = ()
    signals: tuple[DraftSignal, ...] = ()
    secondary_edges: tuple[DraftEdge, ...] = ()
    disputed: tuple[int, ...] = ()
    """In a final version, the EDU boundaries on which the adjudicator has yet to decide."""
    flat: tuple[int, ...] = ()
    """The cuts of the branches whose satellite is to stand beside that of their parent."""

    def with_branches(self, branches: Iterable[Branch]) -> "Draft":
        ordered = sorted(branches, key=lambda branch: (branch.edges[0], -branch.edges[-1]))
        return replace(self, branches=tuple(ordered))

    @cached_property
    def by_extent(self) -> Mapping[Extent, Branch]:
        return {branch.extent: branch for branch in self.branches}

    @cached_property
    def parents(self) -> Mapping[Extent, Branch]:
        return {child: branch for branch in self.branches for child in branch.children}

    @cached_property
    def nodes(self) -> frozenset[Extent]:
        """The EDUs, the branches and their children."""
        return frozenset({*pairwise(self.bounds), *self.by_extent, *self.parents})

    @property
    def size(self) -> int:
        """The number of boundaries between EDUs. A whole tree has a relation at each."""
        return len(self.bounds) - 2

    @property
    def done(self) -> int:
        """At how many of them a person has settled the relation."""
        return sum(len(branch.cuts) for branch in self.branches if branch.is_done)

    @property
    def is_finished(self) -> bool:
        return self.done == self.size and not self.disputed

    def to_dict(self) -> dict[str, Any]:
        """For JSON. Rows are lists, as a project keeps a draft for each step of undo."""
        return {
            "bounds": self.bounds,
            "sentences": self.sentences,
            "branches": [
                [b.edges, b.nuclearity, b.relation, b.is_fixed, b.confidence] for b in self.branches
            ],
            "signals": [
                [_source_row(s.source), s.type, s.subtype, s.tokens, s.status] for s in self.signals
            ],
            "secondary_edges": [_source_row(edge) for edge in self.secondary_edges],
            "disputed": self.disputed,
            "flat": self.flat,
        }

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> "Draft":
        return cls(
            tuple(fields["bounds"]),
            tuple(fields["sentences"]),
            tuple(Branch(tuple(edges), *rest) for edges, *rest in fields["branches"]),
            tuple(
                DraftSignal(_source(source), type, subtype, tuple(map(tuple, tokens)), status)
                for source, type, subtype, tokens, status in fields["signals"]
            ),
            tuple(map(_edge, fields["secondary_edges"])),
            tuple(fields["disputed"]),
            tuple(fields.get("flat", ())),
        )


def holds(outer: Extent, inner: Extent) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


def _source_row(source: Extent | DraftEdge) -> tuple[Any, ...]:
    if isinstance(source, DraftEdge):
        return source.source, source.target, source.relation
    return source


def _source(row: list[Any]) -> Extent | DraftEdge:
    return (row[0], row[1]) if len(row) == 2 else _edge(row)


def _edge(row: list[Any]) -> DraftEdge:
    return DraftEdge(tuple(row[0]), tuple(row[1]), row[2])

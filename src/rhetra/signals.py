"""What .rs4 adds to a tree: edges that do not fit in it, and the words that signal relations."""

from dataclasses import dataclass

from rhetra.span import Span

# The types of discourse markers, as GUM and rstWeb name them. The tree lacks an orphan's relation.
MARKER, ORPHAN = "dm", "orphan"
PREDICTED = "predicted"
"""The `status` of a signal that a model found."""


@dataclass(frozen=True)
class SecondaryEdge:
    """A relation between two nodes, each named by its `edus`, besides those of the tree."""

    source: range
    target: range
    relation: str


@dataclass(frozen=True)
class Signal:
    """A sign of the relation that a node, named by its `edus`, or a secondary edge bears."""

    source: range | SecondaryEdge
    type: str
    subtype: str
    tokens: tuple[Span, ...] = ()
    status: str | None = None

"""The RST tree, kept as a flat table so that nothing recurses."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from rhetra.errors import InputError
from rhetra.span import Span

Nuclearity = Literal["NS", "SN", "NN"]
Role = Literal["nucleus", "satellite"]


class Row(NamedTuple):
    """One node of the table. It covers the EDUs `range(first, stop)`."""

    first: int
    stop: int
    nuclearity: Nuclearity | None = None
    relation: str | None = None
    confidence: float | None = None
    added: bool = False

    @property
    def is_open(self) -> bool:
        """Whether it only holds together the parts of an unfinished tree."""
        return self.nuclearity == "NN" and self.relation is None


class Tree:
    """One rhetorical tree over the EDUs of a document."""

    __slots__ = ("_children", "_edus", "_parents", "_rows", "_text")

    def __init__(self, text: str, edus: Sequence[Span], inner: Iterable[Row]) -> None:
        """Build the tree from its inner nodes, in any order; the leaves are implied."""
        self._text = text
        self._edus = tuple(edus)
        branches = list(inner)
        for row in branches:
            _check_branch(row, len(edus))
        leaves = [Row(index, index + 1) for index in range(len(edus))]
        self._rows = tuple(sorted(branches + leaves, key=lambda row: (row.first, -row.stop)))
        self._parents, self._children = _connect(self._rows)

    @property
    def root(self) -> Node:
        return Node(self, 0)

    def walk(self) -> Iterator[Node]:
        """Every node, parents first and left to right, leaves included."""
        return (Node(self, index) for index in range(len(self._rows)))

    def binarize(self) -> Tree:
        """This tree with each multinuclear node as a right-branching chain of added nodes."""
        chains = [
            Row(self._rows[child].first, row.stop, "NN", row.relation, added=True)
            for row, children in zip(self._rows, self._children, strict=True)
            for child in children[1:-1]
        ]
        return Tree(self._text, self._edus, [*inner_rows(self), *chains]) if chains else self

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Tree):
            return NotImplemented
        return self is other or (
            self._rows == other._rows and self._edus == other._edus and self._text == other._text
        )

    def __hash__(self) -> int:
        return hash((self._text, len(self._rows)))

    def __reduce__(self) -> tuple[type[Tree], tuple[str, tuple[Span, ...], list[Row]]]:
        return Tree, (self._text, self._edus, inner_rows(self))

    def __repr__(self) -> str:
        return f"<Tree over {len(self._edus)} EDUs>"


@dataclass(frozen=True, repr=False)
class Node:
    """A view of one node of a tree. A leaf is an EDU."""

    _tree: Tree
    _index: int

    @property
    def _row(self) -> Row:
        return self._tree._rows[self._index]

    @property
    def edus(self) -> range:
        """Indices into `document.edus`."""
        return range(self._row.first, self._row.stop)

    @property
    def start(self) -> int:
        return self._tree._edus[self._row.first].start

    @property
    def end(self) -> int:
        return self._tree._edus[self._row.stop - 1].end

    @property
    def text(self) -> str:
        return self._tree._text[self.start : self.end]

    @property
    def parent(self) -> Node | None:
        return Node(self._tree, self._tree._parents[self._index]) if self._index else None

    @property
    def children(self) -> tuple[Node, ...]:
        return tuple(Node(self._tree, child) for child in self._tree._children[self._index])

    @property
    def role(self) -> Role | None:
        """What this node is to its parent; `None` at the root."""
        parent = self.parent
        if parent is None:
            return None
        is_first = parent._row.first == self._row.first
        return "satellite" if parent.nuclearity == ("SN" if is_first else "NS") else "nucleus"

    @property
    def relation(self) -> str | None:
        """The relation that holds between this node's children."""
        return self._row.relation

    @property
    def nuclearity(self) -> Nuclearity | None:
        return self._row.nuclearity

    @property
    def confidence(self) -> float | None:
        """The probability that the span, the nuclearity and the relation are all right."""
        return self._row.confidence

    @property
    def added(self) -> bool:
        """Whether reading or binarising made this node, so that its source does not have it."""
        return self._row.added

    def __repr__(self) -> str:
        label = f"{self.nuclearity} {self.relation}" if self.nuclearity else "leaf"
        return f"<Node {label}, edus={self.edus}>"


def inner_rows(tree: Tree) -> list[Row]:
    """The rows that `Tree` was built from, parents first."""
    return [row for row in tree._rows if row.nuclearity]


def is_over(tree: Tree, text: str, edus: tuple[Span, ...] | None) -> bool:
    """Whether the tree was built on this text and these EDUs."""
    return tree._edus == edus and tree._text == text


def _name(row: Row) -> str:
    return f"The node over EDUs {row.first} to {row.stop - 1}"


def _check_branch(row: Row, edu_count: int) -> None:
    if not 0 <= row.first < row.stop - 1 < edu_count:
        raise InputError(f"{_name(row)} must cover two or more of the {edu_count} EDUs.")
    if row.nuclearity not in ("NS", "SN", "NN"):
        raise InputError(f"{_name(row)} has nuclearity {row.nuclearity!r}; use NS, SN or NN.")
    if row.confidence is not None and not 0 <= row.confidence <= 1:
        raise InputError(f"{_name(row)} has confidence {row.confidence}; it must be from 0 to 1.")


def _connect(rows: Sequence[Row]) -> tuple[list[int], list[list[int]]]:
    """Each row's parent and children, for rows in preorder."""
    if not rows or rows[0].stop != rows[-1].stop:
        raise InputError("A tree needs one root that covers every EDU.")
    parents = [-1]
    children: list[list[int]] = [[] for _ in rows]
    ancestors = [0]
    for index, row in enumerate(rows[1:], start=1):
        while rows[ancestors[-1]].stop <= row.first:
            ancestors.pop()
        parent = rows[ancestors[-1]]
        if row.stop > parent.stop or row[:2] == parent[:2]:
            raise InputError(f"{_name(row)} crosses or repeats another node; nodes must nest.")
        parents.append(ancestors[-1])
        children[ancestors[-1]].append(index)
        ancestors.append(index)
    for row, members in zip(rows, children, strict=True):
        if row.nuclearity != "NN" and len(members) > 2:
            raise InputError(f"{_name(row)} is {row.nuclearity}, so it must have two children.")
    return parents, children

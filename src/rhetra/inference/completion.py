"""Finishing a tree that a person began: the decoder joins its parts, and changes none of them."""

from collections.abc import Iterable
from itertools import product

from rhetra.document import Document
from rhetra.inference.constraints import EduRange, RequiredNodes
from rhetra.tree import Row, Tree, inner_rows


def is_whole(document: Document) -> bool:
    return document.tree is not None and not any(row.is_open for row in inner_rows(document.tree))


def given_nodes(begun: Tree) -> RequiredNodes:
    """The labelled nodes and their children. Their labels may be unknown to the model."""
    labelled = (node for node in begun.walk() if node.nuclearity and not node._row.is_open)
    parts = (part for node in labelled for part in (node, *node.children) if part.nuclearity)
    return dict.fromkeys((part.edus.start, part.edus.stop) for part in parts)


def crosses(nodes: Iterable[EduRange], others: Iterable[EduRange]) -> bool:
    """Whether two nodes overlap, though neither holds the other."""
    pairs = product(nodes, others)
    return any(a < c < b < d or c < a < d < b for (a, b), (c, d) in pairs)


def completed_rows(begun: Tree, decoded: Tree) -> list[Row]:
    """The labelled nodes of `begun`, and those of `decoded` that split where it is open."""
    open_cuts = {
        child.edus.start
        for node in begun.walk()
        if node._row.is_open
        for child in node.children[1:]
    }
    joining = [n._row for n in decoded.walk() if n.children and n.children[1].edus[0] in open_cuts]
    return [*(row for row in inner_rows(begun) if not row.is_open), *joining]

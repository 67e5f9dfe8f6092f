"""The items that each score compares. Positions count characters that are not white space."""

from collections.abc import Hashable, Mapping
from typing import NamedTuple

from rhetra.document import Document, linked_groups
from rhetra.text.positions import unspaced_edges, unspaced_ranges
from rhetra.tree import Node

Extent = tuple[int, int]
Labels = Mapping[str, str]
"""Each relation's name in a comparison: its own in lower case, or its coarse class."""


class Constituent(NamedTuple):
    """A node as Parseval compares it. `split` is where its first child ends."""

    nuclearity: str
    relation: str
    split: int | None
    node: Node

    @property
    def label(self) -> tuple[str, str]:
        return self.nuclearity, self.relation


def inner_nodes(document: Document, labels: Labels) -> dict[Extent, Constituent]:
    """Original Parseval's items: the inner nodes of the binarised tree, the root included."""
    if document.tree is None:
        return {}
    edges = unspaced_edges(document.edus or ())
    return {
        (edges[node.edus.start], edges[node.edus.stop]): Constituent(
            node.nuclearity,
            labels.get(node.relation, node.relation.lower()),
            edges[node.children[0].edus.stop],
            node,
        )
        for node in document.tree.binarize().walk()
        if node.nuclearity and node.relation is not None
    }


def child_nodes(document: Document, labels: Labels) -> dict[Extent, Constituent]:
    """RST-Parseval's items: the two children of each of those nodes."""
    edges = unspaced_edges(document.edus or ())
    return {
        (edges[child.edus.start], edges[child.edus.stop]): Constituent(
            role,
            "span" if role == "N" and "S" in parent.nuclearity else parent.relation,
            None,
            child,
        )
        for parent in inner_nodes(document, labels).values()
        for role, child in zip(parent.nuclearity, parent.node.children, strict=True)
    }


def parseval_items(nodes: Mapping[Extent, Constituent]) -> dict[str, set[Hashable]]:
    """The items of each of Parseval's four scores."""
    return {
        "span": set(nodes),
        "nuclearity": {(extent, node.nuclearity) for extent, node in nodes.items()},
        "relation": {(extent, node.relation) for extent, node in nodes.items()},
        "full": {(extent, node.nuclearity, node.relation) for extent, node in nodes.items()},
    }


def segmentation_items(document: Document) -> dict[str, set[Hashable]]:
    """Where each EDU starts."""
    return {"segmentation": set(unspaced_edges(document.edus or ())[:-1])}


def link_items(document: Document) -> dict[str, set[Hashable]]:
    """The links and the chains, with each sentence named by its extent."""
    sentences, links = unspaced_ranges(document.sentences or ()), document.links or ()
    return {
        "link": {(sentences[link.source], sentences[link.target]) for link in links},
        "chain": {tuple(sentences[index] for index in group) for group in linked_groups(links)},
    }

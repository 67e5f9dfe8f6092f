"""Where topic links and chains lie in the RST tree."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, replace

from rhetra.analysis.transforms import over_sentences
from rhetra.document import Chain, Document, Link, check_document, linked_groups, name_of
from rhetra.errors import InputError
from rhetra.span import spans_from_starts
from rhetra.tree import Node, Tree


@dataclass(frozen=True)
class LinkBridge:
    """`node` joins the link's sentences, which lie `distance` edges apart."""

    link: Link
    node: Node
    distance: int

    @property
    def relation(self) -> str | None:
        return self.node.relation


@dataclass(frozen=True)
class ChainBridge:
    """`node` is the smallest subtree that holds the chain, and `sentences` are all that it has."""

    chain: Chain
    node: Node
    sentences: range


def bridge_links(document: Document) -> tuple[LinkBridge, ...]:
    """For each topic link, the node that joins its sentences, and their distance in the tree."""
    _check_layers(document)
    if not document.links:
        return ()
    return tuple(map(SentenceTree(document).bridge, document.links))


def bridge_chains(document: Document) -> tuple[ChainBridge, ...]:
    """For each topic chain, the smallest subtree that holds it."""
    _check_layers(document)
    if not document.links:
        return ()
    tree, groups = SentenceTree(document), linked_groups(document.links)
    return tuple(
        ChainBridge(chain, *tree.subtree(group[0], group[-1]))
        for chain, group in zip(document.chains or (), groups, strict=True)
    )


def has_bridge(document: Document) -> bool:
    """Whether the document has both a tree and topic links."""
    return document.tree is not None and document.links is not None


def leaves(tree: Tree) -> list[Node]:
    """The leaves in text order, so that an EDU's index finds its node."""
    return [node for node in tree.walk() if not node.nuclearity]


def climb(node: Node, edu: int) -> tuple[Node, int]:
    """The lowest node at or above this one that holds an EDU, and the edges up to it."""
    edges = 0
    while edu not in node.edus and node.parent is not None:
        node, edges = node.parent, edges + 1
    return node, edges


class SentenceTree:
    """A document's tree with sentences as its leaves; a sentence need not be a subtree."""

    def __init__(self, document: Document) -> None:
        assert document.tree is not None
        edus, sentences = document.edus or (), document.sentences or ()
        # A unit is a run of whole EDUs: a sentence, or several that share an EDU.
        # Two corpora may put a quotation mark on either side of a break, so an EDU goes to the
        # sentence that has its middle.
        middles = [(edu.start + edu.end - 1) / 2 for edu in edus]
        firsts = {bisect_left(middles, sentence.start) for sentence in sentences}
        self._first_edus = sorted({*firsts, len(edus)})
        starts = [edus[first].start for first in self._first_edus[:-1]]
        self._unit_of_sentence = [
            bisect_right(starts, (s.start + s.end - 1) / 2) - 1 for s in sentences
        ]
        units = spans_from_starts(document.text, starts)
        coarse = over_sentences(replace(document, sentences=units, links=None)).tree
        assert coarse is not None
        self._edu_leaves, self._unit_leaves = leaves(document.tree), leaves(coarse)

    def bridge(self, link: Link) -> LinkBridge:
        source, target = self._unit_of_sentence[link.source], self._unit_of_sentence[link.target]
        if source == target:
            return LinkBridge(link, self.subtree(link.source, link.target)[0], 0)
        top, up = climb(self._unit_leaves[source], target)
        _, down = climb(self._unit_leaves[target], source)
        split = self._first_edus[top.children[1].edus.start]
        return LinkBridge(link, climb(self._edu_leaves[split], split - 1)[0], up + down)

    def subtree(self, first: int, last: int) -> tuple[Node, range]:
        """The smallest node that holds a run of sentences, and the sentences that it reaches."""
        start, stop = (
            self._first_edus[self._unit_of_sentence[first]],
            self._first_edus[self._unit_of_sentence[last] + 1],
        )
        node, _ = climb(self._edu_leaves[start], stop - 1)
        low, high = (
            bisect_right(self._first_edus, edu) - 1 for edu in (node.edus[0], node.edus[-1])
        )
        return node, range(
            bisect_left(self._unit_of_sentence, low), bisect_right(self._unit_of_sentence, high)
        )


def _check_layers(document: Document) -> None:
    check_document(document, "The bridge")
    if document.links is None:
        raise InputError(
            f"The document {name_of(document)} has no topic links; parse its text, or take them "
            "from another corpus with rhetra.add_links."
        )
    if document.tree is None and document.text.strip():
        raise InputError(
            f"The document {name_of(document)} has no tree; parse its text, or give its links to "
            "a treebank with rhetra.add_links."
        )

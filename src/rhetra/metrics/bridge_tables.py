"""How a corpus's topic links and chains lie in its trees. Only documents with both count."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from rhetra.analysis.bridge import LinkBridge, bridge_chains, bridge_links, has_bridge
from rhetra.document import Document, Link, linked_groups
from rhetra.metrics.table import Cell, Table

Measure = Callable[[Sequence[Document]], Mapping[str, Cell]]
_FARTHEST = 8  # greater distances share the table's last row


def bridge_listings(documents: Sequence[Document]) -> dict[str, Table]:
    """A row a link and a row a chain. Sentences and EDUs count from 1, as in the viewer."""
    links: list[tuple[Cell, ...]] = []
    chains: list[tuple[Cell, ...]] = []
    for document in filter(has_bridge, documents):
        for found in bridge_links(document):
            ends = found.link.source + 1, found.link.target + 1
            links.append((document.id, *ends, _name(found), found.node.nuclearity, found.distance))
        for held, group in zip(
            bridge_chains(document), linked_groups(document.links or ()), strict=True
        ):
            numbers = " ".join(str(index + 1) for index in group)
            subtree = _numbers(held.sentences), _numbers(held.node.edus), held.node.relation
            keywords, title = ", ".join(held.chain.keywords), held.chain.title
            name = " ".join(title.text.split()) if title else None
            chains.append((document.id, numbers, keywords, *subtree, name))
    return {
        "links": Table(
            "Topic links, and what joins their sentences in the tree",
            ("document", "source", "target", "relation", "nuclearity", "distance"),
            tuple(links),
        ),
        "chains": Table(
            "Topic chains, and the smallest subtree that holds each",
            (
                "document",
                "sentences",
                "keywords",
                "subtree_sentences",
                "subtree_edus",
                "relation",
                "title",
            ),
            tuple(chains),
        ),
    }


def _numbers(indices: range) -> str:
    return f"{indices.start + 1}-{indices.stop}"


def _name(found: LinkBridge) -> str:
    if not found.distance:
        return "(same unit)"
    return (found.relation or "(unconnected)").lower()


def _bridges(documents: Sequence[Document]) -> Iterator[LinkBridge]:
    return (found for d in filter(has_bridge, documents) for found in bridge_links(d))


def _link_relations(documents: Sequence[Document]) -> dict[str, Cell]:
    return dict(Counter(map(_name, _bridges(documents))).most_common())


def _link_rates(documents: Sequence[Document]) -> dict[str, Cell]:
    """A common relation joins many links by chance; this says which ones favour a link."""
    pairs: Counter[str] = Counter()
    linked: Counter[str] = Counter()
    for document in filter(has_bridge, documents):
        targets = {link.source: link.target for link in document.links or ()}
        every = tuple(Link(index - 1, index) for index in range(1, len(document.sentences or ())))
        for found in bridge_links(replace(document, links=every)):
            names = "(any)", _name(found)
            pairs.update(names)
            if targets.get(found.link.source) == found.link.target:
                linked.update(names)
    return {name: 100 * linked[name] / count for name, count in pairs.most_common()}


def _link_distances(documents: Sequence[Document]) -> dict[str, Cell]:
    counts = Counter(min(found.distance, _FARTHEST) for found in _bridges(documents))
    return {
        f"{distance} or more" if distance == _FARTHEST else str(distance): count
        for distance, count in sorted(counts.items())
    }


def _chain_subtrees(documents: Sequence[Document]) -> dict[str, Cell]:
    shares = [
        len(held.chain.sentences) / len(held.sentences)
        for document in filter(has_bridge, documents)
        for held in bridge_chains(document)
    ]
    counts: dict[str, Cell] = {
        "all": sum(share == 1 for share in shares),
        "half or more": sum(0.5 <= share < 1 for share in shares),
        "less than half": sum(share < 0.5 for share in shares),
    }
    return counts if shares else {}


BRIDGE_MEASURES: dict[str, tuple[str, str, Measure]] = {
    "link_relations": ("Topic links by the relation that joins them", "relation", _link_relations),
    "link_rates": ("Neighbouring sentences that are linked, in %", "relation", _link_rates),
    "link_distances": ("Topic links by their distance in the tree", "edges", _link_distances),
    "chain_subtrees": (
        "Chains by their share of the sentences in their smallest subtree",
        "share",
        _chain_subtrees,
    ),
}

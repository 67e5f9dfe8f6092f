"""Describing a corpus: sizes, labels, depths, chain lengths, and links in the tree."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean, median

from rhetra._helpers.scripts import count_words
from rhetra.document import Document, linked_groups
from rhetra.metrics.bridge_tables import BRIDGE_MEASURES
from rhetra.metrics.table import Cell, Table
from rhetra.tree import Tree, inner_rows

_LAYERS = {
    "paragraphs": "paragraphs",
    "sentences": "sentences",
    "edus": "EDUs",
    "links": "links",
    "signals": "signals",
    "secondary_edges": "secondary edges",
}
_LONGEST_CHAIN = 6  # longer chains share the table's last row
Parts = Mapping[str, Sequence[Document]]


def corpus_tables(parts: Parts) -> dict[str, Table]:
    """Tables with a column for each part of a corpus; one with nothing in it is left out."""
    tables = {
        "sizes": _table("Sizes", "count", parts, _sizes),
        "depths": _table("Tree depth, in edges from the root", "depth", parts, _depths),
        "nuclearity": _table("Nuclearity", "nuclearity", parts, _nuclearities),
        "relations": _table("Relations", "relation", parts, _relations),
        "chain_lengths": _table("Chains by their length in links", "links", parts, _chain_lengths),
    }
    for name, (title, heading, measure) in BRIDGE_MEASURES.items():
        tables[name] = _table(title, heading, parts, measure)
    return {name: table for name, table in tables.items() if table.rows}


def _table(
    title: str,
    heading: str,
    parts: Parts,
    measure: Callable[[Sequence[Document]], Mapping[str, Cell]],
) -> Table:
    columns = [measure(documents) for documents in parts.values()]
    names = dict.fromkeys(name for column in reversed(columns) for name in column)
    # A part that lacks something has a count of 0, but no mean and no share.
    shares = {name for column in columns for name in column if isinstance(column[name], float)}
    rows = tuple(
        (name, *(column.get(name, None if name in shares else 0) for column in columns))
        for name in names
    )
    return Table(title, (heading, *parts), rows)


def _sizes(documents: Sequence[Document]) -> dict[str, Cell]:
    sizes: dict[str, Cell] = {
        "documents": len(documents),
        "words": sum(count_words(document.text) for document in documents),
    }
    for layer, name in _LAYERS.items():
        if found := [items for d in documents if (items := getattr(d, layer)) is not None]:
            sizes[name] = sum(map(len, found))
            if layer == "links":
                sizes["chains"] = sum(len(linked_groups(links)) for links in found)
    return sizes


def _trees(documents: Iterable[Document]) -> list[Tree]:
    return [document.tree for document in documents if document.tree is not None]


def _depth(tree: Tree) -> int:
    depths = {tree.root.edus: 0}
    for node in tree.walk():
        depths.update((child.edus, depths[node.edus] + 1) for child in node.children)
    return max(depths.values())


def _depths(documents: Sequence[Document]) -> dict[str, Cell]:
    depths = [_depth(tree) for tree in _trees(documents)]
    if not depths:
        return {}
    middle = {"median": float(median(depths)), "mean": fmean(depths)}
    return {"least": min(depths), **middle, "greatest": max(depths)}


def _nuclearities(documents: Sequence[Document]) -> dict[str, Cell]:
    rows = (row for tree in _trees(documents) for row in inner_rows(tree))
    return dict(Counter(str(row.nuclearity) for row in rows if row.relation).most_common())


def _relations(documents: Sequence[Document]) -> dict[str, Cell]:
    rows = (row for tree in _trees(documents) for row in inner_rows(tree))
    return dict(Counter(row.relation.lower() for row in rows if row.relation).most_common())


def _chain_lengths(documents: Sequence[Document]) -> dict[str, Cell]:
    groups = (group for document in documents for group in linked_groups(document.links or ()))
    lengths = Counter(min(len(group) - 1, _LONGEST_CHAIN) for group in groups)
    return {
        f"{length} or more" if length == _LONGEST_CHAIN else str(length): count
        for length, count in sorted(lengths.items())
    }

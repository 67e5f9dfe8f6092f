"""Other views of a tree: as dependencies, over sentences, and with other labels."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from rhetra._helpers.scripts import CLOSING_BRACKETS, SURE_STOPS
from rhetra.document import Document, check_document
from rhetra.errors import InputError
from rhetra.relations import coarse_classes
from rhetra.span import spans_from_starts
from rhetra.tree import Node, Row, Tree, inner_rows

_FULL_STOP = re.compile(
    rf"(?:[.!?！？\u037e{SURE_STOPS}]|[ά-ώ]{{2}} ?;)[\s\"'”’»)）\]{CLOSING_BRACKETS}]*$"
)


@dataclass(frozen=True)
class Dependency:
    """How one EDU hangs on another. A root has `None` for its head and its relation."""

    head: int | None
    relation: str | None
    multinuclear: bool = False


def head_edus(tree: Tree) -> dict[range, int]:
    """Each node's head: its nucleus's, or its first member's."""
    heads: dict[range, int] = {}
    for node in reversed(list(tree.walk())):
        heads[node.edus] = heads[head_child(node).edus] if node.nuclearity else node.edus.start
    return heads


def head_child(node: Node) -> Node:
    """An inner node's nucleus, or its first member."""
    return node.children[1 if node.nuclearity == "SN" else 0]


def dependencies(tree: Tree) -> tuple[Dependency, ...]:
    """For each EDU, the EDU that it depends on.

    A satellite depends on its nucleus's head, and each later member of a multinuclear node on
    the first member's head.
    """
    if not isinstance(tree, Tree):
        raise InputError(f"dependencies takes a Tree, not {tree!r:.60}; give a document's tree.")
    heads = head_edus(tree)
    found = [Dependency(None, None)] * len(tree.root.edus)
    for node in tree.walk():
        if node.relation is not None:
            head = heads[node.edus]
            for child in node.children:
                if heads[child.edus] != head:
                    found[heads[child.edus]] = Dependency(
                        head, node.relation, node.nuclearity == "NN"
                    )
    return tuple(found)


def clauses(tree: Tree) -> list[list[int]]:
    """For each EDU, all the parts of its clause: itself, and what `same-unit` joins it to."""
    parts: list[list[int]] = []
    for index, link in enumerate(dependencies(tree)):
        continues = link.multinuclear and (link.relation or "").lower() == "same-unit"
        parts.append(parts[link.head] if continues and link.head is not None else [])
        parts[index].append(index)
    return parts


def relations_of(documents: Sequence[Document]) -> list[str]:
    """The relation of every inner node and secondary edge."""
    rows = [row for d in documents if d.tree is not None for row in inner_rows(d.tree)]
    edges = [edge for document in documents for edge in document.secondary_edges or ()]
    return [row.relation for row in rows if row.relation is not None] + [e.relation for e in edges]


def relabel(document: Document, mapping: Mapping[str, str] | Literal["coarse"]) -> Document:
    """The document with its relations renamed, by a mapping or to their coarse classes.

    Case is ignored, and a relation that the mapping lacks stays as it is.
    """
    check_document(document, "relabel")
    declared = document.extras.relations if document.extras else ()
    if mapping == "coarse":
        used = relations_of([document])
        # The relations in use decide their own classes, whatever else the file declared.
        mapping = coarse_classes([*used, *(name for name, _ in declared)]) | coarse_classes(used)
    if not isinstance(mapping, Mapping):
        raise InputError(f"The mapping is {mapping!r:.60}; give a dict of names, or 'coarse'.")
    if document.tree is None:
        return document
    names = {old.lower(): new for old, new in mapping.items()}
    rows = [
        row._replace(relation=row.relation and names.get(row.relation.lower(), row.relation))
        for row in inner_rows(document.tree)
    ]
    edges = document.secondary_edges
    renamed = {
        e: replace(e, relation=names.get(e.relation.lower(), e.relation)) for e in edges or ()
    }
    relations = dict.fromkeys((names.get(name.lower(), name), type) for name, type in declared)
    return replace(
        document,
        extras=document.extras and replace(document.extras, relations=tuple(relations)),
        tree=Tree(document.text, document.edus or (), rows),
        secondary_edges=edges and tuple(renamed[edge] for edge in edges),
        signals=document.signals
        and tuple(
            s if isinstance(s.source, range) else replace(s, source=renamed[s.source])
            for s in document.signals
        ),
    )


def strictly_binary(document: Document) -> Document:
    """Binarised, and with nothing marked as added that a writer would make flat again."""
    if document.tree is None:
        return document
    rows = [
        row._replace(added=row.relation is None) for row in inner_rows(document.tree.binarize())
    ]
    return replace(document, tree=Tree(document.text, document.edus or (), rows))


def with_sentences(document: Document) -> Document:
    """A document that has no sentences gets them from the full stops at the ends of its EDUs."""
    if document.sentences is not None or not document.edus:
        return document
    paragraphs = {paragraph.start for paragraph in document.paragraphs or ()}
    starts = [
        edu.start
        for before, edu in pairwise(document.edus)
        if edu.start in paragraphs or _FULL_STOP.search(before.text[-20:])
    ]
    return replace(document, sentences=spans_from_starts(document.text, [0, *starts]))


def over_sentences(document: Document) -> Document:
    """The document with its sentences as the EDUs, and the part of the tree that joins them.

    A sentence need not be a subtree: each run of sentences is split where the tree first splits
    it. Sentences that share an EDU become one unit. Signals and secondary edges are left out.
    """
    if document.tree is None or document.edus is None:
        return document
    if document.sentences is None:
        raise InputError(
            f"The document {document.id!r} has no sentences; add them with `rhetra.add_sentences`."
        )
    starts = {sentence.start for sentence in document.sentences}
    firsts = [index for index, edu in enumerate(document.edus) if edu.start in starts]
    units = spans_from_starts(document.text, [document.edus[index].start for index in firsts])
    unit_at = {edu: unit for unit, edu in enumerate(firsts)}
    # Each break between units belongs to the one node that splits there; parents come first.
    owners: dict[int, tuple[int, Node]] = {}
    for rank, node in enumerate(document.tree.walk()):
        for child in node.children[1:]:
            if child.edus.start in unit_at:
                owners[unit_at[child.edus.start]] = rank, node
    rows = []
    # From left to right, a node stays open until a break that a node above it owns.
    open_nodes: list[tuple[int, Node, int]] = []  # each with its rank and its first unit
    for cut in range(1, len(units) + 1):
        rank, node = owners.get(cut, (-1, document.tree.root))
        first = cut - 1
        while open_nodes and open_nodes[-1][0] > rank:
            _, done, first = open_nodes.pop()
            is_join = done.relation is None
            rows.append(Row(first, cut, done.nuclearity, done.relation, done.confidence, is_join))
        if not open_nodes or open_nodes[-1][0] < rank:
            open_nodes.append((rank, node, first))
    tree = Tree(document.text, units, rows)
    return replace(document, edus=units, tree=tree, signals=None, secondary_edges=None)

"""What the header of an .rs3 or .rs4 declares: the relations and signal types that may be used."""

from rhetra.document import Document
from rhetra.formats.rs3_graph import MEMBER, SATELLITE
from rhetra.relations import GUM_GLOSSES, GUM_MULTINUCLEAR
from rhetra.tree import inner_rows

Declared = tuple[str, str | None]
"""A relation's name and its type."""

_GUM = {(name, MEMBER if name in GUM_MULTINUCLEAR else SATELLITE) for name in GUM_GLOSSES}
# rstWeb fails on a file that lacks either type. The second name serves if the first is taken.
_FILLERS = {SATELLITE: ("elaboration", "comment"), MEMBER: ("joint", "list")}


def relations_to_declare(document: Document, *, with_edges: bool) -> list[Declared]:
    """Those that the document's file declared, in their order, and then any others it needs."""
    declared = list(document.extras.relations if document.extras else ())
    needed = _in_tree(document)
    if needed - set(declared) and needed <= _GUM:
        needed = set(_GUM)  # someone who corrects the tree in rstWeb needs the other relations too
    names = {name.lower() for name, _ in (*declared, *needed)}
    if with_edges:
        edges = document.secondary_edges or ()
        needed |= {(e.relation, SATELLITE) for e in edges if e.relation.lower() not in names}
    for kind, (filler, second_filler) in _FILLERS.items():
        if all(kind != other for _, other in (*declared, *needed)):
            needed.add((second_filler if filler in names else filler, kind))
    return declared + sorted(needed - set(declared))


def signal_types_to_declare(document: Document) -> dict[str, list[str]]:
    """Each type's subtypes: those that the document's file declared, then any others in use."""
    subtypes: dict[str, list[str]] = {}
    for type, names in document.extras.signal_types if document.extras else ():
        subtypes.setdefault(type, []).extend(names)
    for type, name in sorted({(signal.type, signal.subtype) for signal in document.signals or ()}):
        if name not in subtypes.setdefault(type, []):
            subtypes[type].append(name)
    return subtypes


def unused_relations(document: Document) -> set[Declared]:
    """What only the header knows of, not counting a filler that is the only one of its type."""
    declared = document.extras.relations if document.extras else ()
    used = {name.lower() for name, _ in _in_tree(document)}
    used |= {edge.relation.lower() for edge in document.secondary_edges or ()}
    unused = {(name, kind) for name, kind in declared if name.lower() not in used}
    for kind, fillers in _FILLERS.items():
        names = [name for name, other in declared if other == kind]
        if len(names) == 1 and names[0] in fillers:
            unused.discard((names[0], kind))
    return unused


def unused_signal_types(document: Document) -> set[tuple[str, str]]:
    """The pairs of type and subtype that only the header knows of."""
    declared = document.extras.signal_types if document.extras else ()
    used = {(signal.type, signal.subtype) for signal in document.signals or ()}
    return {(type, name) for type, names in declared for name in names or ("",)} - used


def _in_tree(document: Document) -> set[tuple[str, str]]:
    rows = inner_rows(document.tree) if document.tree else []
    return {
        (row.relation, MEMBER if row.nuclearity == "NN" else SATELLITE)
        for row in rows
        if row.relation is not None
    }

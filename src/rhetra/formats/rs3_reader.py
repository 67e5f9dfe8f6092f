"""Reading .rs3 and .rs4, the XML of RSTTool and rstWeb."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from rhetra.document import Document, Extras
from rhetra.formats.assembly import Unit, treebank_document, unmark
from rhetra.formats.rs3_graph import MEMBER, SATELLITE, SPAN, Rs3Node, TreeBuilder
from rhetra.formats.signal_tokens import numbered_tokens
from rhetra.formats.source import Source
from rhetra.formats.xml_elements import Element, read_elements
from rhetra.signals import SecondaryEdge, Signal
from rhetra.span import Span

_BLANK_LINE = re.compile(r"[^\S\n]*\n[^\S\n]*\n")


def read_rs3(source: Source) -> Iterator[Document]:
    """The file's one document, with its signals and secondary edges if it has any."""
    elements = read_elements(source)
    if elements[0].tag != "rst":
        raise source.error(
            f"line {elements[0].line}",
            f"the file is <{elements[0].tag}>, not <rst>; give a file from rstWeb or RSTTool.",
        )
    nodes, units = _nodes(source, elements)
    builder = TreeBuilder(source, _relation_types(elements))
    root_count = builder.build(nodes)
    document = treebank_document(source.stem, units, builder.rows, root_count)
    tags = {element.tag for element in elements}
    edges = _secondary_edges(source, elements, nodes)
    if "secedges" in tags or edges:
        document = replace(document, secondary_edges=tuple(edge for _, edge in edges))
    if not tags.isdisjoint(("signals", "signal")):
        segments = [element.text for element in elements if element.text.strip()]
        tokens = numbered_tokens(document, segments)
        signals = _signals(source, elements, nodes, dict(edges), tokens)
        document = replace(document, signals=tuple(signals))
    yield replace(document, extras=_declarations(elements))


def _declarations(elements: Sequence[Element]) -> Extras | None:
    """All that the header declares, in its order: an annotator needs the unused part to go on."""
    relations = dict.fromkeys(
        (element.get("name"), element.get("type").lower() or None)
        for element in elements
        if element.tag == "rel" and element.get("name")
    )
    signal_types = tuple(
        (element.get("type"), tuple(filter(None, element.get("subtypes").split(";"))))
        for element in elements
        if element.tag == "sig"
    )
    if not relations and not signal_types:
        return None
    return Extras(relations=tuple(relations), signal_types=signal_types)


def _relation_types(elements: Sequence[Element]) -> dict[str, set[str]]:
    types: dict[str, set[str]] = {}
    for element in elements:
        if element.tag == "rel":
            kind = element.get("type").lower()
            kinds = types.setdefault(element.get("name").lower(), set())
            kinds.add(kind if kind in (SATELLITE, MEMBER) else SPAN)  # with no type it is a schema
    # A name is a schema only if no declaration gives it a type.
    return {name: (kinds - {SPAN}) or kinds for name, kinds in types.items()}


def _nodes(source: Source, elements: Sequence[Element]) -> tuple[dict[str, Rs3Node], list[Unit]]:
    nodes: dict[str, Rs3Node] = {}
    units: list[Unit] = []
    for element in elements:
        if element.tag not in ("segment", "group"):
            continue
        kind = "segment" if element.tag == "segment" else element.get("type").lower()
        node = Rs3Node(
            element.get("id"), kind, element.line, element.get("parent"), element.get("relname")
        )
        if not node.id:
            raise source.error(f"line {node.line}", f"a <{element.tag}> has no id; give it one.")
        if (earlier := nodes.get(node.id)) is not None:
            if "segment" in (element.tag, earlier.kind):
                raise source.error(node.place, f"line {earlier.line} has that id too; change one.")
            if (earlier.kind, earlier.parent, earlier.relation) != (
                kind,
                node.parent,
                node.relation,
            ):
                source.warn(node.place, f"it repeats the id of line {earlier.line}; dropped.")
            continue
        nodes[node.id] = node
        if element.text.strip():
            node.core = len(units), len(units) + 1
            units.append(unmark(element.text, bool(_BLANK_LINE.match(element.text))))
        elif element.tag == "segment":
            source.warn(node.place, "it has no text; dropped.")
    return nodes, units


def _bearer(nodes: Mapping[str, Rs3Node], id: str) -> range | None:
    """The EDUs of the subtree that bears the relation of a segment or a group."""
    node = nodes.get(id)
    extent = node and (node.core if node.is_span_child else node.whole)
    return range(*extent) if extent else None


def _secondary_edges(
    source: Source, elements: Sequence[Element], nodes: Mapping[str, Rs3Node]
) -> list[tuple[str, SecondaryEdge]]:
    edges = []
    for element in elements:
        if element.tag == "secedge":
            ends = element.get("source"), element.get("target")
            start, end = (nodes[id].core if id in nodes else None for id in ends)
            if start is None or end is None:
                source.warn(f"line {element.line}", "a secondary edge names no node; dropped.")
            else:
                edge = SecondaryEdge(range(*start), range(*end), element.get("relname"))
                edges.append((element.get("id") or "-".join(ends), edge))
    return edges


def _signals(
    source: Source,
    elements: Sequence[Element],
    nodes: Mapping[str, Rs3Node],
    edges: Mapping[str, SecondaryEdge],
    tokens: Sequence[Span],
) -> Iterator[Signal]:
    for element in elements:
        if element.tag != "signal":
            continue
        bearer = edges.get(element.get("source")) or _bearer(nodes, element.get("source"))
        numbers = element.get("tokens").replace(",", " ").split()
        if bearer is None or not all(
            number.isdecimal() and len(number) < 10 and 0 < int(number) <= len(tokens)
            for number in numbers
        ):
            source.warn(f"line {element.line}", "a signal names no node or token here; dropped.")
            continue
        spans = tuple(token for number in numbers if (token := tokens[int(number) - 1]).text)
        status = element.get("status") or None
        yield Signal(bearer, element.get("type"), element.get("subtype"), spans, status)

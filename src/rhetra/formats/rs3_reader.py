"""Reading .rs3 and .rs4, the XML of RSTTool and rstWeb."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from rhetra.document import Document, Extras
from rhetra.formats.assembly import Unit, treebank_document, unmark
from rhetra.formats.rs3_graph import MEMBER, SATELLITE, SPAN, Item, TreeBuilder
from rhetra.formats.signal_tokens import numbered_tokens
from rhetra.formats.source import Source
from rhetra.formats.xml_elements import Element, read_elements
from rhetra.signals import SecondaryEdge, Signal
from rhetra.span import Span

_BLANK_LINE = re.compile(r"[^\S\n]*\n[^\S\n]*\n")


def read_rs3(source: Source) -> Iterator[Document]:
    elements = read_elements(source)
    if elements[0].tag != "rst":
        raise source.error(
            f"line {elements[0].line}",
            f"the file is <{elements[0].tag}>, not <rst>; give a file from rstWeb or RSTTool.",
        )
    items, units = _items(source, elements)
    builder = TreeBuilder(source, _relation_types(elements))
    root_count = builder.build(items)
    document = treebank_document(source.stem, units, builder.rows, root_count)
    tags = {element.tag for element in elements}
    edges = _secondary_edges(source, elements, items)
    if "secedges" in tags or edges:
        document = replace(document, secondary_edges=tuple(edge for _, edge in edges))
    if not tags.isdisjoint(("signals", "signal")):
        segments = [element.text for element in elements if element.text.strip()]
        tokens = numbered_tokens(document, segments)
        signals = _signals(source, elements, items, dict(edges), tokens)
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
    return {name: kinds - {SPAN} or kinds for name, kinds in types.items()}


def _items(source: Source, elements: Sequence[Element]) -> tuple[dict[str, Item], list[Unit]]:
    items: dict[str, Item] = {}
    units: list[Unit] = []
    for element in elements:
        if element.tag not in ("segment", "group"):
            continue
        kind = "segment" if element.tag == "segment" else element.get("type").lower()
        item = Item(
            element.get("id"), kind, element.line, element.get("parent"), element.get("relname")
        )
        if not item.id:
            raise source.error(f"line {item.line}", f"a <{element.tag}> has no id; give it one.")
        if (earlier := items.get(item.id)) is not None:
            if "segment" in (element.tag, earlier.kind):
                raise source.error(item.place, f"line {earlier.line} has that id too; change one.")
            if (earlier.kind, earlier.parent, earlier.relation) != (
                kind,
                item.parent,
                item.relation,
            ):
                source.warn(item.place, f"it repeats the id of line {earlier.line}; dropped.")
            continue
        items[item.id] = item
        if element.text.strip():
            item.core = len(units), len(units) + 1
            units.append(unmark(element.text, bool(_BLANK_LINE.match(element.text))))
        elif element.tag == "segment":
            source.warn(item.place, "it has no text; dropped.")
    return items, units


def _node(items: Mapping[str, Item], id: str) -> range | None:
    """The EDUs of the node that bears an item's relation."""
    item = items.get(id)
    extent = item and (item.core if item.is_span_child else item.whole)
    return range(*extent) if extent else None


def _secondary_edges(
    source: Source, elements: Sequence[Element], items: Mapping[str, Item]
) -> list[tuple[str, SecondaryEdge]]:
    edges = []
    for element in elements:
        if element.tag == "secedge":
            ends = element.get("source"), element.get("target")
            start, end = (items[id].core if id in items else None for id in ends)
            if start is None or end is None:
                source.warn(f"line {element.line}", "a secondary edge names no node; dropped.")
            else:
                edge = SecondaryEdge(range(*start), range(*end), element.get("relname"))
                edges.append((element.get("id") or "-".join(ends), edge))
    return edges


def _signals(
    source: Source,
    elements: Sequence[Element],
    items: Mapping[str, Item],
    edges: Mapping[str, SecondaryEdge],
    tokens: Sequence[Span],
) -> Iterator[Signal]:
    for element in elements:
        if element.tag != "signal":
            continue
        bearer = edges.get(element.get("source")) or _node(items, element.get("source"))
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

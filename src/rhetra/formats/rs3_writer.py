"""Writing .rs3 and .rs4."""

from collections.abc import Iterator
from itertools import count

from rhetra.document import Document
from rhetra.formats.assembly import flat_form, paragraph_starts, roots
from rhetra.formats.rs3_graph import MEMBER, SPAN
from rhetra.formats.rs3_header import Declared, relations_to_declare, signal_types_to_declare
from rhetra.formats.signal_tokens import TokenNumbers
from rhetra.formats.xml_elements import NOT_IN_XML
from rhetra.signals import SecondaryEdge

_IN_TEXT = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"})
_IN_ATTRIBUTES = _IN_TEXT | str.maketrans({'"': "&quot;", "\n": "&#10;", "\t": "&#9;"})
Pointer = dict[str, object]


def write_rs3(document: Document) -> str:
    """The tree as rstWeb and RSTTool read it, with no signals or secondary edges."""
    return _write(document, with_signals=False)


def write_rs4(document: Document) -> str:
    """The same as `write_rs3`, with signals and secondary edges."""
    return _write(document, with_signals=True)


def _write(document: Document, with_signals: bool) -> str:
    declared = relations_to_declare(document, with_edges=with_signals)
    ids, pointers, groups = _elements(document, declared)
    header = _block("relations", [_tag("rel", name=name, type=kind) for name, kind in declared])
    body = [*_segments(document, pointers), *groups]
    if with_signals and document.secondary_edges is not None:
        body += _block("secedges", list(_secondary_edges(document, ids)))
    signal_types = signal_types_to_declare(document)
    if with_signals and (signal_types or document.signals is not None):
        tags = [
            _tag("sig", type=type, subtypes=";".join(names)) for type, names in signal_types.items()
        ]
        header += _block("sigtypes", tags)
    if with_signals and document.signals is not None:
        body += _block("signals", list(_signals(document, ids)))
    return _in_xml("\n".join(_block("rst", _block("header", header) + _block("body", body))) + "\n")


def _in_xml(text: str) -> str:
    return NOT_IN_XML.sub(lambda match: " " if match.group().isspace() else "\ufffd", text)


def _elements(
    document: Document, declared: list[Declared]
) -> tuple[dict[range, int], dict[int, Pointer], list[str]]:
    """Each node's id, each segment's pointer to its parent, and the groups."""
    multinuclear = {name.lower() for name, kind in declared if kind == MEMBER}
    new_ids = count(len(document.edus or ()) + 1)
    ids: dict[range, int] = {}
    pointers: dict[int, Pointer] = {}
    groups: dict[int, str] = {}

    def id_of(edus: range) -> int:
        if edus not in ids:
            ids[edus] = edus.stop if len(edus) == 1 else next(new_ids)
        return ids[edus]

    pending = roots(document.tree) if document.tree else []
    while pending:
        node = pending.pop()
        own = id_of(node.edus)
        if node.nuclearity == "NN":
            groups[own] = MEMBER
            for member in node.children:
                pointers[id_of(member.edus)] = {"parent": own, "relname": node.relation or "joint"}
            pending += node.children
        elif node.nuclearity:
            groups[own] = SPAN
            nucleus, satellites = flat_form(node)
            anchor = id_of(nucleus.edus)
            if nucleus.nuclearity == "NN" and any(r.lower() in multinuclear for _, r in satellites):
                # Pointing at the group itself, such a satellite would be read as a member.
                wrapper = next(new_ids)
                groups[wrapper], pointers[anchor] = SPAN, {"parent": wrapper, "relname": SPAN}
                anchor = wrapper
            pointers[anchor] = {"parent": own, "relname": SPAN}
            for satellite, relation in satellites:
                pointers[id_of(satellite.edus)] = {"parent": anchor, "relname": relation}
            pending += [nucleus, *(satellite for satellite, _ in satellites)]
    lines = [_tag("group", id=id, type=groups[id], **pointers.get(id, {})) for id in sorted(groups)]
    return ids, pointers, lines


def _segments(document: Document, pointers: dict[int, Pointer]) -> Iterator[str]:
    new_paragraphs = paragraph_starts(document)
    for id, edu in enumerate(document.edus or (), start=1):
        opening = _tag("segment", id=id, **pointers.get(id, {})).removesuffix("/>")
        blank_line = "\n\n" if edu.start in new_paragraphs else ""
        text = edu.text.translate(_IN_TEXT)
        yield f"{opening}>{blank_line}{text}</segment>"


def _edge_id(edge: SecondaryEdge, ids: dict[range, int]) -> str:
    return f"{ids.get(edge.source, '')}-{ids.get(edge.target, '')}"


def _secondary_edges(document: Document, ids: dict[range, int]) -> Iterator[str]:
    for edge in document.secondary_edges or ():
        source, _, target = (id := _edge_id(edge, ids)).partition("-")
        yield _tag("secedge", id=id, source=source, target=target, relname=edge.relation)


def _signals(document: Document, ids: dict[range, int]) -> Iterator[str]:
    numbers = TokenNumbers(document.text, (_in_xml(edu.text) for edu in document.edus or ()))
    for signal in document.signals or ():
        bearer = signal.source
        yield _tag(
            "signal",
            source=ids.get(bearer, "") if isinstance(bearer, range) else _edge_id(bearer, ids),
            type=signal.type,
            subtype=signal.subtype,
            tokens=",".join(map(str, numbers.of(signal.tokens))),
            status=signal.status or None,
        )


def _tag(tag: str, /, **attributes: object) -> str:
    """An empty element, without the attributes that are `None`."""
    pairs = (
        f'{key}="{str(value).translate(_IN_ATTRIBUTES)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{tag} {' '.join(pairs)}/>"


def _block(tag: str, lines: list[str]) -> list[str]:
    return [f"<{tag}>", *(f"\t{line}" for line in lines), f"</{tag}>"]

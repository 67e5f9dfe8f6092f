"""The bracketed .dis format of RST-DT and GUM."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from rhetra.document import Document
from rhetra.formats.assembly import (
    PARAGRAPH_MARK,
    Attached,
    Unit,
    flat_form,
    nest_satellites,
    one_line,
    paragraph_starts,
    roots,
    treebank_document,
    unconnected_trees,
    unmark,
)
from rhetra.formats.source import Source
from rhetra.tree import Node, Row

_TOKEN = re.compile(
    r"""(?:\s|//TT_ERR)*(?:
        \(\s*(?P<role>Root|Nucleus|Satellite)\b
      | \(\s*rel2par\s(?P<relation>[^()]*)\)
      | \(\s*text\s+_!(?P<text>(?:[^_]|_(?!!))*)_!(?:\s|//TT_ERR)*\)
      | \(\s*text\s+_!(?P<marked_text>[^\n]*?)_!(?:\s|//TT_ERR)*\)
      | \(\s*(?:span|leaf)\s(?P<extent>[\d\s]*)\)
      | (?P<other>\(\s*(?:prom|head)\b[^()]*\))
      | (?P<close>\))
      | (?P<end>\Z)
    )""",
    re.VERBOSE | re.IGNORECASE,
)
# Without a limit, a deep tree's file would grow with the square of its depth.
_DEEPEST_INDENT = 60


@dataclass(slots=True)
class _Bracket:
    """A node as the file has it, over the EDUs `range(first, stop)`."""

    role: str
    offset: int
    first: int
    stop: int = 0
    relation: str = ""
    stated_extent: list[str] = field(default_factory=list)
    has_text: bool = False
    children: list["_Bracket"] = field(default_factory=list)

    def attached(self) -> Attached:
        return Attached(self.first, self.stop, self.relation)


def read_dis(source: Source) -> Iterator[Document]:
    """The file's one document. A node's extent comes from its leaves."""
    units: list[Unit] = []
    rows: list[Row] = []
    stack = [_Bracket("file", 0, 0)]
    for kind, value, offset in _tokens(source):
        top = stack[-1]
        if kind == "role" and not top.has_text:
            stack.append(_Bracket(value.lower(), offset, len(units)))
        elif (
            len(stack) == 1 or kind == "role" or (kind.endswith("text") and top.first < len(units))
        ):
            raise source.error(
                source.line_at(offset), "a bracket is missing or too many; balance them."
            )
        elif kind == "relation":
            top.relation = value.strip()
        elif kind == "extent":
            top.stated_extent = value.split()
        elif kind.endswith("text"):
            if not value.strip():
                raise source.error(source.line_at(offset), "the leaf's text is empty; remove it.")
            top.has_text = True
            units.append(unmark(value))
        elif kind == "close":
            top.stop = len(units)
            rows += _close(source, stack.pop())
            stack[-1].children.append(top)
    if len(stack) > 1:
        raise source.error(
            source.line_at(stack[-1].offset), "this node is never closed; the file is cut short."
        )
    yield treebank_document(source.stem, units, rows, len(stack[0].children))


def _tokens(source: Source) -> Iterator[tuple[str, str, int]]:
    offset = 0
    while match := _TOKEN.match(source.text, offset):
        kind = match.lastgroup or ""
        if kind == "end":
            return
        yield kind, match.group(kind), match.start(kind)
        offset = match.end()
    rest = source.text[offset:].lstrip()
    raise source.error(
        source.line_at(len(source.text) - len(rest)),
        f"expected a node such as `( Root (span 1 2)`, but found {rest[:30]!r}; the file may be "
        "cut short, or in another format than its name says.",
    )


def _close(source: Source, node: _Bracket) -> list[Row]:
    def place() -> str:
        return source.line_at(node.offset)

    if node.first == node.stop:
        raise source.error(
            place(), "this node has no leaves and no (text _!…_!); add or remove it."
        )
    stated = [number.lstrip("0") for number in node.stated_extent]
    if stated and [stated[0], stated[-1]] != [str(node.first + 1), str(node.stop)]:
        source.warn(
            place(),
            f"the node says {' '.join(stated)}, but has leaves {node.first + 1} to {node.stop}; "
            "going by the leaves.",
        )
    if len(node.children) < 2:
        return []
    nuclei = [child for child in node.children if child.role != "satellite"]
    satellites = [child.attached() for child in node.children if child.role == "satellite"]
    if not nuclei or any(nuclei[0].first < s.first < nuclei[-1].first for s in satellites):
        raise source.error(
            place(), "this node needs one nucleus, or several side by side; correct its children."
        )
    if not all(satellite.relation for satellite in satellites):
        raise source.error(place(), "a satellite of this node has no (rel2par …); add one.")
    core = nuclei[0].first, nuclei[-1].stop
    if len(nuclei) == 1:
        return nest_satellites(*core, satellites)
    names = [nucleus.relation for nucleus in nuclei if nucleus.relation.lower() not in ("span", "")]
    name = names[0] if names else "joint"
    if len(names) < len(nuclei) or len({name.lower() for name in names}) > 1:
        source.warn(place(), f"its nuclei do not share one relation; read as {name!r}.")
    return [Row(*core, "NN", name), *nest_satellites(*core, satellites)]


def write_dis(document: Document) -> str:
    """The tree with a line a node, and a nucleus's satellites side by side."""
    assert document.tree is not None
    edus, new_paragraphs = document.edus or (), paragraph_starts(document)
    lines = []
    pending: list[tuple[Node | None, str, int]] = [
        (root, "", 0) for root in reversed(roots(document.tree))
    ]
    while pending:
        node, relation, depth = pending.pop()
        indent = "  " * min(depth, _DEEPEST_INDENT)
        if node is None:
            lines.append(f"{indent})")
            continue
        role = (node.role or "").capitalize() if depth else "Root"
        label = f" (rel2par {one_line(re.sub('[()]', '_', relation))})" if depth else ""
        first, stop = node.edus.start, node.edus.stop
        if node.nuclearity:
            lines.append(f"{indent}( {role} (span {first + 1} {stop}){label}")
            pending.append((None, "", depth))
            pending += [(child, name, depth + 1) for child, name in reversed(_children(node))]
        else:
            text = one_line(node.text).replace("_!", "_ !")
            if stop < len(edus) and edus[stop].start in new_paragraphs:
                text += f" {PARAGRAPH_MARK}"
            lines.append(f"{indent}( {role} (leaf {stop}){label} (text _!{text}_!) )")
    return "\n".join(lines) + "\n"


def dis_losses(document: Document) -> Iterator[str]:
    """What the brackets' own syntax changes."""
    if "_!" in document.text:
        yield "`_!` in text (written as `_ !`)"
    yield from unconnected_trees(document)


def _children(node: Node) -> list[tuple[Node, str]]:
    if node.nuclearity == "NN":
        return [(member, node.relation or "joint") for member in node.children]
    nucleus, satellites = flat_form(node)
    return sorted([(nucleus, "span"), *satellites], key=lambda child: child[0].edus.start)

"""The last two columns of .rsd, as GUM has them: an EDU's secondary edges, and its signals.

A signal is `type-subtype-tokens-status`, and `;` separates several. A secondary edge is
`target:relation:source height:target height:signals`, and `|` separates several. A node is named
by its head EDU and its height: the number of nodes with that head that lie below it.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from rhetra.analysis.transforms import head_edus
from rhetra.document import Document
from rhetra.formats.assembly import number_runs, one_line, run_label
from rhetra.formats.signal_tokens import TokenNumbers, numbered_tokens
from rhetra.formats.source import Source
from rhetra.signals import SecondaryEdge, Signal
from rhetra.span import Span
from rhetra.tree import Node, Tree

_RUN = r"\d{1,9}(?:-\d{1,9})?"
_SIGNAL = re.compile(rf"([^-]*)-(.*?)-(_|(?:{_RUN}(?:,{_RUN})*)?)(?:-([^-\d][^-]*))?")
_EDGE = re.compile(r"(\d+):([^:]*):(\d{1,9}):(\d{1,9}):(.*)")
_SEPARATORS = re.compile(r"[;|:]")
_PLAIN_WORDS = re.compile(r"[^\d;|:-]+")
# For these types the marker's own words stand in the place of the subtype.
_MARKERS = ("dm", "orphan")


class SignalColumns(NamedTuple):
    """An EDU's ninth and tenth columns, and the number of their line."""

    line: int
    edges: str
    signals: str


def with_signals(
    source: Source, document: Document, columns: Mapping[str, SignalColumns]
) -> Document:
    """The document with the signals and edges of the columns, which are given by EDU id."""
    if all(cell in ("", "_") for found in columns.values() for cell in found[1:]):
        return document
    assert document.tree is not None
    nodes = dict(zip(columns, _nodes_by_head(document.tree), strict=True))
    tokens = numbered_tokens(document, [edu.text for edu in document.edus or ()])
    signals: list[Signal] = []
    edges = []
    for id, (line, edge_cell, signal_cell) in columns.items():
        signals += _read_signals(source, line, signal_cell, nodes[id][-1].edus, tokens)
        for entry in _entries(edge_cell, "|"):
            match = _EDGE.fullmatch(entry)
            if match is None or match[1] not in nodes:
                source.warn(f"line {line}", f"{entry[:40]!r} is not a secondary edge; dropped.")
                continue
            ends = _at_height(nodes[id], int(match[3])), _at_height(nodes[match[1]], int(match[4]))
            edges.append(SecondaryEdge(*ends, match[2]))
            signals += _read_signals(source, line, match[5], edges[-1], tokens)
    return replace(document, signals=tuple(signals) or None, secondary_edges=tuple(edges) or None)


def signal_columns(document: Document, written_edus: Sequence[str]) -> list[tuple[str, str]]:
    """Each EDU's secondary edges and signals."""
    assert document.tree is not None
    if not document.signals and not document.secondary_edges:
        return [("_", "_")] * len(written_edus)
    heads, numbers = head_edus(document.tree), TokenNumbers(document.text, written_edus)
    nodes = {node.edus: node for node in document.tree.walk()}
    by_head = _nodes_by_head(document.tree)
    signals: dict[int | SecondaryEdge, list[str]] = defaultdict(list)
    for signal in document.signals or ():
        bearer = signal.source
        place = heads[_dependent(nodes[bearer]).edus] if isinstance(bearer, range) else bearer
        signals[place].append(_signal_entry(signal, numbers.of(signal.tokens)))

    def height(edus: range) -> int:
        return sum(len(node.edus) < len(edus) for node in by_head[heads[edus]])

    edges = defaultdict(list)
    for edge in document.secondary_edges or ():
        fields = [heads[edge.target] + 1, _cell(edge.relation), height(edge.source)]
        fields += [height(edge.target), ";".join(signals.pop(edge, ())) or "_"]
        edges[heads[edge.source]].append(":".join(map(str, fields)))
    return [
        ("|".join(edges[index]) or "_", ";".join(signals[index]) or "_")
        for index in range(len(written_edus))
    ]


def _nodes_by_head(tree: Tree) -> list[list[Node]]:
    """For each EDU, the nodes that it heads, lowest first, without those that no file has."""
    heads = head_edus(tree)
    found: list[list[Node]] = [[] for _ in tree.root.edus]
    for node in reversed(list(tree.walk())):
        if not node.added or (node.nuclearity == "NN" and node.relation is not None):
            found[heads[node.edus]].append(node)
    return found


def _at_height(nodes: Sequence[Node], height: int) -> range:
    return nodes[min(height, len(nodes) - 1)].edus


def _dependent(node: Node) -> Node:
    """The node whose line has this one's relation: a nucleus, or a first member, has no line."""
    parent = node.parent
    if parent is None or parent.relation is None or node.role == "satellite":
        return node
    if parent.nuclearity != "NN":
        return parent.children[0 if parent.nuclearity == "SN" else 1]
    is_first = node.edus.start == parent.edus.start
    return parent.children[1] if is_first and not parent.added else node


def _entries(cell: str, separator: str) -> list[str]:
    return [entry.strip() for entry in cell.split(separator) if entry.strip() not in ("", "_")]


def _read_signals(
    source: Source, line: int, cell: str, bearer: range | SecondaryEdge, tokens: Sequence[Span]
) -> Iterator[Signal]:
    for entry in _entries(cell, ";"):
        match = _SIGNAL.fullmatch(entry)
        runs = [list(map(int, run.split("-"))) for run in _entries(match[3] if match else "", ",")]
        if match is None or not all(0 < run[0] <= run[-1] <= len(tokens) for run in runs):
            source.warn(f"line {line}", f"{entry[:40]!r} is not a signal on this text; dropped.")
            continue
        type, subtype, _, status = match.groups()
        spans = tuple(token for run in runs for token in tokens[run[0] - 1 : run[-1]] if token.text)
        words = _words(spans)
        if type in _MARKERS and (subtype.lower() == words or not words.strip("_ ")):
            subtype = type
        yield Signal(bearer, type, subtype, spans, None if status == "_" else status)


def _signal_entry(signal: Signal, numbers: Sequence[int]) -> str:
    subtype, words = signal.subtype, _words(signal.tokens)
    if signal.type in _MARKERS and subtype == signal.type and _PLAIN_WORDS.fullmatch(words):
        subtype = words
    tokens = ",".join(map(run_label, number_runs(numbers))) or "_"
    type, status = (_cell(name).replace("-", "_") for name in (signal.type, signal.status or "_"))
    return f"{type}-{_cell(subtype)}-{tokens}-{status}"


def _words(tokens: Sequence[Span]) -> str:
    return " ".join(word for token in tokens for word in token.text.lower().split())


def _cell(name: str) -> str:
    return _SEPARATORS.sub("_", one_line(name))

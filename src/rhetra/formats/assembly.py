"""What the treebank formats share: a text made of EDUs, and satellites nested or flat."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from rhetra.analysis.transforms import head_child
from rhetra.document import Document
from rhetra.span import Span, spans_from_starts
from rhetra.tree import Node, Row, Tree

PARAGRAPH_MARK = "<P>"
_NOT_IN_A_LINE = re.compile(r"\s*[\t\n\v\f\r\x1c-\x1e\x85\u2028\u2029]\s*")


class Unit(NamedTuple):
    """An EDU or a sentence as a file has it."""

    text: str
    opens_paragraph: bool = False
    closes_paragraph: bool = False


class Attached(NamedTuple):
    """A subtree over `range(first, stop)`, and its relation to its neighbour."""

    first: int
    stop: int
    relation: str


def unmark(text: str, opens_paragraph: bool = False) -> Unit:
    """Trim an EDU, and take off the paragraph marks of RST-DT and the Russian treebank."""
    text = text.strip()
    opens, closes = text.startswith(PARAGRAPH_MARK), text.endswith(PARAGRAPH_MARK)
    bare = text.removeprefix(PARAGRAPH_MARK).removesuffix(PARAGRAPH_MARK).strip()
    return Unit(bare, opens or opens_paragraph, closes) if bare else Unit(text, opens_paragraph)


def join_units(units: Sequence[Unit]) -> tuple[str, tuple[Span, ...], tuple[Span, ...] | None]:
    """The text, its units, and its paragraphs if the file marks a break."""
    spans: list[Span] = []
    pieces, paragraph_starts = [], [0]
    length, closed = 0, False
    for unit in units:
        if spans:
            pieces.append("\n\n" if closed or unit.opens_paragraph else " ")
            length += len(pieces[-1])
            if pieces[-1] != " ":
                paragraph_starts.append(length)
        spans.append(Span(length, length + len(unit.text), unit.text))
        pieces.append(unit.text)
        length, closed = length + len(unit.text), unit.closes_paragraph
    text = "".join(pieces)
    paragraphs = spans_from_starts(text, paragraph_starts) if len(paragraph_starts) > 1 else None
    return text, tuple(spans), paragraphs


def treebank_document(
    id: str | None, units: Sequence[Unit], rows: Iterable[Row], root_count: int
) -> Document:
    """Several roots are joined under an added node with no relation."""
    text, edus, paragraphs = join_units(units)
    joining = [Row(0, len(edus), "NN", None, added=True)] if root_count > 1 else []
    tree = Tree(text, edus, [*rows, *joining]) if edus else None
    return Document(id=id, text=text, paragraphs=paragraphs, edus=edus, tree=tree)


def nest_satellites(first: int, stop: int, satellites: Iterable[Attached]) -> list[Row]:
    """Nest satellites around a nucleus: first right, first left, second right, and so on."""
    ordered = sorted(satellites)
    right = [satellite for satellite in ordered if satellite.first >= stop]
    left = [satellite for satellite in reversed(ordered) if satellite.first < stop]
    rows: list[Row] = []
    for pair in zip_longest(right, left):
        for satellite in filter(None, pair):
            is_right = satellite.first >= stop
            first, stop = min(first, satellite.first), max(stop, satellite.stop)
            is_inner = len(rows) + 1 < len(ordered)
            rows.append(
                Row(first, stop, "NS" if is_right else "SN", satellite.relation, None, is_inner)
            )
    return rows


def flat_form(node: Node) -> tuple[Node, list[tuple[Node, str]]]:
    """Undo `nest_satellites`: a mononuclear node's nucleus, and its satellites and relations."""
    satellites = []
    while True:
        satellite = node.children[1 if node.nuclearity == "NS" else 0]
        satellites.append((satellite, node.relation or ""))
        node = head_child(node)
        if not (node.added and node.nuclearity in ("NS", "SN")):
            return node, satellites


def roots(tree: Tree) -> list[Node]:
    """The trees that a file had before they were joined."""
    found, pending = [], [tree.root]
    while pending:
        node = pending.pop()
        if node.nuclearity == "NN" and node.relation is None:
            pending += reversed(node.children)
        else:
            found.append(node)
    return found


def paragraph_starts(document: Document) -> set[int]:
    """The offsets of the paragraphs after the first."""
    return {paragraph.start for paragraph in (document.paragraphs or ())[1:]}


def unconnected_trees(document: Document) -> Iterator[str]:
    """The loss of a format whose other readers expect one root."""
    if document.tree is not None and len(roots(document.tree)) > 1:
        yield "unconnected trees under one root (each is written as a root of its own)"


def number_runs(numbers: Iterable[int]) -> list[range]:
    """The numbers, with those that follow each other taken together."""
    runs: list[range] = []
    for number in numbers:
        if runs and runs[-1].stop == number:
            runs[-1] = range(runs[-1].start, number + 1)
        else:
            runs.append(range(number, number + 1))
    return runs


def run_label(run: range) -> str:
    """A run as files have it: `7`, or `7-9` with both ends included."""
    return f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0])


def one_line(text: str) -> str:
    """The text with a space for each line break or tab, and the white space around it."""
    return _NOT_IN_A_LINE.sub(" ", text) if not text.isprintable() else text

"""A node that a search found, with what its document says of it."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from rhetra.analysis.transforms import with_sentences
from rhetra.document import Document
from rhetra.signals import MARKER, SecondaryEdge, Signal
from rhetra.span import Span
from rhetra.tree import Node

Level = Literal["sentence", "paragraph", "document"]
# In .rs4 and .rsd a token runs from space to space, so a marker may come back as "However,".
_MARKS_AROUND = re.compile(r"^\W+(?=\w)|(?<=\w)\W+$")


@dataclass(frozen=True, repr=False, eq=False)
class Hit(Node):
    """An inner node of `document.tree`, to which it is equal."""

    document: Document
    level: Level
    """The smallest kind of unit that holds the whole node."""
    signals: tuple[Signal, ...]
    """Those of its relation, which its satellite or its members bear."""

    @property
    def markers(self) -> tuple[str, ...]:
        """The relation's discourse markers, in lower case, each once."""
        found = (signal for signal in self.signals if signal.type == MARKER)
        words = (" ".join(token.text.lower() for token in signal.tokens) for signal in found)
        return tuple(dict.fromkeys(_MARKS_AROUND.sub("", marker) for marker in words if marker))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Node):
            return NotImplemented
        return (self._index, self._tree) == (other._index, other._tree)

    __hash__ = Node.__hash__


def all_hits(document: Document) -> Iterator[Hit]:
    """Every node that has a relation, parents first."""
    if document.tree is None:
        return
    borne: dict[range | SecondaryEdge, list[Signal]] = defaultdict(list)
    for signal in document.signals or ():
        borne[signal.source].append(signal)
    sentences = _starts(with_sentences(document).sentences)
    paragraphs = _starts(document.paragraphs)
    for node in document.tree.walk():
        if node.relation is None:
            continue
        bearers = [c for c in node.children if node.nuclearity == "NN" or c.role == "satellite"]
        signals = tuple(signal for child in bearers for signal in borne[child.edus])
        level: Level = "document"
        if _lies_in_one(node, paragraphs):
            level = "sentence" if _lies_in_one(node, sentences) else "paragraph"
        yield Hit(node._tree, node._index, document, level, signals)


def _starts(units: Sequence[Span] | None) -> list[int]:
    return [unit.start for unit in units or ()]


def _lies_in_one(node: Node, starts: Sequence[int]) -> bool:
    return bisect_right(starts, node.start) == bisect_right(starts, node.end - 1)

"""From the parent pointers of an .rs3 file to a tree, with the repairs that real files need."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from rhetra.formats.assembly import Attached, nest_satellites
from rhetra.formats.source import Source
from rhetra.tree import Row

SATELLITE, MEMBER, SPAN = "rst", "multinuc", "span"
Extent = tuple[int, int]


@dataclass(eq=False, slots=True)
class Rs3Node:
    """A segment or a group."""

    id: str
    kind: str
    line: int
    parent: str
    relation: str
    core: Extent | None = None
    """The EDUs of the node itself; `None` for one that has nothing in it."""
    whole: Extent | None = None
    """The same with its satellites."""
    is_span_child: bool = False
    children: list["Rs3Node"] = field(default_factory=list)

    @property
    def place(self) -> str:
        return f"{'segment' if self.kind == 'segment' else 'group'} {self.id} (line {self.line})"

    def attached(self) -> Attached:
        assert self.whole is not None
        return Attached(*self.whole, self.relation)


class TreeBuilder:
    """`types` gives each lower-case relation name the types that the header declares for it."""

    def __init__(self, source: Source, types: Mapping[str, set[str]]) -> None:
        self._source, self._types = source, types
        self.rows: list[Row] = []

    def build(self, nodes: Mapping[str, Rs3Node]) -> int:
        """Fill `rows` and each node's extents; give the number of roots."""
        roots = self._connect(nodes)
        reached = list(roots)
        for node in reached:
            reached += node.children
        if len(reached) < len(nodes):
            raise self._source.error(
                _on_cycle(nodes, set(reached)).place,
                "its parents lead back to itself; correct one `parent` in that cycle.",
            )
        for node in reversed(reached):
            self._resolve(node)
        return sum(root.whole is not None for root in roots)

    def _connect(self, nodes: Mapping[str, Rs3Node]) -> list[Rs3Node]:
        roots = []
        for node in nodes.values():
            if not node.parent or (node.parent == node.id and node.kind != "segment"):
                roots.append(node)
            elif node.parent in nodes:
                nodes[node.parent].children.append(node)
            else:
                raise self._source.error(
                    node.place, f"its parent {node.parent} does not exist; correct or remove it."
                )
        return roots

    def _resolve(self, node: Rs3Node) -> None:
        children = sorted((c for c in node.children if c.whole is not None), key=Rs3Node.attached)
        if not children:
            node.whole = node.core
            return
        spans = [child for child in children if self._types_of(child) == {SPAN}]
        members = self._members(node, [c for c in children if c not in spans], bool(spans))
        if node.core is None and not spans and not members:
            members = children
            self._source.warn(node.place, "it has satellites but no nucleus; they take its place.")
        for child in spans:
            child.is_span_child = True
        parts = sorted(child.attached() for child in (*spans, *members))
        if node.core is not None:
            parts = sorted([Attached(*node.core, SPAN), *parts])
        node.core = self._extent(node, parts)
        if len(parts) > 1:
            self.rows.append(Row(*node.core, "NN", self._group_name(node, members, len(parts))))
        inside = {*spans, *members}
        satellites = [child.attached() for child in children if child not in inside]
        node.whole = self._extent(node, sorted([Attached(*node.core, SPAN), *satellites]))
        self.rows += nest_satellites(*node.core, satellites)

    def _types_of(self, child: Rs3Node) -> set[str]:
        name = child.relation.lower()
        return {SPAN} if name in (SPAN, "") else self._types.get(name, set())

    def _members(
        self, node: Rs3Node, children: Sequence[Rs3Node], has_span_child: bool
    ) -> list[Rs3Node]:
        """The children that are nuclei of a multinuclear relation; the rest are satellites."""
        certain = [child for child in children if self._types_of(child) == {MEMBER}]
        if node.core is not None or (has_span_child and node.kind != MEMBER):
            return certain
        possible = [child for child in children if self._types_of(child) != {SATELLITE}]
        uses = Counter(child.relation.lower() for child in possible)
        declared = {c.relation.lower() for c in possible if MEMBER in self._types_of(c)}
        members = [
            child
            for child in possible
            if self._types_of(child) == {MEMBER}
            or uses[child.relation.lower()] > 1
            or declared == {child.relation.lower()}
        ]
        if members or has_span_child:
            return members
        return possible if node.kind == MEMBER else []

    def _group_name(self, node: Rs3Node, members: Sequence[Rs3Node], size: int) -> str:
        name = members[0].relation if members else "joint"
        if not members:
            fault = "it has more than one `span` child"
        elif node.kind == "segment" or len(members) < size:
            fault = f"the multinuclear relation {name!r} points at something that is not a member"
        elif node.kind != MEMBER:
            fault = f"it is typed as a span, but its children are members of {name!r}"
        elif len({member.relation.lower() for member in members}) > 1:
            fault = "its members have different relations"
        else:
            return name
        self._source.warn(node.place, f"{fault}; read as a multinuclear {name!r}.")
        return name

    def _extent(self, node: Rs3Node, parts: Sequence[Attached]) -> Extent:
        for left, right in pairwise(parts):
            if left.stop != right.first:
                raise self._source.error(
                    node.place,
                    f"its span has a gap after EDU {left.stop} (counted from 1); attach the EDUs "
                    "in the gap inside it, or reorder the segments.",
                )
        return parts[0].first, parts[-1].stop


def _on_cycle(nodes: Mapping[str, Rs3Node], reached: set[Rs3Node]) -> Rs3Node:
    node = next(node for node in nodes.values() if node not in reached)
    seen = set()
    while node not in seen:
        seen.add(node)
        node = nodes[node.parent]
    return node

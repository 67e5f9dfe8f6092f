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
class Item:
    """A segment or a group."""

    id: str
    kind: str
    line: int
    parent: str
    relation: str
    core: Extent | None = None
    """The EDUs of the item itself; `None` for one that has nothing in it."""
    whole: Extent | None = None
    """The same with its satellites."""
    is_span_child: bool = False
    children: list["Item"] = field(default_factory=list)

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

    def build(self, items: Mapping[str, Item]) -> int:
        """Fill `rows` and each item's extents; give the number of roots."""
        roots = self._connect(items)
        reached = list(roots)
        for item in reached:
            reached += item.children
        if len(reached) < len(items):
            raise self._source.error(
                _on_cycle(items, set(reached)).place,
                "its parents lead back to itself; correct one `parent` in that cycle.",
            )
        for item in reversed(reached):
            self._resolve(item)
        return sum(root.whole is not None for root in roots)

    def _connect(self, items: Mapping[str, Item]) -> list[Item]:
        roots = []
        for item in items.values():
            if not item.parent or (item.parent == item.id and item.kind != "segment"):
                roots.append(item)
            elif item.parent in items:
                items[item.parent].children.append(item)
            else:
                raise self._source.error(
                    item.place, f"its parent {item.parent} does not exist; correct or remove it."
                )
        return roots

    def _resolve(self, item: Item) -> None:
        children = sorted((c for c in item.children if c.whole is not None), key=Item.attached)
        if not children:
            item.whole = item.core
            return
        spans = [child for child in children if self._types_of(child) == {SPAN}]
        members = self._members(item, [c for c in children if c not in spans], bool(spans))
        if item.core is None and not spans and not members:
            members = children
            self._source.warn(item.place, "it has satellites but no nucleus; they take its place.")
        for child in spans:
            child.is_span_child = True
        parts = sorted(child.attached() for child in (*spans, *members))
        if item.core is not None:
            parts = sorted([Attached(*item.core, SPAN), *parts])
        item.core = self._extent(item, parts)
        if len(parts) > 1:
            self.rows.append(Row(*item.core, "NN", self._group_name(item, members, len(parts))))
        inside = {*spans, *members}
        satellites = [child.attached() for child in children if child not in inside]
        item.whole = self._extent(item, sorted([Attached(*item.core, SPAN), *satellites]))
        self.rows += nest_satellites(*item.core, satellites)

    def _types_of(self, child: Item) -> set[str]:
        name = child.relation.lower()
        return {SPAN} if name in (SPAN, "") else self._types.get(name, set())

    def _members(self, item: Item, children: Sequence[Item], has_span_child: bool) -> list[Item]:
        """The children that are nuclei of a multinuclear relation; the rest are satellites."""
        certain = [child for child in children if self._types_of(child) == {MEMBER}]
        if item.core is not None or (has_span_child and item.kind != MEMBER):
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
        return possible if item.kind == MEMBER else []

    def _group_name(self, item: Item, members: Sequence[Item], size: int) -> str:
        name = members[0].relation if members else "joint"
        if not members:
            fault = "it has more than one `span` child"
        elif item.kind == "segment" or len(members) < size:
            fault = f"the multinuclear relation {name!r} points at something that is not a member"
        elif item.kind != MEMBER:
            fault = f"it is typed as a span, but its children are members of {name!r}"
        elif len({member.relation.lower() for member in members}) > 1:
            fault = "its members have different relations"
        else:
            return name
        self._source.warn(item.place, f"{fault}; read as a multinuclear {name!r}.")
        return name

    def _extent(self, item: Item, parts: Sequence[Attached]) -> Extent:
        for left, right in pairwise(parts):
            if left.stop != right.first:
                raise self._source.error(
                    item.place,
                    f"its span has a gap after EDU {left.stop} (counted from 1); attach the EDUs "
                    "in the gap inside it, or reorder the segments.",
                )
        return parts[0].first, parts[-1].stop


def _on_cycle(items: Mapping[str, Item], reached: set[Item]) -> Item:
    item = next(item for item in items.values() if item not in reached)
    seen = set()
    while item not in seen:
        seen.add(item)
        item = items[item.parent]
    return item

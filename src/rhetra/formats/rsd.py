"""The .rsd format: a line an EDU, with the EDU that it depends on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise

from rhetra.analysis.transforms import dependencies, head_edus
from rhetra.document import Document, Extras
from rhetra.formats.assembly import (
    Attached,
    Unit,
    flat_form,
    join_units,
    nest_satellites,
    one_line,
    treebank_document,
)
from rhetra.formats.rsd_signals import SignalColumns, signal_columns, with_signals
from rhetra.formats.source import Source
from rhetra.span import Span
from rhetra.tree import Row, Tree

_COLUMNS = 10
_FEATURES = slice(3, 6)
_NO_FEATURES = ("_", "_", "_")


@dataclass(eq=False, slots=True)
class _Edu:
    """An EDU's line. `first` and `stop` grow as its dependents are attached."""

    line: int
    columns: list[str]
    head: str
    relation: str
    multinuclear: bool
    height: int
    """How many nodes lie between its head and the one that attaches it (the third column)."""
    first: int
    stop: int
    dependents: list["_Edu"] = field(default_factory=list)


def read_rsd(source: Source) -> Iterator[Document]:
    """The file's one document, with the tree that its dependencies describe."""
    edus, units = _read_lines(source)
    roots = []
    for edu in edus.values():
        if edu.head == "0":
            roots.append(edu)
        elif edu.head in edus:
            edus[edu.head].dependents.append(edu)
        else:
            raise source.error(
                f"line {edu.line}", f"its head {edu.head} does not exist; is the file cut short?"
            )
    reached = list(roots)
    for edu in reached:
        reached += edu.dependents
    if stranded := set(edus.values()).difference(reached):
        raise source.error(
            f"line {min(edu.line for edu in stranded)}",
            "its heads run in a cycle; one EDU must have the head 0, and all must lead to it.",
        )
    rows = [row for edu in reversed(reached) for row in _attach_dependents(source, edu)]
    document = treebank_document(source.stem, units, rows, len(roots))
    if any(set(edu.columns[_FEATURES]) - {"", "_"} for edu in edus.values()):
        lines = tuple("\t".join(edu.columns) for edu in edus.values())
        document = replace(document, extras=Extras(format="rsd", lines=lines))
    last_columns = {id: SignalColumns(edu.line, *edu.columns[8:10]) for id, edu in edus.items()}
    yield with_signals(source, document, last_columns)


def _read_lines(source: Source) -> tuple[dict[str, _Edu], list[Unit]]:
    edus: dict[str, _Edu] = {}
    units: list[Unit] = []
    for number, line in source.lines():
        if not line.strip() or line.startswith("#"):
            continue
        columns = [column.strip() for column in line.split("\t")]
        if (
            len(columns) < _COLUMNS
            or not columns[0].isdecimal()
            or not all(columns[i] for i in (1, 6, 7))
        ):
            raise source.error(
                f"line {number}",
                f"expected ten columns with tabs between them (a number, the text, and the head "
                f"and relation in the seventh and eighth), but found {line[:40]!r}.",
            )
        id, text, height, _, _, _, head, relation = columns[:8]
        if id in edus:
            raise source.error(f"line {number}", f"EDU {id} comes twice; give one document a file.")
        name = relation[:-2] if relation.endswith(("_r", "_m")) else relation
        level = int(height) if height.isdecimal() and len(height) < 10 else 0
        edus[id] = _Edu(
            number, columns, head, name, relation.endswith("_m"), level, len(units), len(units) + 1
        )
        units.append(Unit(text))
    if not units:
        raise source.error("line 1", "there are no EDUs; is this an .rsd file?")
    return edus, units


def _attach_dependents(source: Source, head: _Edu) -> list[Row]:
    """Grow the head's span outwards, in the order of the heights where they make sense."""
    for left, right in pairwise(sorted([head, *head.dependents], key=lambda edu: edu.first)):
        if left.stop != right.first:
            raise source.error(
                f"line {head.line}",
                f"its dependents leave a gap after EDU {left.stop}; an RST tree has no crossing "
                "dependencies, so attach that part inside.",
            )
    left_side = [edu for edu in reversed(head.dependents) if edu.first < head.first]
    right_side = [edu for edu in head.dependents if edu.first > head.first]
    for side in (left_side, right_side):
        for near, far in pairwise(side):
            far.height = max(far.height, near.height)
    rows = []
    # Left satellites go last among equals, so that a nucleus has all its members first.
    ordered = sorted(right_side + left_side, key=lambda edu: edu.height)
    for (_, member_of), group in groupby(
        ordered, lambda edu: (edu.height, edu.relation if edu.multinuclear else None)
    ):
        attached = [Attached(edu.first, edu.stop, edu.relation) for edu in group]
        nested = nest_satellites(head.first, head.stop, attached)
        head.first, head.stop = nested[-1].first, nested[-1].stop
        if member_of:
            rows.append(Row(head.first, head.stop, "NN", member_of))
        else:
            rows += nested
    return rows


def write_rsd(document: Document) -> str:
    """A line of ten columns for each EDU."""
    assert document.tree is not None
    heights = _heights(document.tree)
    edus, features = document.edus or (), _stored_features(document)
    texts = [one_line(edu.text) for edu in edus]
    last_columns = signal_columns(document, texts)
    lines = []
    for index, dependency in enumerate(dependencies(document.tree)):
        head, relation = 0, "ROOT"
        if dependency.head is not None:
            head = dependency.head + 1
            relation = one_line(f"{dependency.relation}_{'m' if dependency.multinuclear else 'r'}")
        columns = [str(index + 1), texts[index], str(heights[index])]
        columns += [*features.get(edus[index], _NO_FEATURES), str(head), relation]
        lines.append("\t".join([*columns, *last_columns[index]]) + "\n")
    return "".join(lines)


def _stored_features(document: Document) -> dict[Span, Sequence[str]]:
    """Columns 4 to 6 of the file that the document was read from, by the EDUs that it had."""
    if document.extras is None or document.extras.format != "rsd":
        return {}
    source = Source("\n".join(document.extras.lines), f'the "source_lines" of {document.id!r}')
    lines, units = _read_lines(source)
    _, edus, _ = join_units(units)
    return {edu: line.columns[_FEATURES] for edu, line in zip(edus, lines.values(), strict=True)}


def _heights(tree: Tree) -> Sequence[int]:
    """For each EDU, how many nodes lie between its head and the one that attaches it."""
    heads = head_edus(tree)
    heights = [0] * len(tree.root.edus)
    nodes_above = [0] * len(heights)
    for node in reversed(list(tree.walk())):
        if node.relation is None or (node.added and node.nuclearity != "NN"):
            continue
        head = heads[node.edus]
        is_list = node.nuclearity == "NN"
        for child in node.children[1:] if is_list else [s for s, _ in flat_form(node)[1]]:
            heights[heads[child.edus]] = nodes_above[head]
        nodes_above[head] += 1
    return heights

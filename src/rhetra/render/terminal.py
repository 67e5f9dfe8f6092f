"""A document's tree and chains as styled lines for a terminal."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Mapping

from rich.cells import cell_len, chop_cells
from rich.text import Text

from rhetra._helpers.scripts import UNBROKEN, unwrapped
from rhetra.document import Document
from rhetra.render.cues import cue, signals_by_node
from rhetra.tree import Node

_DOUBTFUL = 0.3
_LEAST_TEXT_WIDTH = 44
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202d\u202e\ud800-\udfff]")
# Ordinary Arabic and Persian texts have these. Left open, one would turn the rest of a line.
_DIRECTION_MARK = re.compile(r"[\u202a-\u202c\u2066-\u2069]")
_MARKS = {"nucleus": "●", "satellite": "○", None: "◆"}
_COLOURS = {
    "adversative": "red",
    "attribution": "magenta",
    "causal": "yellow",
    "contingency": "yellow",
    "explanation": "yellow",
    "purpose": "yellow",
    "joint": "green",
    "same": "green",
    "organization": "blue",
    "topic": "blue",
}
_CHAIN_COLOURS = ("cyan", "magenta", "yellow", "green", "blue", "red")


def harmless(text: str) -> str:
    """On one line, and with no code left that could steer the terminal."""
    words = _DIRECTION_MARK.sub("", unwrapped(text)).split()
    return _CONTROL.sub("\ufffd", " ".join(words))


def cell_width(text: str) -> int:
    """As Rich counts, but terminals also give a cell to each spacing vowel sign, as in Hindi."""
    signs = "" if text.isascii() else [c for c in text if unicodedata.category(c) == "Mc"]
    return cell_len(text) + sum(not cell_len(sign) for sign in signs)


def draw_document(document: Document, width: int) -> Iterator[Text]:
    layers = {"sentence": document.sentences, "EDU": document.edus, "topic chain": document.chains}
    sizes = [f"{len(v)} {name}{'s' * (len(v) != 1)}" for name, v in layers.items() if v is not None]
    title = "" if document.id is None else f"{harmless(str(document.id))}  "
    yield Text.assemble((title, "bold"), (", ".join(sizes), "dim"))
    if document.tree is not None:
        yield Text()
        cues = {edus: cue(own, document.text) for edus, own in signals_by_node(document).items()}
        yield from _tree_lines(document.tree.root, cues, width)
        if document.tree.root.children:
            yield Text()
            yield Text("● nucleus   ○ satellite   % confidence" + "   “signal”" * bool(cues), "dim")
    if document.chains:
        yield Text()
        yield Text("Topic chains", "bold")
        yield from _chain_lines(document, width)


def _tree_lines(root: Node, cues: Mapping[range, str], width: int) -> Iterator[Text]:
    most_guides = max(4, (width - _LEAST_TEXT_WIDTH) // 2)
    guides: list[str] = []
    pending = [(root, 0, True)]
    while pending:
        node, depth, is_last = pending.pop()
        del guides[max(depth - 1, 0) :]
        guides += ["  " if is_last else "│ "] * bool(depth)
        # A deep tree would push the text off the screen, so its outermost guides become a count.
        step = max(2, most_guides // 2)
        hidden = -((min(0, most_guides - depth)) // step) * step
        margin = (f"+{hidden:<3} " if hidden else "") + "".join(guides[hidden:-1])
        line = Text(margin + ("└─" if is_last else "├─") * bool(depth), "dim")
        line = Text.assemble(
            line, (_MARKS[node.role], "dim" if node.role == "satellite" else ""), " "
        )
        if node.nuclearity:
            yield _with_cue(line + _label(node), cues.get(node.edus, ""), width)
            children = node.children
            pending += [(child, depth + 1, child == children[-1]) for child in reversed(children)]
        else:
            line.append(f"{node.edus.stop} ", "dim")
            hanging = Text.assemble(((margin + "".join(guides[-1:])).ljust(line.cell_len), "dim"))
            yield from _wrapped(line, hanging, node.text, width)


def _label(node: Node) -> Text:
    relation = harmless(node.relation or "(unconnected)")
    is_doubtful = node.confidence is not None and node.confidence < _DOUBTFUL
    colour = _COLOURS.get(relation.partition("-")[0], "cyan")
    return Text.assemble(
        (relation, f"italic {colour}" if is_doubtful else f"bold {colour}"),
        ("" if node.confidence is None else f" {node.confidence:.0%}", "dim"),
    )


def _with_cue(line: Text, words: str, width: int) -> Text:
    """Where the line has no room, the cue is left out: the text below has its words."""
    words = harmless(words)
    return line + f" {words}" if words and line.cell_len + 1 + cell_len(words) <= width else line


def _chain_lines(document: Document, width: int) -> Iterator[Text]:
    edu_starts = [edu.start for edu in document.edus or ()]
    digits = len(str(len(edu_starts)))
    for index, chain in enumerate(document.chains or ()):
        colour = _CHAIN_COLOURS[index % len(_CHAIN_COLOURS)]
        yield Text()
        keywords = harmless(", ".join(chain.keywords))
        if chain.title is None:
            yield Text(keywords or "(no keywords)", f"bold {colour}")
        else:
            title = Text.assemble((harmless(chain.title.text), f"bold {colour}"))
            fits = keywords and title.cell_len + 2 + cell_len(keywords) <= width
            yield title + Text.assemble((f"  {keywords}", "dim")) if fits else title
        for sentence in chain.sentences:
            number = f"{bisect_right(edu_starts, sentence.start):>{digits}} " if edu_starts else ""
            bar = Text.assemble(("│ ", colour))
            yield from _wrapped(
                bar + Text(number, "dim"), bar + " " * len(number), sentence.text, width
            )


def _wrapped(first: Text, hanging: Text, text: str, width: int) -> Iterator[Text]:
    room = max(width - first.cell_len, 16)
    line = ""
    for gap, piece in _pieces(harmless(text), room):
        if line and cell_width(line + gap + piece) > room:
            yield first + line
            first, line = hanging, ""
        line = line + gap + piece if line else piece
    yield first + line


def _pieces(text: str, room: int) -> Iterator[tuple[str, str]]:
    """What a line may not break inside, each with the space before it, if there is one."""
    for run in UNBROKEN.finditer(text):
        gap = " " if text.endswith(" ", 0, run.start()) else ""
        for piece in chop_cells(run[0], room) if cell_len(run[0]) > room else [run[0]]:
            yield gap, piece
            gap = ""

"""Paragraphs: what a line break means in a text, and where markup begins a block."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, get_args

from rhetra._helpers.scripts import CJK, CLOSING_BRACKETS, SURE_STOPS, columns
from rhetra.errors import InputError
from rhetra.span import trimmed_span
from rhetra.text.blocks import BULLETS, LIST_ITEM, Line, split_lines
from rhetra.text.blocks import Block as Block
from rhetra.text.markup.reader import find_marked_blocks

ParagraphMode = Literal["auto", "blank-lines", "lines", "none"]
PARAGRAPH_MODES: tuple[str, ...] = get_args(ParagraphMode)

_CLOSED = re.compile(
    rf"(?:[.!?:…！？：\u037e{SURE_STOPS}]|[ά-ώ];)[\"'”’“»«)）\]*_{CLOSING_BRACKETS}]*$"
)
_MAY_WRAP = re.compile(f"[ {CJK}]")
_FIRST_WORD = re.compile(rf"[^\s{CJK}]+|\S")
_INNER_STOP = re.compile(rf"[{SURE_STOPS}]|[\u0590-\u06ff]\. ")
# Both are judgements: the widths at which people wrap, and how ragged a wrapped edge may be.
_WRAP_WIDTHS = range(20, 161)
_FULL_SHARE = 0.85


def find_blocks(text: str, mode: str = "auto") -> list[Block]:
    """The text's paragraphs, which together hold all of it but white space."""
    if mode not in PARAGRAPH_MODES:
        raise InputError(
            f"paragraphs={mode!r} is unknown; use one of {', '.join(PARAGRAPH_MODES)}, "
            "or give (start, end) offsets."
        )
    if mode == "none":
        everything = trimmed_span(text, 0, len(text))
        return [Block(everything.start, everything.end)] if everything.text else []
    parts = list(_blocks_and_lines(text))
    prose = [part for part in parts if isinstance(part, Line)]
    width = max((line.width for line in prose if _MAY_WRAP.search(line.text)), default=0)
    if mode == "auto":
        mode = "blank-lines" if _has_blank_line(parts) or _is_wrapped(prose, width) else "lines"

    blocks: list[Block] = []
    previous: Line | None = None  # the last line of a paragraph that may go on
    in_list = False
    for part, following in pairwise([*parts, None]):
        if not isinstance(part, Line):
            assert part is not None
            blocks.append(part)
            previous = None
        elif not part.text:
            if part.quoted:  # a bare ">" is a blank line, but its mark needs a home
                home = blocks.pop() if blocks else Block(part.start, part.end)
                blocks.append(home._replace(end=part.end))
            previous = None
        else:
            after = following.text if isinstance(following, Line) else ""
            if (
                mode == "lines"
                or not previous
                or _interrupts(previous, part, after, width, in_list)
            ):
                blocks.append(Block(part.start, part.end))
                in_list = LIST_ITEM.match(text, part.start) is not None
            else:
                blocks[-1] = Block(blocks[-1].start, part.end)
            previous = part
    return blocks


def _blocks_and_lines(text: str) -> Iterator[Block | Line]:
    """Each block that markup sets apart, and every other line alone."""
    lines = list(split_lines(text))
    done = 0
    for first, stop, kind, level, title in find_marked_blocks(text, lines):
        while lines[stop - 1].start == lines[stop - 1].end:  # an unclosed fence's blank lines
            stop -= 1
        yield from lines[done:first]
        yield Block(lines[first].start, lines[stop - 1].end, kind, level, title)
        done = stop
    yield from lines[done:]


def _has_blank_line(parts: Sequence[Block | Line]) -> bool:
    filled = [index for index, part in enumerate(parts) if isinstance(part, Block) or part.text]
    return bool(filled) and filled[-1] - filled[0] >= len(filled)


def _is_full(line: Line, following: Line, width: int) -> bool:
    """Whether the next line's first word would hardly have fitted on this one."""
    word = _FIRST_WORD.search(following.text)
    return line.width + 1 + columns(word.group() if word else "") > _FULL_SHARE * width


def _is_closed(line: Line) -> bool:
    """Whether the line ends as a sentence or a lead-in does."""
    return _CLOSED.search(line.text[-8:]) is not None


def _is_wrapped(lines: Sequence[Line], width: int) -> bool:
    """Whether lines end because they are full, and not because a sentence does."""
    filled = [line for line in lines if line.text]
    breaks = [(line, after) for line, after in pairwise(filled) if not LIST_ITEM.match(after.text)]
    if not breaks or width not in _WRAP_WIDTHS:
        return False
    full = [(line, after) for line, after in breaks if _is_full(line, after, width)]
    mid_sentence = [after for line, after in full if not _is_closed(line)]
    # Titles and list entries can be of even width too, but none goes on in lower case.
    runs_on = any(after.text[0].islower() for after in mid_sentence) or _is_closed(filled[-1])
    # A script with no capitals shows it by a sentence that ends inside a line.
    runs_on = runs_on or any(_INNER_STOP.search(after.text) for after in mid_sentence)
    return 2 * len(full) >= len(breaks) and 3 * len(mid_sentence) >= len(full) and runs_on


def _interrupts(previous: Line, line: Line, following: str, width: int, in_list: bool) -> bool:
    """Whether a mark at the line's start is Markdown's, and not a wrapped dash or number."""
    if line.quoted and not previous.quoted:
        return True
    item, next_item = LIST_ITEM.match(line.text), LIST_ITEM.match(following)
    if item is None:
        return False
    has_sibling = next_item is not None and bool(item.group(1)) == bool(next_item.group(1))
    return (
        in_list
        or has_sibling
        or previous.text.endswith((":", "："))
        or line.text[0] in BULLETS
        or not _is_full(previous, line, width)
    )

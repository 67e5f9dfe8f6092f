"""Paragraphs: what a line break means in a text, and where Markdown begins a block."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple, get_args

from rhetra.errors import InputError
from rhetra.span import trimmed_span

ParagraphMode = Literal["auto", "blank-lines", "lines", "none"]
PARAGRAPH_MODES: tuple[str, ...] = get_args(ParagraphMode)

_LINE = re.compile(r"([^\r\n\v\f\x85\u2028\u2029]*)(\r\n|[\r\n\v\f\x85\u2028\u2029]|\Z)")
_FENCE = re.compile(r"(`{3,})[^`]*$|(~{3,})")
_HEADING = re.compile(r"#{1,6}\s+\S")
_UNDERLINE = re.compile(r"(?:={3,}|-{3,})$")
_RULE = re.compile(r"([-*_])(?:\s*\1){2,}$")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[-:|\s]+$")
_ITEM = re.compile(r"(?:([-*+•‣◦▪])|\d{1,3}[.)])\s+\S")
_FRONT_MATTER_KEY = re.compile(r"[\w-]+ ?[:=](?:\s|$)")
_QUOTE = re.compile(r"(?:>\s*)*")
_CLOSED = re.compile(r"[.!?:…。！？][\"'”’)\]*_]*$")
_WRAP_WIDTHS = range(20, 161)


class Block(NamedTuple):
    """A paragraph. A heading, code, a table, a rule or front matter is `whole`: one unit."""

    start: int
    end: int
    whole: bool = False


class _Line(NamedTuple):
    start: int
    end: int
    text: str
    """Without the white space at its ends and the marks of a block quotation."""
    width: int
    quoted: bool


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
    groups = list(_group_whole_blocks(list(_lines(text))))
    prose = [lines[0] for lines, whole in groups if not whole]
    width = max((line.width for line in prose if " " in line.text), default=0)
    if mode == "auto":
        mode = "blank-lines" if _has_blank_line(groups) or _is_wrapped(prose, width) else "lines"

    blocks: list[Block] = []
    previous: _Line | None = None  # the last line of a paragraph that may go on
    for index, (lines, whole) in enumerate(groups):
        line = lines[0]
        if not whole and not line.text:
            if line.quoted:  # a bare ">" is a blank line, but its mark needs a home
                start, _, was_whole = blocks.pop() if blocks else Block(line.start, line.end)
                blocks.append(Block(start, line.end, was_whole))
            previous = None
            continue
        if whole or previous is None or mode == "lines":
            begins = True
        else:
            in_list = bool(_ITEM.match(text, blocks[-1].start))
            following = groups[index + 1][0][0].text if index + 1 < len(groups) else ""
            begins = _interrupts(previous, line, following, width, in_list)
        blocks.append(Block(line.start if begins else blocks.pop().start, lines[-1].end, whole))
        previous = None if whole else line
    return blocks


def _lines(text: str) -> Iterator[_Line]:
    for match in _LINE.finditer(text):
        span = trimmed_span(text, *match.span(1))
        visible = span.text.lstrip("\ufeff")
        content = _QUOTE.sub("", visible, count=1) or ("" if visible else span.text)
        quoted = visible.startswith(">")
        yield _Line(
            span.start, span.end, content, span.end - match.start() if content else 0, quoted
        )
        if match.group(2) == "\u2029":  # the paragraph separator says what a blank line says
            yield _Line(match.end(), match.end(), "", 0, False)


def _group_whole_blocks(lines: Sequence[_Line]) -> Iterator[tuple[Sequence[_Line], bool]]:
    """Each whole block's lines together, and every other line alone."""
    unclosed: set[str] = set()
    index = 0
    while index < len(lines):
        stop = _whole_block_stop(lines, index, unclosed)
        yield lines[index : stop or index + 1], stop is not None
        index = stop or index + 1


def _whole_block_stop(lines: Sequence[_Line], index: int, unclosed: set[str]) -> int | None:
    text = lines[index].text
    following = lines[index + 1].text if index + 1 < len(lines) else ""
    if index == 0 and (stop := _front_matter_stop(lines)):
        return stop
    if (fence := _FENCE.match(text)) and text[0] not in unclosed:
        mark = fence.group(1) or fence.group(2)
        for last in range(index + 1, len(lines)):
            if lines[last].text.startswith(mark) and not lines[last].text.strip(mark[0]):
                return last + 1
        unclosed.add(mark[0])  # a stray fence must not swallow the rest of the text
    piped = text.startswith("|") and following.startswith("|")
    if piped or ("|" in text and _TABLE_RULE.match(following)):
        stop = index + 2
        while stop < len(lines) and "|" in lines[stop].text:
            stop += 1
        return stop
    if _HEADING.match(text) or _RULE.match(text):
        return index + 1
    stands_alone = index == 0 or not lines[index - 1].text
    if text and stands_alone and _UNDERLINE.match(following) and not _CLOSED.search(text[-8:]):
        return index + 2
    return None


def _front_matter_stop(lines: Sequence[_Line]) -> int | None:
    """The YAML or TOML settings between two marks, with which many Markdown files begin."""
    mark = lines[0].text
    if mark not in ("---", "+++") or len(lines) < 3 or not _FRONT_MATTER_KEY.match(lines[1].text):
        return None
    for index in range(2, len(lines)):
        line = lines[index]
        if line.text == mark:
            return index + 1
        is_indented = line.width > line.end - line.start
        goes_on = not line.text or is_indented or line.text.startswith(("- ", "#", "[", "]"))
        if not (goes_on or _FRONT_MATTER_KEY.match(line.text)):
            return None  # prose, so the mark was a rule
    return None


def _has_blank_line(groups: Sequence[tuple[Sequence[_Line], bool]]) -> bool:
    filled = [index for index, (lines, _) in enumerate(groups) if lines[0].text]
    return bool(filled) and filled[-1] - filled[0] >= len(filled)


def _is_full(line: _Line, following: _Line, width: int) -> bool:
    """Whether the next line's first word would hardly have fitted on this one."""
    return line.width + 1 + len(following.text.split(maxsplit=1)[0]) > 0.85 * width


def _is_wrapped(lines: Sequence[_Line], width: int) -> bool:
    """Whether lines end because they are full, and not because a sentence does."""
    filled = [line for line in lines if line.text]
    breaks = [pair for pair in pairwise(filled) if not _ITEM.match(pair[1].text)]
    if not breaks or width not in _WRAP_WIDTHS:
        return False
    full = [(line, after) for line, after in breaks if _is_full(line, after, width)]
    mid_sentence = [after for line, after in full if not _CLOSED.search(line.text[-8:])]
    # Titles and list entries can be of even width too, but none goes on in lower case.
    runs_on = any(after.text[0].islower() for after in mid_sentence) or _CLOSED.search(
        filled[-1].text[-8:]
    )
    return 2 * len(full) >= len(breaks) and 3 * len(mid_sentence) >= len(full) and bool(runs_on)


def _interrupts(previous: _Line, line: _Line, following: str, width: int, in_list: bool) -> bool:
    """Whether a mark at the line's start is Markdown's, and not a wrapped dash or number."""
    if line.quoted and not previous.quoted:
        return True
    item = _ITEM.match(line.text)
    if item is None:
        return False
    return (
        in_list
        or previous.text.endswith(":")
        or line.text[0] in "•‣◦▪"
        or (_ITEM.match(following) is not None and bool(item.group(1)) != following[0].isdigit())
        or not _is_full(previous, line, width)
    )

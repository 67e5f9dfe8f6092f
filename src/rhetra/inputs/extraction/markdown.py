"""The blocks that every reader finds in its file, and the one writer that makes them Markdown."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

PAGE_BREAK = "\f"
"""Stands in a block's text, or before a row's first cell, where the next page starts."""
BULLETS = "•‣◦▪▫●○■□◆◇►▶➢➤✓✔·∙⁃"
CONTENTS_TITLE = re.compile(r"(?:table of )?contents|inhaltsverzeichnis", re.IGNORECASE)
SUPERSCRIPTS = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")

_INVISIBLE = re.compile(
    r"[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b\ufeff\ufffe\ud800-\udfff]"
)
_TYPED_MARKER = re.compile(rf"([{BULLETS}])\s*(?=\S)|([-*+–]|\d{{1,3}}[.)])\s+(?=\S)")
# Markdown gives these a meaning at the start of a line; elsewhere they do not change its blocks.
_BLOCK_SYNTAX = re.compile(
    r"#{1,6}(?:\s|$)|[-+*](?:\s|$)|[>|]|```|~~~|<[A-Za-z/!?]|\[[^\]]+\]:\s*\S+$"
    r"|[-=_*+][-=_*+|:\s]*$"
)
_NUMBER_BEFORE_MARK = re.compile(r"\d{1,9}(?=[.)](?:\s|$))")
_CLOSING_HASHES = re.compile(r"(?<=\s)#+$")


@dataclass(slots=True)
class MarkdownBlock:
    """A heading, a paragraph, a list's item, a piece of code or a table, without any marks."""

    kind: Literal["heading", "paragraph", "item", "code", "table"]
    text: str = ""
    level: int = 0
    """A heading's level; for the other kinds, the number of lists that the block lies in."""
    marker: str = "-"
    rows: list[list[str]] = field(default_factory=list)
    quoted: bool = False
    page: int = 0
    """The page on which the block starts, from 0."""


class FileContent(NamedTuple):
    """What a reader returns: the blocks in reading order, and a paged file's number of pages."""

    blocks: list[MarkdownBlock]
    page_count: int | None = None


def tidy(text: str) -> str:
    """Text on one line, with single spaces and no invisible characters."""
    return " ".join(visible(text).split())


def visible(text: str) -> str:
    return _INVISIBLE.sub("", text)


def write_markdown(content: FileContent) -> tuple[str, tuple[int, ...] | None]:
    """The Markdown, and the offset at which each page starts."""
    _find_typed_lists(content.blocks)
    pieces: list[str] = []
    length = 0
    page_starts = [0]
    marker_widths: list[int] = []  # of the items that are open, outermost first
    previous: MarkdownBlock | None = None
    for block in content.blocks:
        if previous is not None:
            is_same_list = previous.kind == block.kind == "item" and previous.quoted == block.quoted
            pieces.append("\n" if is_same_list else "\n\n")
            length += len(pieces[-1])
        page_starts += [length] * (block.page + 1 - len(page_starts))
        for index, piece in enumerate(_written(block, marker_widths).split(PAGE_BREAK)):
            if index:
                page_starts.append(length)
            pieces.append(piece)
            length += len(piece)
        previous = block
    text = "".join(pieces) + "\n" if pieces else ""
    if content.page_count is None:
        return text, None
    return text, (*page_starts, *[len(text)] * (content.page_count - len(page_starts)))


def _written(block: MarkdownBlock, marker_widths: list[int]) -> str:
    """One block with its marks, indented under the items that hold it."""
    if block.kind == "heading":
        marker_widths.clear()
        title = _CLOSING_HASHES.sub(r"\\\g<0>", block.text)
        return f"{'#' * min(block.level, 6)} {title}"
    del marker_widths[block.level - 1 if block.kind == "item" else block.level :]
    prefix = ("> " if block.quoted else "") + " " * sum(marker_widths)
    if block.kind == "code":
        longest = max(map(len, re.findall("`+", block.text)), default=0)
        fence = "`" * max(3, longest + 1)
        lines = [fence, *block.text.split("\n"), fence]
    elif block.kind == "table":
        lines = _table_lines(block.rows)
    else:
        lines = [_escaped(line) for line in block.text.split("\n")]
    if block.kind == "item":
        width = len(block.marker) + 1
        marker_widths.append(width)
        lines = [f"{block.marker} {lines[0]}", *(" " * width + line for line in lines[1:])]
    return "\n".join((prefix + line).rstrip(" ") for line in lines)


def _escaped(line: str) -> str:
    """The line, with one backslash if its start would be read as Markdown."""
    if number := _NUMBER_BEFORE_MARK.match(line):
        return f"{number.group()}\\{line[number.end() :]}"
    return f"\\{line}" if _BLOCK_SYNTAX.match(line) else line


def _table_lines(rows: Sequence[Sequence[str]]) -> list[str]:
    width = max(map(len, rows))
    lines = []
    for row in rows:
        cells = [cell.replace("|", "\\|") for cell in row] + [""] * (width - len(row))
        line = f"| {' | '.join(cells)} |"
        lines.append(PAGE_BREAK * line.count(PAGE_BREAK) + line.replace(PAGE_BREAK, ""))
    return [lines[0], "|" + " --- |" * width, *lines[1:]]


def _find_typed_lists(blocks: Sequence[MarkdownBlock]) -> None:
    """Make items of the paragraphs whose author typed the bullet or the number.

    A dash or a number may also begin a sentence, so it counts only if a neighbour continues it.
    """
    marked = [
        (index, match)
        for index, block in enumerate(blocks)
        if block.kind == "paragraph" and (match := _TYPED_MARKER.match(block.text))
    ]
    dashes = {(index, match.group(2)) for index, match in marked}
    numbers = [(index, int(m[2][:-1])) for index, m in marked if m[2] and m[2][0].isdigit()]
    counted = set()
    last_with_number: dict[int, int] = {}
    for index, number in numbers:
        if number - 1 in last_with_number:
            counted |= {index, last_with_number[number - 1]}
        last_with_number[number] = index
    for index, match in marked:
        mark = match.group(2)
        is_number = bool(mark) and mark[0].isdigit()
        is_repeated = (index - 1, mark) in dashes or (index + 1, mark) in dashes
        if match.group(1) or (
            index in counted if is_number else is_repeated or blocks[index].level
        ):
            block = blocks[index]
            block.kind, block.text = "item", block.text[match.end() :]
            block.marker = mark if is_number else "-"
            block.level += 1

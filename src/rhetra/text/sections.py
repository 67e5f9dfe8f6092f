"""A text's outline: the sections that its headings open."""

from collections.abc import Sequence

from rhetra.span import Section
from rhetra.text.blocks import Block


def find_sections(text: str, blocks: Sequence[Block]) -> tuple[Section, ...]:
    """The sections in text order, so each comes before its subsections.

    A section runs from its heading to the last block before the next heading of its level or above.
    """
    headings = [index for index, block in enumerate(blocks) if block.level]
    ends = dict.fromkeys(headings, blocks[-1].end) if headings else {}
    still_open: list[int] = []
    for index in headings:
        while still_open and blocks[still_open[-1]].level >= blocks[index].level:
            ends[still_open.pop()] = blocks[index - 1].end
        still_open.append(index)
    sections = []
    for index, end in ends.items():
        heading = blocks[index]
        sections.append(
            Section(heading.start, end, text[heading.start : end], heading.title, heading.level)
        )
    return tuple(sections)

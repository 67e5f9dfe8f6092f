"""Where we depart from CommonMark, so that a plain text is not misread and no text is slow.

Each function is a block rule of markdown-it-py: it says whether its block begins at line `start`,
and unless `silent`, it reports the block and moves the state past it.
"""

import re

from markdown_it import rules_block

from rhetra._helpers.scripts import SURE_STOPS
from rhetra.text.blocks import LIST_ITEM
from rhetra.text.markup.state import CODE_INDENT, MarkupState

_OPENS_LIKE_PROSE = re.compile(r"[\"'“‘„«»「『《（¿¡(\[*_`]*([^\W\d_])")
_SENTENCE_END = re.compile(rf"[\w)`*][.!?][\"'”’“»«)*_]*(?:\s|$)|[！？{SURE_STOPS}]")
_RUN_OF_WORDS = re.compile(r"(?<!\S)(?:[^\W\d_]{1,20},? ){7}")
_CODE_SIGN = re.compile(r" = |[{}]|\w\((?!s\))|\);|\s(?:#|//) ")


def fence(state: MarkupState, start: int, end: int, silent: bool) -> bool:
    """A fence that never closes is a stray mark, and must not swallow the rest of the text."""
    mark = state.text_of(start)[:1]
    if mark in state.unclosed_fences or not rules_block.fence(state, start, end, silent):
        return False
    if silent or state.level > 0:  # the end of a list item or a quotation closes a fence
        return True
    last = state.text_of(state.line - 1)
    if state.line - start > 1 and last.startswith(state.found[-1].markup) and not last.strip(mark):
        return True
    state.found.pop()
    state.unclosed_fences.add(mark)  # so that the rest is searched only once
    state.line = start
    return False


def table(state: MarkupState, start: int, end: int, silent: bool) -> bool:
    """Lines with bars. Cells are not read, and a table that has no header is one too."""
    if start + 1 >= end or "|" not in state.text_of(start):
        return False
    has_borders = state.text_of(start).startswith("|") and state.text_of(start + 1).startswith("|")
    has_header = "|" in state.text_of(start + 1) and rules_block.table(state, start, end, True)
    if not (has_borders or has_header):
        return False
    stop = next((line for line in range(start + 2, end) if "|" not in state.text_of(line)), end)
    return state.add("table", start, stop)


def indented_code(state: MarkupState, start: int, end: int, silent: bool) -> bool:
    """People also indent quotations, lists and paragraphs' first lines, and those stay prose."""
    indent = state.blkIndent + CODE_INDENT
    if state.sCount[start] < indent or not state.isEmpty(start - 1):
        return False
    stop = first = start
    while first < end:  # a run of lines at a time, up to each blank one
        after = state.stop_at_blank(first, end)
        if any(state.sCount[line] < indent for line in range(first, after)):
            break
        is_nested = state.sCount[first] > state.sCount[start]
        is_item = LIST_ITEM.match(state.text_of(first))
        if not is_nested and (is_item or reads_as_prose(state, first, after)):
            break
        stop, first = after, state.skipEmptyLines(after)
    return stop > start and state.add("indented_code", start, stop)


def reads_as_prose(state: MarkupState, start: int, stop: int) -> bool:
    """Whether the lines hold a sentence or a long run of words, and none of code's usual signs."""
    text = "\n".join(state.text_of(line) for line in range(start, stop)).lstrip("> ")
    opening = _OPENS_LIKE_PROSE.match(text)
    if opening is None or _CODE_SIGN.search(text):
        return False
    is_sentence = not opening.group(1).islower() and _SENTENCE_END.search(text)
    return bool(is_sentence or _RUN_OF_WORDS.search(text))


def blockquote(state: MarkupState, start: int, end: int, silent: bool) -> bool:
    """Only the lines with a mark: the search for unmarked ones can take quadratic time."""
    if _is_too_deep(state):
        return False
    stop = start
    while stop < end and state.text_of(stop)[:1] == ">" and state.sCount[stop] >= state.blkIndent:
        stop += 1
    return stop > start and rules_block.blockquote(state, start, stop, silent)


def list_block(state: MarkupState, start: int, end: int, silent: bool) -> bool:
    return not _is_too_deep(state) and rules_block.list_block(state, start, end, silent)


def prose_line(state: MarkupState, start: int, end: int, silent: bool) -> bool:
    """Any other line. Which of them make one paragraph is decided in `layout`."""
    state.last_prose_line = start
    state.line = start + 1
    return True


def _is_too_deep(state: MarkupState) -> bool:
    """Past its limit, the library would skip the rest of the text. A list adds two levels."""
    return bool(state.level + 2 >= state.md.options["maxNesting"])

"""Block rules for reStructuredText, and for the underlined headings that Markdown has too.

docutils does not say at which line a block ends, so it cannot slice a text as it stands.
"""

import re

from rhetra.text.blocks import LIST_ITEM
from rhetra.text.markup.markdown import reads_as_prose
from rhetra.text.markup.state import MarkupState

_ADORNMENT = re.compile(r"""([-=~^*+#"'`:._])\1+""")
_FULL_STOP = re.compile(r"[.…。][\"'”’)\]*_]*$")
_LONGEST_TITLE = 160
_DIRECTIVE = re.compile(r"\.\. +(?:([\w:.+-]+)::(?: |$)|_.+:(?: |$)|\|.+\| )")
# The directives of docutils and Sphinx whose bodies are not prose.
_VERBATIM = re.compile(
    r"code|code-block|sourcecode|parsed-literal|literalinclude|include|highlight|math|raw|image"
    r"|doctest|test\w+|ipython|plot|graphviz|toctree|contents|index|meta|auto\w+|(?:current)?module"
    r"|csv-table|list-table"
)
_GRID_BORDER = re.compile(r"\+(?:[-=]+\+)+")
_COLUMN_BORDER = re.compile(r"=+(?: +=+)+")


def underlined_heading(state: MarkupState, start: int, end: int, silent: bool) -> bool:
    """One line with marks under it, and perhaps over it. The marks are the token's `markup`."""
    if start + 1 >= end or state.follows_prose(start):
        return False
    first, second = state.text_of(start), state.text_of(start + 1)
    if _ADORNMENT.fullmatch(first):
        if start + 2 < end and state.text_of(start + 2) == first and _is_overlined(second, first):
            return state.add("underlined", start, start + 3, content=second, markup=first[:2])
    elif state.sCount[start + 1] >= state.blkIndent and _is_underlined(first, second):
        return state.add("underlined", start, start + 2, content=first, markup=second[0])
    return False


def _is_overlined(title: str, line: str) -> bool:
    is_fence = line[0] == "`" or (line[0] == "~" and not title[:1].isupper())
    return not is_fence and any(map(str.isalnum, title)) and len(line) >= max(4, len(title))


def _is_underlined(title: str, line: str) -> bool:
    if not _ADORNMENT.fullmatch(line) or title.startswith(("# ", "##", ">", "```", "~~~", "|")):
        return False
    if (item := LIST_ITEM.match(title)) and item.group(1):
        return False
    # A sentence may have a rule under it, but not one that happens to be of its own length.
    if _FULL_STOP.search(title[-8:]) or line[0] in "'`:._":
        return len(line) == len(title)
    if line[0] in "=-":  # Markdown's may be short, but "--" opens an e-mail's signature
        return len(title) <= _LONGEST_TITLE and (line != "--" or len(title) == 2)
    opens_fence = line[0] == "~" and title.endswith(":")
    return len(line) >= max(3, len(title)) and not opens_fence


def directive(state: MarkupState, start: int, end: int, silent: bool) -> bool:
    """A link's target, a substitution, or a directive such as `.. code-block::` with its body."""
    match = _DIRECTIVE.match(state.text_of(start))
    if match is None or (match.group(1) and not _VERBATIM.fullmatch(match.group(1))):
        return False
    return state.add("literal", start, state.stop_of_indented(start, end, state.sCount[start] + 1))


def literal_block(state: MarkupState, start: int, end: int, silent: bool) -> bool:
    """What is indented after a paragraph that ends in "::"."""
    lead_in = state.last_prose_line
    if not 0 <= lead_in < start - 1 or not state.src.endswith("::", 0, state.eMarks[lead_in]):
        return False
    if _DIRECTIVE.match(state.text_of(lead_in)) or (state.found and _ends_after(state, lead_in)):
        return False
    indent = max(state.sCount[lead_in], state.blkIndent) + 1
    if state.sCount[start] < indent:
        return False
    return state.add("literal", start, state.stop_of_indented(start, end, indent))


def _ends_after(state: MarkupState, line: int) -> bool:
    """Whether the latest block came after the line."""
    return (state.found[-1].map or [0])[0] > line


def doctest(state: MarkupState, start: int, end: int, silent: bool) -> bool:
    """A Python session, unless it is an e-mail's thrice-quoted prose."""
    if not state.text_of(start).startswith(">>> ") or state.follows_prose(start):
        return False
    stop = start + 1
    while stop < end and state.text_of(stop).startswith((">>> ", "... ")):
        stop += 1
    is_quoted = state.level > 0 and state.blkIndent == 0
    if is_quoted or reads_as_prose(state, start, stop):
        return False
    return state.add("doctest", start, state.stop_at_blank(start, end))


def drawn_table(state: MarkupState, start: int, end: int, silent: bool) -> bool:
    """A grid of `+---+`, or columns between lines of `=== ===`."""
    first = state.text_of(start)
    if _GRID_BORDER.fullmatch(first):
        lines = range(start + 1, end)
        stop = next((n for n in lines if not state.text_of(n).startswith(("|", "+"))), end)
        return stop > start + 1 and state.add("table", start, stop)
    if not _COLUMN_BORDER.fullmatch(first) or state.follows_prose(start):
        return False
    stop = state.stop_at_blank(start, end)
    return stop > start + 2 and state.add("table", start, stop)

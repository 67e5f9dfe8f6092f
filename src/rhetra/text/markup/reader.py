"""From a text's lines to the blocks that its markup sets apart."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from markdown_it import MarkdownIt, rules_block
from markdown_it.ruler import Ruler
from markdown_it.token import Token

from rhetra.text.blocks import BlockKind, Line, MarkedBlock
from rhetra.text.markup import markdown, restructured, wiki
from rhetra.text.markup.state import MarkupState
from rhetra.text.markup.titles import plain_title

# The first rule that takes a line wins.
_RULES = (
    restructured.literal_block,
    restructured.directive,
    restructured.drawn_table,
    restructured.underlined_heading,
    markdown.fence,
    markdown.table,
    markdown.indented_code,
    restructured.doctest,
    markdown.blockquote,
    rules_block.hr,
    markdown.list_block,
    rules_block.heading,
    wiki.wiki_heading,
    markdown.prose_line,
)
_KINDS: dict[str, BlockKind] = {
    "fence": "code",
    "literal": "code",
    "indented_code": "code",
    "doctest": "code",
    "table": "table",
    "hr": "rule",
}
_MARKDOWN_UNDERLINES = {"=": 1, "-": 2}
_FRONT_MATTER_KEY = re.compile(r"[\w-]+ ?[:=](?:\s|$)")
_PROSE_DIRECTIVE = re.compile(r"^\.\. [\w:-]+::", re.MULTILINE)


def find_marked_blocks(text: str, lines: Sequence[Line]) -> Iterator[MarkedBlock]:
    """Front matter, headings, code, tables and rules, in text order."""
    body = _front_matter_stop(lines)
    if body:
        yield MarkedBlock(0, body, "code")
    state = MarkupState(_source(text, lines), _parser())
    state.md.block.tokenize(state, body, state.lineMax)

    names = {token.type for token in state.found}
    has_fences = "fence" in names
    is_restructured = not has_fences and ("literal" in names or _PROSE_DIRECTIVE.search(text))
    # In a plain text, and in reStructuredText, indentation alone does not make code.
    ignored = {"indented_code"} if is_restructured else set()
    if names.isdisjoint({"heading_open", "underlined", "fence", "literal"}):
        ignored = {"indented_code", "doctest"}
    levels = _underline_levels(state.found, bool(is_restructured))

    for index, token in enumerate(state.found):
        if token.map is None or token.type in ignored:
            continue
        first, stop = token.map
        if token.type == "heading_open":
            title, level = state.found[index + 1].content, len(token.markup)
        elif token.type == "wiki_heading":
            title, level = token.content, len(token.markup)
        elif token.type == "underlined":
            title, level = token.content, levels[token.markup]
        else:
            if token.type in _KINDS:
                yield MarkedBlock(first, stop, _KINDS[token.type])
            continue
        if token.level > 0:  # a heading in a list or a quotation is not of this text's outline
            level = 0
        if title:
            yield MarkedBlock(first, stop, "heading", level, plain_title(title))


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark")
    rules: Ruler[Any] = Ruler()
    for rule in _RULES:
        # A rule of three stars is no further item of a list that has stars for bullets.
        rules.push(rule.__name__, rule, {"alt": ["list"] if rule is rules_block.hr else []})
    rules.getRules("")  # compiled now, as threads share the parser
    parser.block.ruler = rules
    return parser


def _source(text: str, lines: Sequence[Line]) -> str:
    """The same lines as markdown-it-py counts them, without an indentation that all share."""
    margin = min((line.indent for line in lines if line.start < line.end), default=0)
    rows = (
        text[line.start - line.indent + margin : line.end].lstrip("\ufeff")
        if line.start < line.end
        else ""
        for line in lines
    )
    return re.sub(r"[^\S\n\t]", " ", "\n".join(rows)) + "\n"


def _underline_levels(tokens: Sequence[Token], is_restructured: bool) -> dict[str, int]:
    """Markdown has two underlines. reStructuredText ranks any by the order of their first use."""
    styles = dict.fromkeys(token.markup for token in tokens if token.type == "underlined")
    has_hashes = any(token.type == "heading_open" for token in tokens)
    if has_hashes or (not is_restructured and styles.keys() <= _MARKDOWN_UNDERLINES.keys()):
        return {style: _MARKDOWN_UNDERLINES.get(style[0], 3) for style in styles}
    return {style: level for level, style in enumerate(styles, start=1)}


def _front_matter_stop(lines: Sequence[Line]) -> int:
    """The number of lines of YAML or TOML settings, with which many Markdown files begin."""
    mark = lines[0].text
    if mark not in ("---", "+++") or len(lines) < 3 or not _FRONT_MATTER_KEY.match(lines[1].text):
        return 0
    for index in range(2, len(lines)):
        line = lines[index]
        if line.text == mark:
            return index + 1
        goes_on = not line.text or line.indent or line.text.startswith(("- ", "#", "[", "]"))
        if not (goes_on or _FRONT_MATTER_KEY.match(line.text)):
            return 0  # prose, so the mark was a rule
    return 0

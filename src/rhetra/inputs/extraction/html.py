"""HTML files, which lxml parses. Word, EPUB and e-mail come through here too."""

import re

from lxml import etree

from rhetra.inputs.extraction.html_blocks import blocks_of_tree
from rhetra.inputs.extraction.html_pruning import remove_hidden, remove_navigation
from rhetra.inputs.extraction.markdown import FileContent, MarkdownBlock
from rhetra.inputs.extraction.source import SourceFile

_DECLARED_ENCODING = re.compile(
    rb"""<(?:meta\s[^<>]{0,200}?charset|\?xml\s[^<>]{0,200}?encoding)\s*=\s*["']?\s*([\w:.-]+)""",
    re.IGNORECASE,
)
# Browsers show what follows these tags, but libxml2 leaves it out.
_CLOSING_TAGS = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
_HTML5_BLOCKS = ("article", "aside", "figure", "footer", "header", "main", "nav", "section")


def read(source: SourceFile) -> FileContent:
    root = parse_html(decode_html(source.data, source), source)
    remove_navigation(root)
    blocks = blocks_of_tree(root, source)
    if not blocks and b"<script" in source.data:
        source.warn("the page has no text until its scripts run; save it from a browser instead.")
    return FileContent(blocks)


def html_blocks(markup: str, source: SourceFile) -> list[MarkdownBlock]:
    """The blocks of HTML that is all content, with no site around it."""
    return blocks_of_tree(parse_html(markup, source), source)


def decode_html(data: bytes, source: SourceFile) -> str:
    declaration = _DECLARED_ENCODING.search(data[:8192])
    declared = declaration.group(1).decode() if declaration else None
    if declared and declared.lower().startswith(("utf-16", "utf-32", "unicode")):
        declared = None  # it could be read as ASCII, so it is untrue
    return source.decode(data, declared)


def parse_html(markup: str, source: SourceFile) -> etree._Element:
    """The tree of what a browser would show."""
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True, huge_tree=True
    )
    root = etree.fromstring(_CLOSING_TAGS.sub("", markup).encode(errors="replace"), parser)
    if any(entry.level_name == "FATAL" for entry in parser.error_log):
        raise source.error("its tags are nested too deeply; save it again from a browser.")
    if root is None:
        return etree.Element("html")
    _close_paragraphs(root)
    remove_hidden(root)
    return root


def _close_paragraphs(root: etree._Element) -> None:
    """End each paragraph at the HTML5 tags that end it in a browser, which libxml2 lacks."""
    for block in list(root.iter(*_HTML5_BLOCKS)):
        paragraph = block.getparent()
        if paragraph is not None and paragraph.tag == "p":
            for element in reversed([block, *block.itersiblings()]):
                paragraph.addnext(element)

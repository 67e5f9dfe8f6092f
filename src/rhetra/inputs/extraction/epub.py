"""EPUB books: the HTML of each chapter, in the order of the book's spine."""

import posixpath
from urllib.parse import unquote

from rhetra.inputs.extraction.archives import Archive
from rhetra.inputs.extraction.html import decode_html, parse_html
from rhetra.inputs.extraction.html_blocks import blocks_of_tree
from rhetra.inputs.extraction.html_pruning import remove_contents
from rhetra.inputs.extraction.markdown import FileContent, MarkdownBlock
from rhetra.inputs.extraction.source import SourceFile

_EPUB = "an EPUB book"
_ENCRYPTION = "META-INF/encryption.xml"


def read(source: SourceFile) -> FileContent:
    archive = Archive(source, _EPUB)
    chapters = _chapter_names(archive, source)
    if _ENCRYPTION in archive.names:  # it may list only the fonts
        references = archive.read_xml(_ENCRYPTION).iter("{*}CipherReference")
        if any(unquote(reference.get("URI", "")) in chapters for reference in references):
            raise source.error("the book is locked (DRM); use a copy that is not.")
    blocks: list[MarkdownBlock] = []
    length = 0
    for name in chapters:
        root = parse_html(decode_html(archive.read(name), source), source)
        remove_contents(root)
        chapter = blocks_of_tree(root, source)
        blocks += chapter
        length += sum(len(block.text) + sum(map(len, block.rows)) for block in chapter)
        source.check_length(length)
    return FileContent(blocks)


def _chapter_names(archive: Archive, source: SourceFile) -> list[str]:
    """The archive's members that the spine lists, each once, without the table of contents."""
    root_file = archive.read_xml("META-INF/container.xml").find(".//{*}rootfile")
    if root_file is None:
        raise source.damaged(_EPUB)
    package_name = root_file.get("full-path", "")
    package = archive.read_xml(package_name)
    items = {item.get("id"): item for item in package.iter("{*}item")}
    names = []
    for reference in package.iter("{*}itemref"):
        item = items.get(reference.get("idref"))
        if item is None:
            raise source.damaged(_EPUB)
        is_contents = "nav" in item.get("properties", "").split()
        if not is_contents and not item.get("media-type", "").startswith("image/"):
            path = unquote(item.get("href", "").partition("#")[0])
            names.append(posixpath.normpath(posixpath.join(posixpath.dirname(package_name), path)))
    return list(dict.fromkeys(names))

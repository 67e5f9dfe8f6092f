"""Word files, which mammoth turns into HTML."""

import io
import re
import zipfile

import mammoth
from lxml import etree

from rhetra.inputs.extraction.archives import Archive
from rhetra.inputs.extraction.html import html_blocks
from rhetra.inputs.extraction.markdown import FileContent, MarkdownBlock
from rhetra.inputs.extraction.source import SourceFile
from rhetra.inputs.extraction.word_numbers import write_numbers
from rhetra.inputs.extraction.word_styles import ParagraphStyles

_WORD = "a Word file (.docx)"
_OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_MARKDOWN_NUMBER = re.compile(r"\d{1,9}[.)]")


def read(source: SourceFile) -> FileContent:
    if source.data.startswith(_OLD_OFFICE_SIGNATURE):
        raise source.error(
            "it is locked with a password, or is in Word's old format (.doc); "
            "save it as .docx without a password."
        )
    parts = _checked_parts(source)
    styles = ParagraphStyles(list(parts.values()))
    labels = write_numbers(list(parts.values()), styles)
    try:
        markup = mammoth.convert_to_html(
            _packed(parts),
            style_map=styles.style_map(),
            include_embedded_style_map=False,
            external_file_access=False,
            convert_image=lambda image: [],
        ).value
    except Exception:  # mammoth has no error of its own: a damaged part raises whatever it meets
        raise source.damaged(_WORD) from None
    blocks = html_blocks(markup, source)
    for block in blocks:
        if block.kind == "item":
            _use_own_number(block, labels)
    return FileContent(blocks)


def _checked_parts(source: SourceFile) -> dict[str, etree._Element]:
    """The XML parts, held to the limits before mammoth, which is far slower, reads them."""
    archive = Archive(source, _WORD)
    names = sorted(name for name in archive.names if name.endswith((".xml", ".rels")))
    parts = {name: archive.read_xml(name) for name in names if not name.startswith("customXml/")}
    for part in parts.values():
        source.check_length(sum(len(text.text or "") for text in part.iter("{*}t")))
    return parts


def _packed(parts: dict[str, etree._Element]) -> io.BytesIO:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, etree.tostring(part))
    return file


def _use_own_number(item: MarkdownBlock, labels: set[str]) -> None:
    """Replace the count of an HTML list, which starts again after each break, with Word's."""
    words = item.text.split(" ", 3)
    if words[0] in labels and _MARKDOWN_NUMBER.fullmatch(words[0]):
        item.marker, item.text = words[0], " ".join(words[1:])
    elif any(" ".join(words[:count]) in labels for count in (1, 2, 3)):
        item.marker = "-"  # Markdown has no marker such as "(a)" or "4.2", so it stays in the text

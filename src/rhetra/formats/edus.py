"""The .edus format: a line an EDU, and a blank line between paragraphs."""

from collections.abc import Iterator

from rhetra.document import Document
from rhetra.formats.assembly import Unit, join_units, one_line, paragraph_starts, unmark
from rhetra.formats.source import Source


def read_edus(source: Source) -> Iterator[Document]:
    """One document with EDUs, and with paragraphs if a blank line parts them."""
    units: list[Unit] = []
    after_blank = False
    for _, line in source.lines():
        if line.strip():
            units.append(unmark(line, after_blank and bool(units)))
        after_blank = not line.strip()
    text, edus, paragraphs = join_units(units)
    yield Document(id=source.stem, text=text, paragraphs=paragraphs, edus=edus)


def write_edus(document: Document) -> str:
    """A line for each EDU, and a blank one before each new paragraph."""
    new_paragraphs = paragraph_starts(document)
    lines = []
    for edu in document.edus or ():
        if edu.start in new_paragraphs:
            lines.append("\n")
        lines.append(f"{one_line(edu.text)}\n")
    return "".join(lines)

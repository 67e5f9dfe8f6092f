"""What a format could not hold. The text is read back and compared, so nothing can be missed."""

import re
from collections.abc import Iterator

from rhetra.document import UNIT_LAYERS, Document
from rhetra.errors import FormatError
from rhetra.formats.edu_table import FORMULA_STARTS
from rhetra.formats.registry import Format
from rhetra.formats.source import Source
from rhetra.text.positions import solid, solid_edges
from rhetra.tree import Tree, inner_rows

_UNWRITABLE = re.compile(r"[\x00-\x08\x0e-\x1b\ud800-\udfff]")


def encodable(text: str) -> str:
    """Without half surrogates, which UTF-8 lacks, and controls, which mark a binary file."""
    return _UNWRITABLE.sub("\ufffd", text)


def find_losses(document: Document, format: Format, written: str) -> Iterator[str]:
    """Phrases that finish "The format cannot hold…"."""
    if format.name in ("json", "jsonl"):
        return
    # A text with no heading, or of one page, has nothing of these to lose.
    if document.sections:
        yield "sections"
    if len(document.pages or ()) > 1:
        yield "pages"
    if format.read is None:
        yield from _losses_in_a_table(document, format)
        return
    try:
        back, *_ = format.read(Source(written, f"the .{format.name}", quiet=True))
    except FormatError as error:
        raise FormatError(
            f"The document {document.id!r} cannot be written as .{format.name} ({error}) "
            "Use .json, which holds everything."
        ) from None
    yield from _changes_of_text(document, back, format)
    for layer in UNIT_LAYERS:
        units, kept = getattr(document, layer) or (), getattr(back, layer) or ()
        if len(units) != len(kept) and (len(units) > 1 or layer == "edus"):
            yield "EDUs" if layer == "edus" else layer
        elif (
            kept
            and solid(back.text) == solid(document.text)
            and solid_edges(units) != solid_edges(kept)
        ):
            yield layer
    if document.tree is not None and document.tree.root.children:
        yield from _changes_of_tree(document.tree, back.tree, format)
    if document.links and back.links is None:
        yield "topic links"
    elif any(link.confidence is not None for link in document.links or ()):
        yield "confidences"
    if len(document.secondary_edges or ()) != len(back.secondary_edges or ()):
        yield "secondary edges"
    if len(document.signals or ()) != len(back.signals or ()):
        yield "signals"
    elif _signal_words(document) != _signal_words(back):
        yield "signals on part of a word (they now mark all up to the white space around it)"


def _changes_of_text(document: Document, back: Document, format: Format) -> Iterator[str]:
    if format.name == "dis" and "_!" in document.text:
        yield "`_!` in text (written as `_ !`)"
    if solid(back.text) != solid(document.text):
        if back.text.count("\ufffd") > document.text.count("\ufffd"):
            yield "control characters (written as U+FFFD)"
        if len(solid(back.text)) != len(solid(document.text)):
            yield "`<P>` at an EDU's edge (it is read as a paragraph mark)"
    elif back.text != document.text.strip():
        yield "the text's exact white space"


def _changes_of_tree(tree: Tree, back: Tree | None, format: Format) -> Iterator[str]:
    if back is None:
        yield "the tree"
        return
    rows = inner_rows(tree)
    if any(row.confidence is not None for row in rows):
        yield "confidences"
    if format.name in ("dis", "rsd") and any(row.relation is None for row in rows):
        yield "unconnected trees under one root (each is written as a root of its own)"
    # Binarising the node that joined several roots adds nothing that a file would have.
    related = [
        [r[:4] for r in table if r.relation is not None] for table in (rows, inner_rows(back))
    ]
    if related[0] != related[1]:
        yield "some relation's name or place as it stands"


def _signal_words(document: Document) -> list[list[str]]:
    return [[token.text for token in signal.tokens] for signal in document.signals or ()]


def _losses_in_a_table(document: Document, format: Format) -> Iterator[str]:
    """A table of EDUs or of pairs is not meant to be read back, but says what it leaves out."""
    if document.links:
        yield "topic links"
    if document.signals:
        yield "signals"
    if document.secondary_edges:
        yield "secondary edges"
    if _UNWRITABLE.search(document.text):
        yield "control characters (written as U+FFFD)"
    rows = inner_rows(document.tree) if document.tree else []
    if format.name == "rels" and any(row.confidence is not None for row in rows):
        yield "confidences"
    if format.name == "csv" and any(e.text.startswith(FORMULA_STARTS) for e in document.edus or ()):
        yield "text that starts like a formula (written with ' before it)"

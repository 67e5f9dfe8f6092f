"""What a format could not hold. The text is read back and compared, so nothing can be missed."""

import re
from collections import Counter
from collections.abc import Iterator

from rhetra.document import UNIT_LAYERS, Document, Extras
from rhetra.errors import FormatError
from rhetra.formats.conllu import NEW_DOCUMENT, NEW_PARAGRAPH, NO_SPACE, SEGMENT_MARK
from rhetra.formats.conllu_writer import stored_tokens
from rhetra.formats.registry import Format
from rhetra.formats.rs3_header import unused_relations, unused_signal_types
from rhetra.formats.source import Source
from rhetra.text.positions import unspaced_edges, without_spaces
from rhetra.tree import Tree, inner_rows

_UNWRITABLE = re.compile(r"[\x00-\x08\x0e-\x1b\ud800-\udfff]")
_CONTROLS = "control characters (written as U+FFFD)"
_DERIVED_COMMENT = re.compile(r"#\s*(?:sent_id|text)\s*=")


def encodable(text: str) -> str:
    """Without half surrogates, which UTF-8 lacks, and controls, which mark a binary file."""
    return _UNWRITABLE.sub("\ufffd", text)


def find_losses(document: Document, format: Format, written: str) -> Iterator[str]:
    """Phrases that finish "The format cannot hold…"."""
    yield from format.own_losses(document)
    if format.read is None:
        # A table is not meant to give the units or the tree back, but says what else it leaves out.
        back = Document(text="")
        if _UNWRITABLE.search(document.text):
            yield _CONTROLS
    else:
        try:
            back, *_ = format.read(Source(written, f"the .{format.name}", quiet=True))
        except FormatError as error:
            raise FormatError(
                f"The document {document.id!r} cannot be written as .{format.name} ({error}) "
                "Use .json, which holds everything."
            ) from None
        yield from _changes_of_text(document, back)
        yield from _changes_of_units(document, back)
        if document.tree is not None and document.tree.root.children:
            yield from _changes_of_tree(document.tree, back.tree)
    if document.links and back.links is None:
        yield "topic links"
    elif any(link.confidence is not None for link in document.links or ()):
        yield "confidences"
    if document.titles and back.links and not back.titles:
        yield "chains' titles"
    if document.topics and not back.topics:
        yield "topic objects and events"
    yield from _changes_of_signals(document, back)
    # A text with no heading, or of one page, has nothing of these to lose.
    if document.sections and not back.sections:
        yield "sections"
    if len(document.pages or ()) > 1 and not back.pages:
        yield "pages"
    if document.extras is not None:
        yield from _changes_of_extras(document, document.extras, back)


def _changes_of_text(document: Document, back: Document) -> Iterator[str]:
    if without_spaces(back.text) != without_spaces(document.text):
        if back.text.count("\ufffd") > document.text.count("\ufffd"):
            yield _CONTROLS
        if len(without_spaces(back.text)) != len(without_spaces(document.text)):
            yield "`<P>` at an EDU's edge (it is read as a paragraph mark)"
    elif back.text != document.text.strip():
        yield "the text's exact white space"


def _changes_of_units(document: Document, back: Document) -> Iterator[str]:
    is_same_text = without_spaces(back.text) == without_spaces(document.text)
    for layer in UNIT_LAYERS:
        units, kept = getattr(document, layer) or (), getattr(back, layer) or ()
        name = "EDUs" if layer == "edus" else layer
        if not kept:
            if len(units) > 1 or (units and layer == "edus"):
                yield name
        elif units and (
            len(units) != len(kept)
            or (is_same_text and unspaced_edges(units) != unspaced_edges(kept))
        ):
            yield f"some boundaries of {name}"


def _changes_of_tree(tree: Tree, back: Tree | None) -> Iterator[str]:
    if back is None:
        yield "the tree"
        return
    rows = inner_rows(tree)
    if any(row.confidence is not None for row in rows):
        yield "confidences"
    # Binarising the node that joined several roots adds nothing that a file would have.
    before, after = (
        [(row.first, row.stop, row.nuclearity, row.relation) for row in table if row.relation]
        for table in (rows, inner_rows(back))
    )
    if before != after:
        yield "some relation's name or place as it stands"


def _changes_of_signals(document: Document, back: Document) -> Iterator[str]:
    edges, kept_edges = document.secondary_edges or (), back.secondary_edges or ()
    if len(edges) != len(kept_edges):
        yield "secondary edges"
    elif Counter(edges) != Counter(kept_edges):
        yield "some secondary edge's name or place as it stands"
    sides = document.signals or (), back.signals or ()
    if len(sides[0]) != len(sides[1]):
        yield "signals"
        return
    words, kept_words = (
        Counter(without_spaces("".join(token.text for token in signal.tokens)) for signal in side)
        for side in sides
    )
    if words != kept_words:
        yield "signals on part of a token (they now mark all up to the spaces around it)"
    labels, kept_labels = (
        Counter((s.source, s.type, s.subtype, s.status or None) for s in side) for side in sides
    )
    if labels != kept_labels:
        yield "some signal's name or node as it stands"


def _changes_of_extras(document: Document, extras: Extras, back: Document) -> Iterator[str]:
    kept = back.extras or Extras()
    if not unused_relations(document) <= set(kept.relations):
        yield "relations that are declared but not used"
    if unused_signal_types(document) and not kept.signal_types:
        yield "signal types that are declared but not used"
    if extras.format == "rsd" and kept.format != "rsd":
        yield "the EDUs' features (columns 4 to 6 of .rsd)"
    yield from sorted(_token_contents(document) - _token_contents(back))


def _token_contents(document: Document) -> set[str]:
    """What a document's CoNLL-U lines have, besides its text and its units."""
    stored = stored_tokens(document)
    if stored is None:
        return set()
    contents = set()
    derived = (NEW_DOCUMENT, NEW_PARAGRAPH, _DERIVED_COMMENT)
    comments = (line for line in stored.lines if line.startswith("#"))
    if any(not any(pattern.match(line) for pattern in derived) for line in comments):
        contents.add("CoNLL-U's comments")
    for token in stored.tokens:
        if len(token.words) > 1:
            contents.add("multi-word tokens")
        for _, _, _, *columns, misc in token.words:
            notes = (note for note in misc.split("|") if not SEGMENT_MARK.fullmatch(note))
            if not {*columns, *notes} <= {"", "_", NO_SPACE}:
                contents.add("the tokens' columns")
    return contents

"""Which EDUs are one clause, and which clauses rest on which."""

from bisect import bisect_left

from rhetra.analysis.transforms import clauses, dependencies
from rhetra.document import Document, check_document, name_of
from rhetra.errors import InputError
from rhetra.span import Span
from rhetra.text.layout import find_blocks

_VERBATIM = ("code", "table")


def parsed_edus(document: Document, function: str) -> tuple[Span, ...]:
    """The EDUs of the document that `function` was given, or an error that says what to do."""
    check_document(document, function)
    if document.edus is None:
        raise InputError(f"The document {name_of(document)} has no EDUs; parse its text first.")
    return document.edus


def code_and_table_edus(document: Document) -> set[int]:
    """The indices of the EDUs that are code, front matter or a table, or lie in one."""
    edus = document.edus or ()
    starts = [edu.start for edu in edus]
    found: set[int] = set()
    for block in find_blocks(document.text):
        if block.kind in _VERBATIM:
            found.update(range(bisect_left(starts, block.start), bisect_left(starts, block.end)))
    # EDUs that were given as strings are joined by spaces, which hides their layout in the text.
    for index, edu in enumerate(edus):
        if "\n" in edu.text and find_blocks(edu.text)[0].kind in _VERBATIM:
            found.add(index)
    return found


def governing_nuclei(document: Document) -> list[list[int]]:
    """For each EDU, the rest of its own clause, and the clause that it is a satellite of.

    A list's members share the list's nucleus.
    """
    if document.tree is None:
        return [[] for _ in document.edus or ()]
    links, parts = dependencies(document.tree), clauses(document.tree)
    nuclei: list[list[int]] = []
    for link in links:
        if link.head is None:
            nuclei.append([])
        elif link.multinuclear:  # a later member's head comes before it
            nuclei.append(nuclei[link.head])
        else:
            nuclei.append(parts[link.head])
    return [[*own, *above] for own, above in zip(parts, nuclei, strict=True)]

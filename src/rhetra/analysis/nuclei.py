"""Which EDUs are one clause, and which clauses rest on which."""

from rhetra.analysis.transforms import clauses, dependencies
from rhetra.document import Document, check_document, name_of
from rhetra.errors import InputError
from rhetra.span import Span
from rhetra.text.layout import find_blocks


def parsed_edus(document: Document, function: str) -> tuple[Span, ...]:
    check_document(document, function)
    if document.edus is None:
        raise InputError(f"The document {name_of(document)} has no EDUs; parse its text first.")
    return document.edus


def is_code_or_table(edu: Span) -> bool:
    """Front matter counts as code."""
    lines = edu.text.splitlines()
    if len(lines) < 2 or not any(mark in lines[0] for mark in ("|", "```", "~~~", "---", "+++")):
        return False
    first = find_blocks(edu.text)[0]
    return first.whole and first.end > len(lines[0])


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
        else:  # a later member's head comes before it
            nuclei.append(nuclei[link.head] if link.multinuclear else parts[link.head])
    return [[*own, *above] for own, above in zip(parts, nuclei, strict=True)]

"""Giving one corpus's topic links to another's trees, as EDTC's to RST-DT."""

import re
import warnings
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from rhetra.document import Document, Documents, each_document, name_of
from rhetra.errors import InputError, RhetraWarning
from rhetra.span import spans_from_starts
from rhetra.text.positions import unspaced_edges, unspaced_offsets, without_spaces

# EDTC has a letter O where RST-DT has an underscore or nothing.
_WSJ_NAME = re.compile(r"(wsj|file)[O_]?(\d+)(?:\.out)?")
_TOKEN = re.compile(r"\w+|\S")
# The share of tokens that two copies of one text have in common. It is a round figure, not tuned.
_LEAST_SHARED = 0.8


def add_links(documents: Documents, linked: Documents) -> list[Document]:
    """The documents, each with the sentences and topic links of its partner among `linked`.

    Partners have the same name, or else the same text. A document with no partner stays as it
    is, and one warning names all such.
    """
    sources = [document for document in each_document(linked) if document.links is not None]
    if not sources:
        raise InputError("No document to take links from has any; give EDTC, or a .tsv like it.")
    by_name = {_name(source): source for source in sources if source.id is not None}
    by_text = {without_spaces(source.text): source for source in sources}
    found, alone = [], []
    for document in each_document(documents):
        namesake, twin = by_name.get(_name(document)), by_text.get(without_spaces(document.text))
        joined = None if namesake is None else _join(document, namesake)
        if joined is None and twin is not None:
            joined = _join(document, twin)
        if joined is None:
            remark = " (same name, other text)" if namesake is not None else ""
            alone.append(name_of(document) + remark)
        found.append(joined or document)
    if alone:
        names = ", ".join(alone[:3])
        if len(alone) > 3:
            names += f" and {len(alone) - 3} more"
        problem = f"By name and by text, there are no links for {names}"
        if len(alone) == len(found):
            raise InputError(f"{problem}; give two corpora over the same texts.")
        warnings.warn(f"{problem}; left as before.", RhetraWarning, stacklevel=2)
    return found


def _name(document: Document) -> str | None:
    match = _WSJ_NAME.fullmatch(str(document.id))
    return "".join(match.groups()) if match else document.id


def _join(document: Document, source: Document) -> Document | None:
    """The document with the source's sentences and links; `None` if they have other texts."""
    starts: Sequence[int | None] | None
    if without_spaces(document.text) == without_spaces(source.text):
        offsets = unspaced_offsets(document.text)
        starts = [offsets[edge] for edge in unspaced_edges(source.sentences or ())[:-1]]
    elif (starts := _aligned_starts(document.text, source)) is None:
        return None
    kept = {index: start for index, start in enumerate(starts) if start is not None}
    numbers = {old: new for new, old in enumerate(kept)}
    links = tuple(
        replace(link, source=numbers[link.source], target=numbers[link.target])
        for link in source.links or ()
        if link.source in kept and link.target in kept
    )
    if len(kept) < len(starts):
        warnings.warn(
            f"The text of {name_of(document)} lacks {len(starts) - len(kept)} sentence(s) of "
            f"{name_of(source)}, so {len(source.links or ()) - len(links)} link(s) are dropped.",
            RhetraWarning,
            stacklevel=2,
        )
    cuts = [0, *list(kept.values())[1:]] if kept else []
    return replace(document, sentences=spans_from_starts(document.text, cuts), links=links)


def _aligned_starts(text: str, source: Document) -> list[int | None] | None:
    """Where in a slightly different text each sentence starts; `None` for another text."""
    ours, theirs = list(_TOKEN.finditer(text)), list(_TOKEN.finditer(source.text))
    matcher = SequenceMatcher(None, [t[0] for t in theirs], [t[0] for t in ours], autojunk=False)
    if matcher.quick_ratio() < _LEAST_SHARED or matcher.ratio() < _LEAST_SHARED:
        return None
    sentence_starts = [sentence.start for sentence in source.sentences or ()]
    starts: list[int | None] = [None] * len(sentence_starts)
    for kind, first, stop, our_first, our_stop in matcher.get_opcodes():
        if kind in ("equal", "replace"):
            for token, ours_too in zip(theirs[first:stop], ours[our_first:our_stop], strict=False):
                index = bisect_right(sentence_starts, token.start()) - 1
                if starts[index] is None:
                    starts[index] = ours_too.start()
    return starts

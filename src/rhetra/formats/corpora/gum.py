"""A clone of GUM: trees from rst/rstweb, raw text from dep, splits from splits.md."""

import os
import re
import warnings
from bisect import bisect_right
from dataclasses import replace
from pathlib import Path

from rhetra.document import Document
from rhetra.errors import FormatError, RhetraWarning
from rhetra.formats.reading import read_file
from rhetra.span import Span
from rhetra.text.encoding import read_text
from rhetra.text.positions import is_masked, unspaced_offsets, without_spaces
from rhetra.tree import Tree, inner_rows

_SPLIT_LINE = re.compile(r"^##\s*(\w+)|^\s*\*\s*(\w+)", re.MULTILINE)


def is_gum(folder: Path) -> bool:
    return os.path.isdir(gum_tree_folder(folder)) and os.path.isdir(folder / "dep")


def gum_tree_folder(folder: Path) -> Path:
    return folder / "rst" / "rstweb"


def gum_words_file(tree_file: Path) -> Path:
    return tree_file.parents[2] / "dep" / f"{tree_file.stem}.conllu"


def gum_splits(folder: Path) -> dict[str, str | None]:
    """The split of each document, by its name."""
    listing = folder / "splits.md"
    splits, split = {}, None
    if listing.exists():
        for heading, name in _SPLIT_LINE.findall(read_text(listing)):
            split = heading or split
            splits[name] = split
    return splits


def read_gum_documents(path: Path, encoding: str | None = None) -> list[Document]:
    """A tree file's document, unless its text is masked."""
    document = read_gum_document(path, encoding)
    if not is_masked(document.text):
        return [document]
    warnings.warn(
        "GUM's Reddit documents have underscores for text, and are left out. To restore them, run "
        "GUM's get_text.py; to have their trees as they are, read the folder rst/rstweb.",
        RhetraWarning,
        stacklevel=1,
    )
    return []


def read_gum_document(path: Path, encoding: str | None = None) -> Document:
    (annotated,) = read_file(path, encoding=encoding)
    words = gum_words_file(path)
    raw = read_file(words, encoding=encoding)[0]
    if len(raw.edus or ()) != len(annotated.edus or ()):
        raise FormatError(
            f"{words} has {len(raw.edus or ())} EDUs, but {path} has {len(annotated.edus or ())}; "
            "take both from the same release of GUM."
        )
    return onto_raw_text(annotated, raw)


def onto_raw_text(annotated: Document, raw: Document) -> Document:
    """Join by EDU number, for a few documents differ by a letter or two between the folders."""
    old_edus, new_edus = annotated.edus or (), raw.edus or ()
    old_starts = [edu.start for edu in old_edus]
    offsets_in_edus = [unspaced_offsets(edu.text) for edu in new_edus]

    def moved(token: Span) -> Span:
        index = bisect_right(old_starts, token.start) - 1
        before = len(without_spaces(annotated.text[old_starts[index] : token.start]))
        edu, offsets = new_edus[index], offsets_in_edus[index]
        first, last = (min(i, len(offsets) - 1) for i in (before, before + len(token.text) - 1))
        start, end = edu.start + offsets[first], edu.start + offsets[last] + 1
        return Span(start, end, raw.text[start:end])

    return replace(
        raw,
        id=annotated.id,
        extras=annotated.extras,
        tree=annotated.tree and Tree(raw.text, new_edus, inner_rows(annotated.tree)),
        secondary_edges=annotated.secondary_edges,
        signals=annotated.signals
        and tuple(replace(s, tokens=tuple(map(moved, s.tokens))) for s in annotated.signals),
    )

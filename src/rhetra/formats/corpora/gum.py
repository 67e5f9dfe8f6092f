"""A clone of GUM: trees from rst/rstweb, raw text from dep, splits from splits.md."""

import re
from bisect import bisect_right
from dataclasses import replace
from pathlib import Path

from rhetra.document import Document
from rhetra.errors import FormatError
from rhetra.formats.reading import read_file
from rhetra.span import Span
from rhetra.text.encoding import decode, read_bytes
from rhetra.text.positions import solid, solid_offsets
from rhetra.tree import Tree, inner_rows

_SPLIT_LINE = re.compile(r"^##\s*(\w+)|^\s*\*\s*(\w+)", re.MULTILINE)


def is_gum(folder: Path) -> bool:
    return (folder / "rst" / "rstweb").is_dir() and (folder / "dep").is_dir()


def gum_files(folder: Path) -> list[tuple[Path, str | None]]:
    """Each tree's file, and its split."""
    listing = folder / "splits.md"
    splits, split = {}, None
    if listing.exists():
        for heading, name in _SPLIT_LINE.findall(decode(read_bytes(listing), str(listing))):
            split = heading or split
            splits[name] = split
    files = sorted((folder / "rst" / "rstweb").glob("[!.]*.rs[34]"))
    return [(path, splits.get(path.stem)) for path in files]


def read_gum_document(path: Path) -> Document:
    (annotated,) = read_file(path)
    words = path.parents[2] / "dep" / f"{path.stem}.conllu"
    raw = read_file(words)[0]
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

    def moved(token: Span) -> Span:
        index = bisect_right(old_starts, token.start) - 1
        before = len(solid(annotated.text[old_starts[index] : token.start]))
        edu = new_edus[index]
        offsets = solid_offsets(edu.text)
        first, last = (min(i, len(offsets) - 1) for i in (before, before + len(token.text) - 1))
        start, end = edu.start + offsets[first], edu.start + offsets[last] + 1
        return Span(start, end, raw.text[start:end])

    return replace(
        raw,
        id=annotated.id,
        tree=annotated.tree and Tree(raw.text, new_edus, inner_rows(annotated.tree)),
        secondary_edges=annotated.secondary_edges,
        signals=annotated.signals
        and tuple(replace(s, tokens=tuple(map(moved, s.tokens))) for s in annotated.signals),
    )

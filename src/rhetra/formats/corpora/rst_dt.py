"""An RST-DT folder: TRAINING and TEST, each with .dis trees beside their raw text."""

import warnings
from pathlib import Path

from rhetra.document import Document
from rhetra.errors import RhetraWarning
from rhetra.formats.corpora.gum import onto_raw_text
from rhetra.formats.reading import read_file
from rhetra.span import spans_from_starts
from rhetra.text.encoding import decode, read_bytes
from rhetra.text.layout import find_blocks
from rhetra.text.positions import solid, solid_edges, solid_offsets

_SPLITS = {"TRAINING": "train", "TEST": "test"}


def rst_dt_files(folder: Path) -> list[tuple[Path, str | None]]:
    """Each tree's file and its split; nothing if this is not RST-DT, or one of its two halves."""
    # The LDC's package has other releases and a second annotation beside the main one.
    home = next(folder.glob("**/RSTtrees-WSJ-main-1.0"), folder)
    halves = [home] if home.resolve().name in _SPLITS else [home / name for name in _SPLITS]
    return [
        (path, _SPLITS[half.resolve().name])
        for half in halves
        for path in sorted(half.glob("[!.]*.dis"))
    ]


def read_rst_dt_document(path: Path) -> Document:
    (annotated,) = read_file(path)
    raw_path = path.with_suffix("")
    if not raw_path.is_file():
        return annotated
    text = decode(read_bytes(raw_path), str(raw_path))
    if solid(text) != solid(annotated.text):
        warnings.warn(
            f"{raw_path} differs from the text of its tree, so the tree's own is used.",
            RhetraWarning,
            stacklevel=2,
        )
        return annotated
    offsets = solid_offsets(text)
    edu_starts = [offsets[edge] for edge in solid_edges(annotated.edus or ())[:-1]]
    paragraph_starts = [block.start for block in find_blocks(text, "blank-lines")]
    raw = Document(
        text=text,
        paragraphs=spans_from_starts(text, paragraph_starts),
        edus=spans_from_starts(text, edu_starts),
    )
    return onto_raw_text(annotated, raw)

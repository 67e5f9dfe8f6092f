"""An RST-DT folder: TRAINING and TEST, each with .dis trees beside their raw text."""

import warnings
from collections.abc import Sequence
from pathlib import Path

from rhetra.document import Document
from rhetra.errors import RhetraWarning
from rhetra.formats.corpora.gum import onto_raw_text
from rhetra.formats.reading import read_file
from rhetra.span import spans_from_starts
from rhetra.text.encoding import read_text
from rhetra.text.layout import find_blocks
from rhetra.text.positions import unspaced_edges, unspaced_offsets, without_spaces

_MAIN = "RSTtrees-WSJ-main-1.0"
_SPLITS = {"TRAINING": "train", "TEST": "test"}


def rst_dt_files(folder: Path, files: Sequence[Path]) -> list[tuple[Path, str]]:
    """Of a folder's files, the trees and their splits; none unless it is RST-DT, or half of it."""
    # The LDC's package has other releases and a second annotation beside the main one.
    mains = (file.parent.parent for file in files if file.parent.parent.name == _MAIN)
    home = next((main for main in mains if main.is_relative_to(folder)), folder)
    halves = [home] if home.resolve().name in _SPLITS else [home / name for name in _SPLITS]
    return [
        (file, _SPLITS[half.resolve().name])
        for half in halves
        for file in files
        if file.parent == half and file.suffix == ".dis"
    ]


def rst_dt_text_file(tree_file: Path) -> Path:
    return tree_file.with_suffix("")


def read_rst_dt_document(path: Path, encoding: str | None = None) -> Document:
    (annotated,) = read_file(path, encoding=encoding)
    raw_path = rst_dt_text_file(path)
    if not raw_path.is_file():
        return annotated
    text = read_text(raw_path, encoding)
    if without_spaces(text) != without_spaces(annotated.text):
        warnings.warn(
            f"{raw_path} differs from the text of its tree, so the tree's own is used.",
            RhetraWarning,
            stacklevel=2,
        )
        return annotated
    offsets = unspaced_offsets(text)
    edu_starts = [offsets[edge] for edge in unspaced_edges(annotated.edus or ())[:-1]]
    paragraph_starts = [block.start for block in find_blocks(text, "blank-lines")]
    raw = Document(
        text=text,
        paragraphs=spans_from_starts(text, paragraph_starts),
        edus=spans_from_starts(text, edu_starts),
    )
    return onto_raw_text(annotated, raw)

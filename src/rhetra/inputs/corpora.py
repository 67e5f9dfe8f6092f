"""Reading a file or a folder, and recognising corpora and their splits."""

import os
import re
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from rhetra._helpers.files import as_path, files_under
from rhetra.document import Document
from rhetra.errors import InputError, RhetraWarning
from rhetra.formats.corpora.gum import gum_files, is_gum, read_gum_document
from rhetra.formats.corpora.rst_dt import read_rst_dt_document, rst_dt_files
from rhetra.formats.reading import read_file
from rhetra.formats.registry import FORMATS, PARSE_FIRST, PLAIN_TEXTS, choose_format, format_of
from rhetra.text.encoding import decode, read_bytes
from rhetra.text.positions import is_masked

_SPLIT_NAMES = {"train": "train", "training": "train", "dev": "dev", "test": "test"}
_SPLIT_IN_STEM = re.compile(r"(?:^|[._-])(train|dev|test)$", re.IGNORECASE)


@dataclass(frozen=True)
class Entry:
    """One file of a corpus."""

    path: Path
    split: str | None
    read: Callable[[], list[Document]]
    folder: Path = Path()
    """Where in a converted corpus its documents belong."""


def read(
    path: str | os.PathLike[str], *, split: str | None = None, format: str | None = None
) -> list[Document]:
    """Read a file, or every treebank file under a folder.

    `split` picks "train", "dev" or "test" from a corpus that has splits. `format` names a file's
    format where its suffix does not, and in a folder picks the files with that suffix.
    """
    entries = find_entries(as_path(path, "read(path)"), split, format)
    return [document for entry in entries for document in entry.read()]


def find_entries(path: Path, split: str | None = None, format: str | None = None) -> list[Entry]:
    if path.is_dir():
        entries = _folder_entries(path, format)
    else:
        entries = [Entry(path, _split_of(Path(path.name)), partial(read_file, path, format))]
        if not path.exists():
            raise InputError(f"{path}: no such file or folder; check the path.")
    if split is None:
        return entries
    splits = splits_of(entries)
    if split not in splits:
        remedy = f"use one of {', '.join(splits)}" if splits else "it has none, so ask for none"
        raise InputError(f"{path} has no split {split!r}; {remedy}.")
    return [entry for entry in entries if entry.split == split]


def splits_of(entries: Sequence[Entry]) -> list[str]:
    order = {"train": 0, "dev": 1, "test": 2}
    found = {entry.split for entry in entries if entry.split is not None}
    return sorted(found, key=lambda split: (order.get(split, len(order)), split))


def _folder_entries(folder: Path, format: str | None) -> list[Entry]:
    if format is None and is_gum(folder):
        return [Entry(p, split, partial(_read_gum, p)) for p, split in gum_files(folder)]
    if format is None and (trees := rst_dt_files(folder)):
        return [
            Entry(p, split, partial(_read_rst_dt, p), Path(p.parent.name)) for p, split in trees
        ]
    edtc = [folder / f"{split}.tsv" for split in ("train", "dev", "test")]
    if format is None and all(path.is_file() for path in edtc):  # not its revised test set too
        return [Entry(path, path.stem, partial(read_file, path)) for path in edtc]
    wanted = [choose_format(None, format)] if format else [f for f in FORMATS.values() if f.read]
    files = [path for path in files_under(folder) if format_of(path) in wanted]
    if not files:
        suffixes = ", ".join(f".{format.name}" for format in wanted)
        has_texts = any(path.suffix.lower() in PLAIN_TEXTS for path in files_under(folder))
        raise InputError(
            f"{folder} has no treebank files ({suffixes}); check the path.{PARSE_FIRST * has_texts}"
        )
    _warn_of_copies(files)
    listed = _listed_splits(folder)
    return [
        Entry(
            path,
            listed.get(path.stem) or _split_of(path.relative_to(folder)),
            partial(read_file, path),
            path.parent.relative_to(folder),
        )
        for path in files
    ]


def _warn_of_copies(files: Sequence[Path]) -> None:
    """Treebanks often come in several formats side by side, and converting in place adds one."""
    first: dict[Path, Path] = {}
    for path in files:
        if (other := first.setdefault(path.with_suffix(""), path)) != path:
            warnings.warn(
                f"{other} and {path.name} are both read, so documents may count twice; keep each "
                "format in a folder of its own.",
                RhetraWarning,
                stacklevel=1,
            )
            return


def _split_of(relative: Path) -> str | None:
    for name in relative.parts[:-1]:
        if name.lower() in _SPLIT_NAMES:
            return _SPLIT_NAMES[name.lower()]
    format = format_of(relative)
    match = _SPLIT_IN_STEM.search(relative.stem) if format and format.holds_many else None
    return match.group(1).lower() if match else None


def _listed_splits(folder: Path) -> dict[str, str]:
    """DISRPT's lists, `files.train` and so on, with a document's name on each line."""
    return {
        name.strip(): split
        for split in ("train", "dev", "test")
        for listing in folder.glob(f"**/files.{split}")
        for name in decode(read_bytes(listing), str(listing)).splitlines()
    }


def _read_gum(path: Path) -> list[Document]:
    document = read_gum_document(path)
    if not is_masked(document.text):
        return [document]
    warnings.warn(
        "GUM's Reddit documents have underscores for text, and are left out. To restore them, run "
        "GUM's get_text.py; to have their trees as they are, read the folder rst/rstweb.",
        RhetraWarning,
        stacklevel=1,
    )
    return []


def _read_rst_dt(path: Path) -> list[Document]:
    return [read_rst_dt_document(path)]

"""A corpus's splits, as the names of its folders and files tell them."""

import re
from collections.abc import Iterable
from pathlib import Path

from rhetra._helpers.files import unpacked_name
from rhetra.formats.registry import format_of
from rhetra.inputs.tables.kinds import table_kind
from rhetra.text.encoding import read_text

_SPLITS = ("train", "dev", "test")
_FOLDER_NAMES = {"train": "train", "training": "train", "dev": "dev", "test": "test"}
_SPLIT_IN_STEM = re.compile(r"(?:^|[._-])(train|dev|test)$", re.IGNORECASE)


def split_of(relative: Path) -> str | None:
    """A stem tells a split only for a file of many documents: `a_test.rs3` is just a name."""
    for name in relative.parts[:-1]:
        if name.lower() in _FOLDER_NAMES:
            return _FOLDER_NAMES[name.lower()]
    plain = unpacked_name(relative)
    format = format_of(plain)
    holds_many = (format is not None and format.holds_many) or table_kind(relative) is not None
    match = _SPLIT_IN_STEM.search(plain.stem)
    return match.group(1).lower() if match and holds_many else None


def listed_splits(files: Iterable[Path]) -> dict[str, str]:
    """From DISRPT's lists, `files.train` and so on, with a document's name on each line."""
    listings = {f"files.{split}": split for split in _SPLITS}
    return {
        name.strip(): listings[path.name]
        for path in files
        if path.name in listings
        for name in read_text(path).splitlines()
    }


def in_usual_order(splits: Iterable[str | None]) -> list[str]:
    found = {split for split in splits if split is not None}
    return [split for split in _SPLITS if split in found] + sorted(found - set(_SPLITS))

"""The files that a path stands for, however many they are."""

import os
from collections.abc import Iterator
from pathlib import Path

from rhetra._helpers.files import name_of_file, unreadable
from rhetra.errors import InputError
from rhetra.formats.corpora.gum import is_gum
from rhetra.inputs.files import InputFile
from rhetra.inputs.options import InputOptions
from rhetra.inputs.splits import in_usual_order, split_of
from rhetra.inputs.text_folders import is_mostly_treebank, text_files
from rhetra.inputs.treebank_folders import treebank_files


def find_files(path: Path | None, options: InputOptions) -> Iterator[InputFile | InputError]:
    """A path's files in the wanted split, and an error for whatever cannot be listed."""
    splits: set[str | None] = set()
    for found in _all_files(path, options):
        if isinstance(found, InputFile):
            splits.add(found.split)
        if isinstance(found, InputError) or options.split in (None, found.split):
            yield found
    if options.split is not None and splits and options.split not in splits:
        names = ", ".join(in_usual_order(splits))
        remedy = f"use one of {names}" if names else "it has none, so ask for none"
        yield InputError(f"{name_of_file(path)} has no split {options.split!r}; {remedy}.")


def _all_files(path: Path | None, options: InputOptions) -> Iterator[InputFile | InputError]:
    if path is None:
        yield InputFile(None)
    elif os.path.isdir(path):
        list_files = treebank_files if _is_treebank(path, options) else text_files
        yield from list_files(path, options)
    else:
        try:
            path.stat()
        except OSError as error:
            yield unreadable(path, error)
        else:
            yield InputFile(path, split=split_of(Path(path.name)))


def _is_treebank(folder: Path, options: InputOptions) -> bool:
    if options.wanted == "treebank":
        return True
    if options.format is not None or options.fields.are_named:
        return False
    if is_gum(folder):
        return True
    takes_either = options.wanted == "either" or options.split is not None
    return takes_either and is_mostly_treebank(folder, options)

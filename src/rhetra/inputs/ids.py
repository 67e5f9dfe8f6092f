"""The one rule for ids: a file has the shortest of its names that no other input shares."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from rhetra._helpers.files import unpacked_name
from rhetra.inputs.files import FileList, InputFile
from rhetra.inputs.options import InputOptions
from rhetra.inputs.tables.kinds import table_kind

_Name = tuple[bool, str]
"""Whether the file is a table, and one of its names."""


def with_ids(
    files: FileList, given: Sequence[Path | None], options: InputOptions
) -> Iterator[InputFile]:
    """The names of `a/x.txt` are `x`, `a/x` and `a/x.txt`. `given` is the caller's paths."""
    root = _shared_folder(given)

    def names_of(file: InputFile) -> list[_Name]:
        # A table's id only begins those of its rows, as in news:17, so it cannot meet a text's.
        is_table = table_kind(file.path, options.fields, options.format) is not None
        names = _names(file, root, is_table and options.wanted != "treebank")
        return [(is_table, name) for name in names]

    shared = _repeated(hash(step) for file in files for step in enumerate(names_of(file)))
    clashing: set[int] = set()

    def chosen(file: InputFile) -> _Name:
        names = names_of(file)
        own = [name for step, name in enumerate(names) if hash((step, name)) not in shared]
        if not own:  # the same file was given twice
            return names[0]
        return next((name for name in own if hash(name) not in clashing), own[-1])

    # One file's long name may be another's short one, as with x.md and x.md.txt.
    while shared and (found := _repeated(hash(chosen(file)) for file in files) - clashing):
        clashing |= found
    for file in files:
        _, id = chosen(file)
        others = {name for _, name in names_of(file)} | {(file.folder / file.stem).as_posix()}
        yield file._replace(id=id, other_ids=tuple(sorted(others - {id}, key=len)))


def _names(file: InputFile, root: Path, is_table: bool) -> list[str]:
    if file.path is None:
        return [file.stem]
    path = Path(os.path.abspath(file.path))
    relative = path.relative_to(root) if path.is_relative_to(root) else path
    shortest = (file.folder / file.stem).as_posix() if is_table else file.stem
    return [shortest, unpacked_name(relative).with_suffix("").as_posix(), relative.as_posix()]


def _shared_folder(given: Sequence[Path | None]) -> Path:
    paths = [os.path.abspath(path) for path in given if path is not None]
    folders = [path if os.path.isdir(path) else os.path.dirname(path) for path in paths]
    try:
        return Path(os.path.commonpath(folders))
    except ValueError:  # there are none, or they lie on several drives
        return Path.cwd()


def _repeated(keys: Iterable[int]) -> set[int]:
    """In an array, a million names take 8 MB."""
    values, counts = np.unique(np.fromiter(keys, np.int64), return_counts=True)
    return set(values[counts > 1].tolist())

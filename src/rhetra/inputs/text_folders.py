"""Which files of a folder are texts to parse, and which are earlier results or other matter."""

import warnings
from collections import Counter
from collections.abc import Iterator
from enum import IntEnum
from pathlib import Path

from rhetra._helpers.files import identity, unpacked_name
from rhetra.errors import InputError, RhetraWarning
from rhetra.formats.registry import PLAIN_TEXTS, format_of
from rhetra.inputs.extraction.kinds import kind_of
from rhetra.inputs.files import InputFile
from rhetra.inputs.options import InputOptions
from rhetra.inputs.splits import split_of
from rhetra.inputs.tables.kinds import is_our_result, lacks_texts, table_kind
from rhetra.inputs.walking import files_under, walk


class _Rank(IntEnum):
    """Of a folder, only the files of the best rank that it has are read."""

    ASKED_FOR = 0
    """A file of the format that was named, or a table where a field was."""
    TEXT = 1
    ANALYSIS = 2
    """A treebank file or one of our results; also a table that has no texts."""


def text_files(folder: Path, options: InputOptions) -> Iterator[InputFile | InputError]:
    best = _best_rank(folder, options)
    resumed = options.resumed and identity(options.resumed)
    taken, left_out, example = 0, 0, None
    for path in walk(folder):
        if isinstance(path, InputError):
            taken += 1
            yield path
            continue
        rank, relative = _rank(path, options), path.relative_to(folder)
        if resumed and identity(path) == resumed and is_our_result(path):
            continue
        if rank <= best:
            taken += 1
            yield InputFile(path, relative.parent, split_of(relative), is_in_folder=True)
        elif options.format is None:
            left_out, example = left_out + 1, example or relative
    if left_out:
        kind = "tables of texts" if best == _Rank.ASKED_FOR else "texts or tables of them"
        warnings.warn(
            f"{folder}: left out {left_out:,} file(s) that are not {kind}, such as {example}; name "
            "them to parse their text.",
            RhetraWarning,
            stacklevel=1,
        )
    if not taken:
        kind = "files" if options.format in (None, "text") else f".{options.format} files"
        yield InputError(f"{folder} has no {kind}; check the path.")


def is_mostly_treebank(folder: Path, options: InputOptions) -> bool:
    """A treebank often comes with a README, or with its texts beside its trees."""
    counts: Counter[str] = Counter()
    for path in files_under(folder):
        plain = unpacked_name(path)
        if _rank(path, options) == _Rank.ANALYSIS:
            format = format_of(plain)
            if format is not None and format.read is not None:
                if split_of(path.relative_to(folder)) is not None:
                    return True
                counts["treebank"] += 1
        elif plain.suffix.lower() in PLAIN_TEXTS or kind_of(plain.name) or table_kind(path):
            counts["texts"] += 1
    return counts["treebank"] >= max(1, counts["texts"])


def _best_rank(folder: Path, options: InputOptions) -> _Rank:
    if options.format is not None:
        return _Rank.ASKED_FOR
    best_possible = _Rank.ASKED_FOR if options.fields.are_named else _Rank.TEXT
    best = _Rank.ANALYSIS
    for path in files_under(folder):
        best = min(best, _rank(path, options))
        if best == best_possible:
            break
    return best


def _rank(path: Path, options: InputOptions) -> _Rank:
    plain, table = unpacked_name(path), table_kind(path, options.fields)
    if options.format is not None:
        names = "text", plain.suffix.lower()[1:], kind_of(plain.name), table
        return _Rank.ASKED_FOR if options.format in names else _Rank.TEXT
    if table is None or not path.is_file():
        return _Rank.TEXT if format_of(plain) is None else _Rank.ANALYSIS
    if is_our_result(path):
        return _Rank.ANALYSIS
    if options.fields.are_named:
        return _Rank.ASKED_FOR
    return _Rank.ANALYSIS if format_of(path) and lacks_texts(path, options.fields) else _Rank.TEXT

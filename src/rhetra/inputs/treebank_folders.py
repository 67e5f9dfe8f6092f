"""The treebank files of a folder, which may be a corpus with a layout of its own."""

import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

from rhetra._helpers.files import unpacked_name
from rhetra.errors import InputError, RhetraWarning
from rhetra.formats.corpora.gum import gum_splits, gum_tree_folder, is_gum
from rhetra.formats.corpora.rst_dt import rst_dt_files
from rhetra.formats.registry import FORMATS, PARSE_FIRST, PLAIN_TEXTS, choose_format, format_of
from rhetra.inputs.files import InputFile
from rhetra.inputs.options import InputOptions
from rhetra.inputs.splits import listed_splits, split_of
from rhetra.inputs.walking import walk


def treebank_files(folder: Path, options: InputOptions) -> Iterator[InputFile | InputError]:
    has_gums_layout = options.format is None and is_gum(folder)
    found = list(walk(gum_tree_folder(folder) if has_gums_layout else folder))
    errors = [error for error in found if isinstance(error, InputError)]
    paths = [path for path in found if isinstance(path, Path)]
    if has_gums_layout:
        files = _gum(folder, paths)
    elif options.format is None:
        files = _rst_dt(folder, paths) or _edtc(folder, paths) or _any_layout(folder, paths, None)
    else:
        files = _any_layout(folder, paths, options.format)
    yield from errors
    yield from (file._replace(is_in_folder=True) for file in files)
    if not files and not errors:
        suffixes = ", ".join(f".{name}" for name in _readable(options.format))
        has_texts = any(path.suffix.lower() in PLAIN_TEXTS for path in paths)
        hint = PARSE_FIRST if has_texts else ""
        yield InputError(f"{folder} has no treebank files ({suffixes}); check the path.{hint}")


def _gum(folder: Path, paths: Sequence[Path]) -> list[InputFile]:
    splits = gum_splits(folder)
    return [
        InputFile(path, split=splits.get(path.stem), layout="gum")
        for path in paths
        if path.suffix in (".rs3", ".rs4") and path.parent == gum_tree_folder(folder)
    ]


def _rst_dt(folder: Path, paths: Sequence[Path]) -> list[InputFile]:
    return [
        InputFile(path, Path(path.parent.name), split, layout="rst-dt")
        for path, split in rst_dt_files(folder, paths)
    ]


def _edtc(folder: Path, paths: Sequence[Path]) -> list[InputFile]:
    """Its three splits, and not the revised test set that lies beside them."""
    own = [folder / f"{split}.tsv" for split in ("train", "dev", "test")]
    return [InputFile(path, split=path.stem) for path in own] if set(own) <= set(paths) else []


def _any_layout(folder: Path, paths: Sequence[Path], format: str | None) -> list[InputFile]:
    listed, readable = listed_splits(paths), _readable(format)
    files = []
    for path in paths:
        plain, relative = unpacked_name(path), path.relative_to(folder)
        if (found := format_of(plain)) is not None and found.name in readable:
            split = listed.get(plain.stem) or split_of(relative)
            files.append(InputFile(path, relative.parent, split))
    _warn_of_copies(files)
    return files


def _readable(format: str | None) -> list[str]:
    if format is not None:
        return [choose_format(None, format).name]
    return [name for name, each in FORMATS.items() if each.read]


def _warn_of_copies(files: Sequence[InputFile]) -> None:
    """Treebanks often come in several formats side by side, and converting in place adds one."""
    first: dict[Path, InputFile] = {}
    for file in files:
        if (other := first.setdefault(file.folder / file.stem, file)) != file:
            warnings.warn(
                f"{other.name} and {Path(file.name).name} are both read, so documents may count "
                "twice; keep each format in a folder of its own.",
                RhetraWarning,
                stacklevel=1,
            )
            return

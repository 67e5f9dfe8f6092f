"""Which files of a corpus are for training, and which for dev."""

from pathlib import Path

from rhetra.errors import InputError
from rhetra.inputs.corpus import CorpusReader
from rhetra.inputs.files import InputFile

_HELD_OUT = 10


def files_for(split: str | None, path: Path, reader: CorpusReader) -> list[InputFile]:
    """A file, or a folder with no splits, is used whole.

    A corpus with no dev split, such as RST-DT, gives every tenth training file as dev.
    """
    files, splits = list(reader.files()), reader.splits
    if split is None or not splits or not path.is_dir():
        return files
    if split != "test" and {"train", "test"} <= set(splits) and "dev" not in splits:
        training = [file for file in files if file.split == "train"]
        dev = training[_HELD_OUT - 1 :: _HELD_OUT]
        return dev if split == "dev" else [file for file in training if file not in dev]
    if split not in splits:
        raise InputError(f"{path} has no split {split!r}; it has {', '.join(splits)}.")
    return [file for file in files if file.split == split]

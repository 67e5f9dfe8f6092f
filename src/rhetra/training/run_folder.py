"""Starting and reopening runs. A run keeps its recipe and its data, so it needs nothing else."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

from rhetra.document import Document, name_of
from rhetra.errors import InputError
from rhetra.files import write_whole
from rhetra.formats.corpora import find_entries, read, splits_of
from rhetra.text.positions import is_masked, solid
from rhetra.training.loop import Data
from rhetra.training.recipe import Recipe, recipe_from
from rhetra.training.run import Run
from rhetra.treebanks import write

_RUN_FILE = "run.json"
_FORMAT, _VERSION = "rhetra-run", 1


def gather(paths: Sequence[Path], split: str) -> list[Document]:
    """The documents of all the paths; a corpus that has splits gives only this one."""
    documents = []
    for path in paths:
        has_splits = path.is_dir() and splits_of(find_entries(path))
        documents += read(path, split=split if has_splits else None)
    return [replace(d, signals=None, secondary_edges=None) for d in documents if d.text.strip()]


def start_run(folder: Path, recipe: Recipe, data: Data) -> Run:
    """A new run, or the one that the same call began earlier."""
    _check(data)
    if (folder / _RUN_FILE).exists():
        if _read(folder) != (recipe, data):
            raise InputError(
                f"{folder} holds a run with another recipe or other data; choose a new folder."
            )
        return Run(folder, recipe, data)
    run = Run(folder, recipe, data)
    for split, documents in data._asdict().items():
        write(documents, folder / f"{split}.jsonl")
    table = {"format": _FORMAT, "version": _VERSION, "recipe": asdict(recipe)}
    write_whole(folder / _RUN_FILE, json.dumps(table, indent=1).encode())
    return run


def open_run(folder: Path) -> Run:
    return Run(folder, *_read(folder))


def _read(folder: Path) -> tuple[Recipe, Data]:
    path = folder / _RUN_FILE
    try:
        table = json.loads(path.read_bytes())
        found, recipe = (table["format"], table["version"]), table["recipe"]
    except (OSError, ValueError, KeyError, TypeError):
        raise InputError(
            f"{path} is missing or damaged; give a folder that `rhetra train` made."
        ) from None
    if found != (_FORMAT, _VERSION):
        raise InputError(f"{path} is {found[0]} version {found[1]}; upgrade Rhetra.")
    data = Data(read(folder / "train.jsonl"), read(folder / "dev.jsonl"))
    return recipe_from(recipe, str(path)), data


def _check(data: Data) -> None:
    for document in (*data.train, *data.dev):
        if is_masked(document.text):
            raise InputError(
                f"The document {name_of(document)} has underscores in place of its words, so "
                "nothing can be learned from it; restore its text with its corpus's script."
            )
    if not any(document.edus for document in data.train):
        raise InputError("No training document has EDUs; add a treebank with --train.")
    if not data.dev:
        raise InputError("There are no dev documents; give some with --dev.")
    seen = {solid(document.text) for document in data.train}
    for document in data.dev:
        if solid(document.text) in seen:
            raise InputError(
                f"The document {name_of(document)} is in both train and dev, which would make dev "
                "scores too good; take it out of one."
            )

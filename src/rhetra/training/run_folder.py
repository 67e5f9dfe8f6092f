"""Starting and reopening runs. A run keeps its recipe and its data."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, Protocol

from rhetra._helpers.files import write_whole
from rhetra.errors import InputError
from rhetra.inference.model_folder import BUNDLED
from rhetra.text.language import is_plainly_not_english
from rhetra.training import documents
from rhetra.training.objectives import Data
from rhetra.training.papers import tagged
from rhetra.training.recipe import PATH_KEYS, Recipe, SyntaxRecipe
from rhetra.training.recipe_files import recipe_from
from rhetra.training.run import Run

_RUN_FILE = "run.json"
_FORMAT, _VERSION = "rhetra-run", 1


class DataKind(Protocol):
    """A module that knows one kind of training data. Each item has a `text`."""

    def gather(self, path: Path, split: str) -> Sequence[Any]: ...
    def prepare(self, recipe: Recipe, data: Data) -> Data: ...
    def describe(self, items: Sequence[Any], /) -> dict[str, int]: ...
    def to_json(self, item: Any, /) -> Any: ...
    def from_json(self, table: Any, /) -> Any: ...


def data_kind(recipe: Recipe) -> DataKind:
    if isinstance(recipe, SyntaxRecipe):
        return tagged
    return documents


def gather(recipe: Recipe, train: Sequence[Path], dev: Sequence[Path]) -> Data:
    """A corpus that has splits gives each side only its own."""
    kind = data_kind(recipe)
    sides = (("train", train), ("dev", dev))
    return Data(*([i for p in paths for i in kind.gather(p, split)] for split, paths in sides))


def start_run(folder: Path, recipe: Recipe, data: Data, device: str = "cpu") -> Run:
    """A new run, or the one that the same call began earlier. The data is checked first."""
    recipe = _settled(recipe, data)
    kind = data_kind(recipe)
    data = kind.prepare(recipe, data)
    if (folder / _RUN_FILE).exists():
        if _read(folder) != (recipe, data):
            raise InputError(
                f"{folder} holds a run with another recipe or other data; choose a new folder."
            )
        return Run(folder, recipe, data, device)
    if folder.is_file() or any(folder.glob("*.safetensors")):
        raise InputError(f"{folder} holds files that are not a run's; choose a new folder.")
    run = Run(folder, recipe, data, device)
    table = {"format": _FORMAT, "version": _VERSION, "recipe": asdict(recipe)}
    table |= {split: list(map(kind.to_json, items)) for split, items in data._asdict().items()}
    write_whole(folder / _RUN_FILE, json.dumps(table).encode())
    return run


def open_run(folder: Path) -> Run:
    return Run(folder, *_read(folder))


def _settled(recipe: Recipe, data: Data) -> Recipe:
    """With its language known, and with paths that hold from any working folder."""
    values = {key: getattr(recipe, key, "") for key in PATH_KEYS}
    changes: dict[str, Any] = {
        key: str(Path(value).resolve())
        for key, value in values.items()
        if value and value not in BUNDLED and Path(value).exists()
    }
    if recipe.language == "auto":
        sample = data.train[:: max(1, len(data.train) // 200)]
        text = " ".join(item.text[:200] for item in sample)
        changes["language"] = "und" if is_plainly_not_english(text) else "en"
    return replace(recipe, **changes)


def _read(folder: Path) -> tuple[Recipe, Data]:
    path = folder / _RUN_FILE
    try:
        table = json.loads(path.read_bytes())
        if (table["format"], table["version"]) != (_FORMAT, _VERSION):
            raise InputError(f"{path} is of version {table['version']}; upgrade Rhetra.")
        recipe = recipe_from(table["recipe"], str(path))
        from_json = data_kind(recipe).from_json
        return recipe, Data(*(list(map(from_json, table[split])) for split in Data._fields))
    except (OSError, json.JSONDecodeError, UnicodeError, KeyError, TypeError):
        raise InputError(
            f"{path} is missing or damaged; give a folder that `rhetra train` made."
        ) from None

"""Starting and reopening runs. A run keeps its recipe and its data."""

import json
import warnings
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from rhetra._helpers.files import write_whole
from rhetra.errors import InputError, RhetraWarning
from rhetra.inference.locating import is_model_name
from rhetra.text.language import is_plainly_not_english
from rhetra.training.core.objectives import TrainingData
from rhetra.training.data import documents
from rhetra.training.papers import tagged
from rhetra.training.recipes.files import recipe_from
from rhetra.training.recipes.keys import PATH_KEYS, KotoRecipe, Recipe, SyntaxRecipe
from rhetra.training.runs.run import Run

_RUN_FILE = "run.json"
_FORMAT, _VERSION = "rhetra-run", 2
# Their defaults were others in runs of version 1.
_CHANGED_KEYS = ("split_loss", "standardise")


class DataKind(Protocol):
    """A module that knows one kind of training data. Each item has a `text`."""

    def gather(self, path: Path, split: str, encoding: str | None) -> Sequence[Any]: ...
    def prepare(self, recipe: Recipe, data: TrainingData) -> TrainingData: ...
    def describe(self, items: Sequence[Any], /) -> dict[str, int]: ...
    def to_json(self, item: Any, /) -> Any: ...
    def from_json(self, table: Any, /) -> Any: ...


class _StoredRun(NamedTuple):
    """What a run's folder says about the run that began there."""

    version: int
    recipe: Recipe
    data: TrainingData


def data_kind(recipe: Recipe) -> DataKind:
    """Tagged sentences for the `syntax` recipe, and documents for the others."""
    if isinstance(recipe, SyntaxRecipe):
        return tagged
    return documents


def gather(
    recipe: Recipe, train: Sequence[Path], dev: Sequence[Path], encoding: str | None = None
) -> TrainingData:
    """A corpus that has splits gives each side only its own."""
    kind = data_kind(recipe)
    sides = (("train", train), ("dev", dev))
    return TrainingData(
        *([i for p in paths for i in kind.gather(p, split, encoding)] for split, paths in sides)
    )


def start_run(folder: Path, recipe: Recipe, data: TrainingData, device: str = "cpu") -> Run:
    """A new run, or the one that the same call began earlier. The data is checked first."""
    recipe = _settled(recipe, data)
    kind = data_kind(recipe)
    data = kind.prepare(recipe, data)
    if (folder / _RUN_FILE).exists():
        stored = _read(folder)
        if not _is_same_run(stored, recipe, data):
            raise InputError(
                f"{folder} holds a run with another recipe or other data; choose a new folder."
            )
        if (stored.recipe, stored.data) != (recipe, data):
            _warn_of_earlier_release(folder, stored.recipe, recipe)
        return Run(folder, stored.recipe, stored.data, device)
    if folder.is_file() or any(folder.glob("*.safetensors")):
        raise InputError(f"{folder} holds files that are not a run's; choose a new folder.")
    run = Run(folder, recipe, data, device)
    table = {"format": _FORMAT, "version": _VERSION, "recipe": asdict(recipe)}
    table |= {split: list(map(kind.to_json, items)) for split, items in data._asdict().items()}
    write_whole(folder / _RUN_FILE, json.dumps(table).encode())
    return run


def open_run(folder: Path) -> Run:
    """The run in a folder, on the CPU, with the recipe and data that it keeps."""
    stored = _read(folder)
    return Run(folder, stored.recipe, stored.data)


def _is_same_run(stored: _StoredRun, recipe: Recipe, data: TrainingData) -> bool:
    """An earlier release had other defaults, and may have laid the same texts out differently."""
    if stored.version == _VERSION:
        return (stored.recipe, stored.data) == (recipe, data)
    former = {
        key: getattr(stored.recipe, key) for key in _CHANGED_KEYS if hasattr(stored.recipe, key)
    }
    return asdict(stored.recipe) == asdict(recipe) | former and _texts(stored.data) == _texts(data)


def _texts(data: TrainingData) -> list[list[str]]:
    return [sorted("".join(item.text.split()) for item in side) for side in data]


def _warn_of_earlier_release(folder: Path, stored: Recipe, asked: Recipe) -> None:
    kept = [
        f"{key}={value}" for key, value in asdict(stored).items() if value != asdict(asked)[key]
    ]
    warnings.warn(
        f"An earlier release began {folder}, so it goes on with "
        f"{' and '.join([*kept, 'its own copy of the data'])}; use a new folder to start anew.",
        RhetraWarning,
        stacklevel=1,
    )


def _settled(recipe: Recipe, data: TrainingData) -> Recipe:
    """With its language known, and with paths that hold from any working folder."""
    values = {key: getattr(recipe, key, "") for key in PATH_KEYS}
    changes: dict[str, Any] = {
        key: str(Path(value).resolve())
        for key, value in values.items()
        if value and not is_model_name(value) and Path(value).exists()
    }
    if recipe.language == "auto":
        sample = data.train[:: max(1, len(data.train) // 200)]
        text = " ".join(item.text[:200] for item in sample)
        changes["language"] = "und" if is_plainly_not_english(text) else "en"
    return replace(recipe, **changes)


def _read(folder: Path) -> _StoredRun:
    path = folder / _RUN_FILE
    try:
        table = json.loads(path.read_bytes())
        if table["format"] != _FORMAT or table["version"] not in (1, _VERSION):
            raise InputError(f"{path} is of version {table['version']}; upgrade Rhetra.")
        recipe = recipe_from(table["recipe"], str(path))
        if isinstance(recipe, KotoRecipe) and "split_loss" not in table["recipe"]:
            recipe = replace(recipe, split_loss="printed")  # version 1 had no other
        from_json = data_kind(recipe).from_json
        data = TrainingData(*(list(map(from_json, table[split])) for split in TrainingData._fields))
        return _StoredRun(table["version"], recipe, data)
    except (OSError, json.JSONDecodeError, UnicodeError, KeyError, TypeError):
        raise InputError(
            f"{path} is missing or damaged; give a folder that `rhetra train` made."
        ) from None

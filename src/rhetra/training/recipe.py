"""A recipe: the model's shape, and the stages that train its parts."""

import sys
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, TypeVar

from rhetra.errors import InputError
from rhetra.text.encoding import decode, read_bytes

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

_BUILT_IN = Path(__file__).with_name("recipes")


@dataclass(frozen=True, kw_only=True)
class Stage:
    name: str
    parts: list[str]
    """Of `encoder`, `units`, `trees` and `links`; `trees.0` is one member of an ensemble."""
    epochs: int
    head_rate: float = 1e-3
    encoder_rate: float = 1e-4
    layer_decay: float = 0.85
    """Each encoder layer's rate is this share of the rate of the layer above it."""
    weight_decay: float = 0.01
    warm_up: float = 0.08
    """The share of the steps over which the rates rise. Then they fall to zero."""
    oracle_alpha: float = 0.65
    oracle_from: float = 0.2
    """The share of the steps after which the dynamic oracle takes over from the static."""
    without_paragraphs: float = 0.4
    """The chance that a document is shown with its paragraph breaks removed."""


@dataclass(frozen=True, kw_only=True)
class Recipe:
    encoder: str
    language: str
    layers: int
    frozen_layers: int
    mixed_layers: list[int]
    stages: list[Stage]
    window: int = 224
    tree_heads: int = 1
    link_heads: int = 1
    dropout: float = 0.3
    seed: int = 0
    notes: str = ""
    """For the model's card: its data, licences and limits."""


def load_recipe(name: str) -> Recipe:
    """A built-in recipe by its name, or a TOML file."""
    built_in = {path.stem: path for path in _BUILT_IN.glob("*.toml")}
    path = built_in.get(name, Path(name))
    if not path.is_file():
        raise InputError(f"No recipe {name!r}; give a TOML file or one of: {', '.join(built_in)}.")
    try:
        return recipe_from(tomllib.loads(decode(read_bytes(path), str(path))), str(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from None


def recipe_from(table: dict[str, Any], place: str) -> Recipe:
    stages = [
        _build(Stage, stage, f"{place}, stage {number}")
        for number, stage in enumerate(table.get("stages", []), 1)
    ]
    recipe = _build(Recipe, {**table, "stages": stages}, place)
    if not stages or len({stage.name for stage in stages}) < len(stages):
        raise InputError(f"{place}: give one [[stages]] table or more, each with its own name.")
    if not 0 <= recipe.frozen_layers <= min(recipe.mixed_layers, default=-1) or (
        max(recipe.mixed_layers) != recipe.layers
    ):
        raise InputError(
            f"{place}: mixed_layers must start at frozen_layers or above, and end at layers."
        )
    return recipe


_Table = TypeVar("_Table", Stage, Recipe)


def _build(kind: type[_Table], table: dict[str, Any], place: str) -> _Table:
    types = {field.name: getattr(field.type, "__origin__", field.type) for field in fields(kind)}
    for key, value in table.items():
        if key not in types:
            raise InputError(f"{place}: {key!r} is unknown; the keys are {', '.join(types)}.")
        expected: Any = types[key]
        if not isinstance(value, (int, float) if expected is float else expected):
            raise InputError(
                f"{place}: {key} is {value!r}, but must be of type {expected.__name__}."
            )
    try:
        return kind(**table)
    except TypeError as error:
        raise InputError(f"{place}: {str(error).partition('() ')[2]}.") from None

"""Reading a recipe, changing its keys, and checking them."""

import math
import sys
from collections.abc import Sequence
from dataclasses import MISSING, fields
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args, get_origin

from rhetra.errors import InputError
from rhetra.text.encoding import read_text
from rhetra.training.recipes.keys import ARCHITECTURES, MultitaskRecipe, Recipe, Stage

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

_BUILT_IN = Path(__file__).parent
_SHARES = (
    "dropout",
    "masking",
    "warm_up",
    "oracle_alpha",
    "oracle_from",
    "without_paragraphs",
    "pruned_by",
)
_LEAST = {
    "seed": 0,
    "patience": 0,
    "frozen_layers": 0,
    "vector_words": 0,
    "window": 8,
    "projection_width": 0,
    "adapter_rank": 0,
    "attention_heads": 0,
    "feed_forward_units": 0,
}
_KINDS = {int: "a whole number", float: "a number", bool: "true or false", str: "a string"}

_Table = TypeVar("_Table", bound=Stage | Recipe)


def load_recipe(name: str, changes: Sequence[str] = ()) -> Recipe:
    """A built-in recipe or a TOML file, with each `KEY=VALUE` of `changes` applied in turn."""
    built_in = {path.stem: path for path in sorted(_BUILT_IN.glob("*.toml"))}
    path = built_in.get(name, Path(name))
    if not path.is_file():
        raise InputError(f"No recipe {name!r}; give a TOML file or one of: {', '.join(built_in)}.")
    try:
        table = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from None
    place = f"Recipe {name}"
    for change in changes:
        _change(table, change, place)
    return recipe_from(table, place)


def recipe_from(table: dict[str, Any], place: str) -> Recipe:
    """Check a recipe's table. `place` names it in errors."""
    stages = [
        _build(Stage, stage, f"{place}, stage {number}")
        for number, stage in enumerate(_stage_tables(table, place), 1)
    ]
    names = {stage.name for stage in stages if stage.name.replace("-", "_").isidentifier()}
    if len(names) < len(stages):
        raise InputError(f"{place}: give each stage its own name, of letters, digits and hyphens.")
    kind = _architecture(table, place)
    recipe = _build(kind, {"architecture": "shared-encoder", **table, "stages": stages}, place)
    if isinstance(recipe, MultitaskRecipe) and (conflict := _conflict(recipe)):
        raise InputError(f"{place}: {conflict}.")
    return recipe


def _conflict(recipe: MultitaskRecipe) -> str | None:
    """What is wrong with keys that are each right by themselves."""
    lowest, highest = min(recipe.mixed_layers, default=-1), max(recipe.mixed_layers, default=-1)
    if lowest < recipe.frozen_layers or highest != recipe.layers:
        return "mixed_layers must start at frozen_layers or above, and end at layers"
    if recipe.int8 and recipe.bfloat16:
        return "choose int8 or bfloat16, not both"
    if recipe.is_pruned and recipe.adapter_rank:
        return "adapters leave an encoder whole, so set attention_heads and feed_forward_units to 0"
    pruning = [stage for stage in recipe.stages if stage.pruned_by]
    if recipe.is_pruned and not any("encoder" in stage.parts for stage in pruning):
        return "to prune, give pruned_by to a stage that trains the encoder"
    if any(stage.pruned_by <= stage.warm_up for stage in pruning):
        return "pruning starts after the warm-up, so pruned_by must be more than warm_up"
    return None


def _architecture(table: dict[str, Any], place: str) -> type[Recipe]:
    name = str(table.get("architecture", "shared-encoder"))
    if name not in ARCHITECTURES:
        raise InputError(f"{place}: architecture is {name!r}; use {', '.join(ARCHITECTURES)}.")
    return ARCHITECTURES[name]


def _stage_tables(table: dict[str, Any], place: str) -> list[dict[str, Any]]:
    stages = table.get("stages")
    if not stages or not isinstance(stages, list) or not all(isinstance(s, dict) for s in stages):
        raise InputError(f"{place}: give one [[stages]] table or more.")
    return stages


def _change(table: dict[str, Any], change: str, place: str) -> None:
    """A stage's key changes in every stage, unless it is written `STAGE.KEY`."""
    path, equals, text = change.partition("=")
    if not equals:
        raise InputError(f"{change!r} has no value; write --set KEY=VALUE.")
    stage, _, key = path.strip().rpartition(".")
    stages = _stage_tables(table, place)
    targets = [s for s in stages if s.get("name") == stage or not stage]
    if not targets:
        names = ", ".join(str(s.get("name")) for s in stages)
        raise InputError(f"{place} has no stage {stage!r}; its stages are {names}.")
    types = _types(Stage)
    if not stage and key not in types:
        targets, types = [table], _types(_architecture(table, place)) | types
    if key not in types:
        raise InputError(f"{place} has no key {key!r}; its keys are {', '.join(types)}.")
    value: Any = text
    try:
        if types[key] is not str:
            value = tomllib.loads(f"value = {text.lower()}")["value"]
    except tomllib.TOMLDecodeError:
        pass  # a choice, or a wrong value that `_build` will name
    for target in targets:
        target[key] = value


def _types(kind: type[Any]) -> dict[str, Any]:
    return {field.name: field.type for field in fields(kind)}


def _build(kind: type[_Table], table: dict[str, Any], place: str) -> _Table:
    types = _types(kind)
    for key, value in table.items():
        if key not in types:
            raise InputError(f"{place}: {key!r} is unknown; the keys are {', '.join(types)}.")
        if wanted := _wanted(key, value, types[key]):
            raise InputError(f"{place}: {key} is {value!r}, but must be {wanted}.")
    for field in fields(kind):
        if field.name not in table and field.default is field.default_factory is MISSING:
            raise InputError(f"{place}: {field.name} is missing; give it.")
    return kind(**table)


def _wanted(key: str, value: Any, kind: Any) -> str | None:
    """What the value should be, unless it is that."""
    if get_origin(kind) is Literal:
        return None if value in get_args(kind) else f"one of {', '.join(get_args(kind))}"
    if get_origin(kind) is list:
        (item,) = get_args(kind)
        fits = isinstance(value, list) and all(isinstance(each, item) for each in value)
        return None if fits else f"a list, each item {_KINDS.get(item)}"
    if type(value) is not kind and (kind, type(value)) != (float, int):
        return _KINDS[kind]
    if key.endswith(_SHARES):
        return None if 0 <= value <= 1 else "from 0 to 1"
    least = _LEAST.get(key, 1 if kind is int else 0)
    return f"{least} or more" if kind in (int, float) and not least <= value < math.inf else None

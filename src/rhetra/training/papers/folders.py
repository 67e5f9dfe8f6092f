"""Building the models that run on torch, and their model folders."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import safetensors.torch
import torch

from rhetra.errors import ModelError
from rhetra.inference.locating import locate
from rhetra.inference.model_folder import (
    MANIFEST,
    read_manifest,
    reading,
    verify,
    write_manifest,
)
from rhetra.training.core.devices import choose_device
from rhetra.training.papers.bilinear import BilinearLinker
from rhetra.training.papers.koto import KotoParser
from rhetra.training.papers.model import Inventory, PaperModel
from rhetra.training.papers.syntax import SyntaxParser
from rhetra.training.recipes.files import recipe_from
from rhetra.training.recipes.keys import BilinearRecipe, KotoRecipe, Recipe, SyntaxRecipe

INVENTORY, WEIGHTS = "inventory.json", "weights.safetensors"


def build_model(recipe: Recipe, inventory: Inventory, train: Sequence[Any] = ()) -> PaperModel:
    """Ready to train, from `train` and an empty inventory; or else ready for stored weights."""
    if isinstance(recipe, SyntaxRecipe):
        return SyntaxParser(recipe, inventory, train)
    if isinstance(recipe, BilinearRecipe):
        return BilinearLinker(recipe, inventory)
    assert isinstance(recipe, KotoRecipe)
    syntax = None
    # The parser keeps its own copy, so its folder needs no other.
    if "syntax" in inventory:
        syntax = build_model(recipe_from(inventory["syntax"][0], INVENTORY), inventory["syntax"][1])
    elif recipe.syntax:
        folder = locate(recipe.syntax, None)
        syntax = open_syntax_model(folder)
        inventory["syntax"] = [read_manifest(folder).recipe, syntax.inventory]
    assert syntax is None or isinstance(syntax, SyntaxParser)
    return KotoParser(recipe, inventory, syntax, train)


def open_paper_model(folder: Path, device: str = "cpu", threads: int | None = None) -> PaperModel:
    """Load and verify an exported model."""
    manifest = read_manifest(folder)
    verify(folder, manifest)
    with reading(folder / INVENTORY):
        inventory = json.loads((folder / INVENTORY).read_bytes())
    with reading(folder / MANIFEST):
        model = build_model(recipe_from(manifest.recipe, "its recipe"), inventory)
        model.load_state_dict(safetensors.torch.load_file(folder / WEIGHTS))
    if threads is not None:
        torch.set_num_threads(threads)
    return model.to(choose_device(device)).eval()


def open_syntax_model(folder: Path) -> SyntaxParser:
    """As `open_paper_model`, but refuses a model of any other recipe."""
    if (architecture := read_manifest(folder).architecture) != "syntax":
        raise ModelError(f"{folder} is a {architecture} model; give one of the `syntax` recipe.")
    model = open_paper_model(folder)
    assert isinstance(model, SyntaxParser)
    return model


def save_paper_model(model: PaperModel, recipe: Recipe, folder: Path) -> None:
    """Write its inventory, its weights and a first manifest."""
    (folder / INVENTORY).write_text(json.dumps(model.inventory), encoding="utf-8")
    weights = {name: weight.cpu().contiguous() for name, weight in model.state_dict().items()}
    (folder / WEIGHTS).write_bytes(safetensors.torch.save(weights))
    write_manifest(folder, recipe.architecture, {}, recipe=asdict(recipe))

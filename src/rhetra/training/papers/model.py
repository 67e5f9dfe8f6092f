"""What the models that run on torch have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import nn

from rhetra.document import Document
from rhetra.training.core.objectives import Task
from rhetra.training.recipes.keys import Recipe, Stage

Inventory = dict[str, Any]
"""As JSON, all that fixes a model's shape besides its recipe: labels, vocabularies and the like."""


class PaperModel(nn.Module, ABC):
    """Built from training data, when it fills its inventory, or else from a stored inventory."""

    summary: str

    def __init__(self, recipe: Recipe, inventory: Inventory) -> None:
        super().__init__()
        self.language, self.inventory = recipe.language, inventory

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @abstractmethod
    def task(self, stage: Stage) -> Task: ...

    @abstractmethod
    def annotate(self, units: Document) -> Document:
        """The document with the layer that this model gives."""

    def prepare_training(self, cache: Path) -> None:
        """Take the savings that are for training alone: the cache of frozen layers, bfloat16."""

    def calibrate(self, dev: Sequence[Any]) -> None:
        """Fit to dev whatever training leaves open, and keep it in the inventory."""

"""A run of one of the models that stay on torch. Each stage trains the whole model."""

import json
from pathlib import Path

from torch import Tensor

from rhetra._helpers.files import write_whole
from rhetra.training.core.objectives import Task, TrainingData
from rhetra.training.papers.folders import (
    INVENTORY,
    build_model,
)
from rhetra.training.recipes.keys import Recipe, Stage


class PaperLearner:
    """The `Learner` of the papers' recipes and of `syntax`."""

    def __init__(
        self, recipe: Recipe, data: TrainingData, folder: Path, device: str, is_finished: bool
    ) -> None:
        """A finished run needs neither its encoder, nor its vectors, nor its syntax model."""
        self.recipe, self.data, self._inventory_file = recipe, data, folder / INVENTORY
        self.stages, self.cache = recipe.stages, folder / "cache"
        if is_finished:
            self.model = build_model(recipe, json.loads(self._inventory_file.read_bytes()))
        else:
            self.model = build_model(recipe, {}, data.train)
        self.model.to(device).eval()

    def begin(self) -> None:
        write_whole(self._inventory_file, json.dumps(self.model.inventory).encode())

    def task(self, stage: Stage) -> Task:
        self.model.prepare_training(self.cache)
        return self.model.task(stage)

    def weights(self, stage: Stage) -> dict[str, Tensor]:
        return self.model.state_dict()

    def restore(self, stage: Stage, weights: dict[str, Tensor]) -> None:
        self.model.load_state_dict(weights)

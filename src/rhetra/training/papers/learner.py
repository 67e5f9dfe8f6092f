"""A run of one of the models that stay on torch. Each stage trains the whole model."""

import json
from pathlib import Path

from torch import Tensor

from rhetra._helpers.files import write_whole
from rhetra.training.learner import Exported
from rhetra.training.objectives import Data, Lesson
from rhetra.training.papers.folders import (
    INVENTORY,
    build_model,
    open_paper_model,
    save_paper_model,
)
from rhetra.training.recipe import Recipe, Stage


class PaperLearner:
    def __init__(
        self, recipe: Recipe, data: Data, folder: Path, device: str, is_finished: bool
    ) -> None:
        """A finished run needs neither its encoder, nor its vectors, nor its syntax model."""
        self._recipe, self._data, self._inventory_file = recipe, data, folder / INVENTORY
        self.stages = recipe.stages
        if is_finished:
            self.model = build_model(recipe, json.loads(self._inventory_file.read_bytes()))
        else:
            self.model = build_model(recipe, {}, data.train)
        self.model.to(device).eval()

    def begin(self) -> None:
        write_whole(self._inventory_file, json.dumps(self.model.inventory).encode())

    def lesson(self, stage: Stage) -> Lesson:
        return self.model.lesson(stage)

    def weights(self, stage: Stage) -> dict[str, Tensor]:
        return self.model.state_dict()

    def restore(self, stage: Stage, weights: dict[str, Tensor]) -> None:
        self.model.load_state_dict(weights)

    def export(self, folder: Path) -> Exported:
        self.model.eval().calibrate(self._data.dev)
        save_paper_model(self.model, self._recipe, folder)
        objective = open_paper_model(folder).lesson(self.stages[-1]).objective
        scores = objective.score(objective.examples(self._data.dev))
        return Exported({"language": self._recipe.language}, scores, scores, self.model.summary)

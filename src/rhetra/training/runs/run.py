"""A run: a recipe's model, trained stage by stage, with each stage's weights in a folder."""

import json
import time
from collections.abc import Callable
from pathlib import Path

import safetensors.torch
import torch

from rhetra._helpers.files import write_whole
from rhetra.training.core.learner import Learner
from rhetra.training.core.loop import Epoch, Step, kept_epoch, train_stage
from rhetra.training.core.objectives import TrainingData
from rhetra.training.multitask.learner import MultitaskLearner
from rhetra.training.papers.learner import PaperLearner
from rhetra.training.recipes.keys import MultitaskRecipe, Recipe, Stage
from rhetra.training.runs.curve import draw_curve

CURVE = "curve.png"
_SECONDS_A_DRAWING = 10  # on a small treebank, an epoch is quicker than a drawing


class Run:
    """Opening a run builds its model, with the weights of the stages that are finished."""

    def __init__(
        self, folder: Path, recipe: Recipe, data: TrainingData, device: str = "cpu"
    ) -> None:
        self.folder, self.recipe, self.data = folder, recipe, data
        torch.manual_seed(recipe.seed)
        self.learner: Learner
        if isinstance(recipe, MultitaskRecipe):
            self.learner = MultitaskLearner(recipe, data, folder, device)
        else:
            is_finished = all(map(self._is_done, recipe.stages))
            self.learner = PaperLearner(recipe, data, folder, device, is_finished)
        finished = [stage for stage in self.learner.stages if self._is_done(stage)]
        if not finished:
            self.learner.begin()
        for stage in finished:
            self.learner.restore(
                stage, safetensors.torch.load_file(self._file(stage, "safetensors"))
            )

    def unfinished(self) -> list[Stage]:
        return [stage for stage in self.learner.stages if not self._is_done(stage)]

    def train(self, stage: Stage, report: Callable[[Step], None] = lambda step: None) -> None:
        drawn = time.monotonic()

        def record(step: Step) -> None:
            nonlocal drawn
            if step.history is not None and time.monotonic() > drawn + _SECONDS_A_DRAWING:
                self._save_history(stage, step.history)
                drawn = time.monotonic()
            report(step)

        checkpoint = self._file(stage, "checkpoint")
        task, seed = self.learner.task(stage), self.recipe.seed
        history = train_stage(
            stage, task, self.data, seed=seed, checkpoint=checkpoint, report=record
        )
        self._save_history(stage, history)
        weights = {name: w.cpu().contiguous() for name, w in self.learner.weights(stage).items()}
        write_whole(self._file(stage, "safetensors"), safetensors.torch.save(weights))
        checkpoint.unlink()

    def histories(self) -> dict[str, list[Epoch]]:
        files = {stage.name: self._file(stage, "history.json") for stage in self.learner.stages}
        return {
            name: [Epoch(**epoch) for epoch in json.loads(path.read_bytes())]
            for name, path in files.items()
            if path.exists()
        }

    def dev_scores(self) -> dict[str, float]:
        """Of the weights that were kept; a later stage's replace an earlier one's."""
        histories = self.histories()
        scores: dict[str, float] = {}
        for stage in self.learner.stages:
            if history := histories.get(stage.name):
                scores |= history[kept_epoch(stage, history)].scores
        return scores

    def _save_history(self, stage: Stage, history: list[Epoch]) -> None:
        table = [epoch._asdict() for epoch in history]
        write_whole(self._file(stage, "history.json"), json.dumps(table, indent=1).encode())
        write_whole(self.folder / CURVE, draw_curve(self.histories()))

    def _is_done(self, stage: Stage) -> bool:
        return self._file(stage, "safetensors").exists()

    def _file(self, stage: Stage, suffix: str) -> Path:
        return self.folder / f"{stage.name}.{suffix}"

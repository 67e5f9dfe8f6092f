"""What a stage learns from, and how it is scored. The loop knows only this interface."""

import random
from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from torch import Tensor, nn

from rhetra.training.recipes.keys import Stage


class Objective(Protocol):
    """A loss, with the examples that it applies to and its dev scores."""

    def examples(self, data: Sequence[Any], /) -> Sequence[Any]:
        """What it can learn from: the documents that have its layers, or batches of sentences."""

    def loss(self, example: Any, progress: float, rng: random.Random, /) -> Tensor:
        """`progress` is the share of the stage that is done."""

    def score(self, examples: Sequence[Any], /) -> dict[str, float]:
        """Scores by the decoding that users run. Early stopping watches the last."""


class ParameterGroup(NamedTuple):
    """Parameters that share a learning rate."""

    module: nn.Module
    rate: float


def layer_groups(layers: Sequence[nn.Module], stage: Stage) -> list[ParameterGroup]:
    """From the top layer down, each at `layer_decay` times the rate of the one above it."""
    return [
        ParameterGroup(layer, stage.encoder_rate * stage.layer_decay**depth)
        for depth, layer in enumerate(reversed(layers))
    ]


class Task(NamedTuple):
    """What the loop gets for one stage: an objective, and the parameters to train on it."""

    objective: Objective
    groups: Sequence[ParameterGroup]


class TrainingData(NamedTuple):
    """Documents, or for the syntax recipe tagged sentences."""

    train: Sequence[Any]
    dev: Sequence[Any]

"""What a run needs from an architecture."""

from collections.abc import Sequence
from typing import Protocol

from torch import Tensor

from rhetra.training.core.objectives import Task
from rhetra.training.recipes.keys import Stage


class Learner(Protocol):
    """A model in training, which can set each stage its task and keep its weights."""

    @property
    def stages(self) -> Sequence[Stage]:
        """Those that the data can teach."""

    def begin(self) -> None:
        """Whatever must come before the first stage."""

    def task(self, stage: Stage) -> Task:
        """What the loop is to train in this stage."""

    def weights(self, stage: Stage) -> dict[str, Tensor]:
        """All that the stage changed."""

    def restore(self, stage: Stage, weights: dict[str, Tensor]) -> None:
        """Take back the weights of a finished stage."""

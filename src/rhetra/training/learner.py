"""What a run and its export need from an architecture."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from torch import Tensor

from rhetra.training.objectives import Lesson
from rhetra.training.recipe import Stage


class Exported(NamedTuple):
    settings: dict[str, Any]
    """For the manifest."""
    scores: dict[str, float]
    """On dev, of the model as it was read back from the folder."""
    comparable: dict[str, float]
    """The same before calibration, as training scores them."""
    summary: str
    """For the card."""


class Learner(Protocol):
    @property
    def stages(self) -> Sequence[Stage]:
        """Those that the data can teach."""

    def begin(self) -> None:
        """Whatever must come before the first stage."""

    def lesson(self, stage: Stage) -> Lesson: ...

    def weights(self, stage: Stage) -> dict[str, Tensor]:
        """All that the stage changed."""

    def restore(self, stage: Stage, weights: dict[str, Tensor]) -> None: ...

    def export(self, folder: Path) -> Exported:
        """Write the model's files into an empty folder."""

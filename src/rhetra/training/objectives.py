"""What a stage learns from, and how it is scored. The loop knows only this interface."""

import random
from collections.abc import Sequence
from typing import Protocol

from torch import Tensor

from rhetra.document import Document


class Objective(Protocol):
    def accepts(self, document: Document) -> bool:
        """Whether the document has the layers that this objective learns."""

    def loss(self, document: Document, progress: float, rng: random.Random) -> Tensor:
        """One step's loss; `progress` is the share of the stage that is done."""

    def score(self, documents: Sequence[Document]) -> dict[str, float]:
        """Scores by the decoding that users run."""

"""The head that finds where EDUs and sentences start."""

import torch
from torch import Tensor, nn
from torch.nn import functional

_HIDDEN = 192


class UnitHead(nn.Module):
    """A small network over each token and its two neighbours."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.dropout = nn.Dropout(0.1)
        self.project = nn.Linear(width, _HIDDEN)
        self.mix = nn.Linear(3 * _HIDDEN, _HIDDEN)
        self.output = nn.Linear(_HIDDEN, 2)

    def forward(self, vectors: Tensor) -> Tensor:
        """[tokens, width] to EDU and sentence logits [tokens, 2], from each token's neighbours."""
        states = functional.pad(functional.gelu(self.project(self.dropout(vectors))), (0, 0, 1, 1))
        around = torch.cat([states[:-2], states[1:-1], states[2:]], dim=1)
        logits: Tensor = self.output(self.dropout(functional.gelu(self.mix(around))))
        return logits

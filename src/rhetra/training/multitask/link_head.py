"""The head that scores topic links."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from rhetra.inference.linking import COHESION_FEATURES, REACH

# Set by hand; no search for better values is on record.
_HIDDEN = 64
_INPUT_DROPOUT_FACTOR = 1.7
_DISTANCES = 8
_IMPOSSIBLE = -1e4


class LinkHead(nn.Module):
    """Scores each sentence against the later ones, from vectors, shared words and distance."""

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.input_dropout = nn.Dropout(min(0.9, _INPUT_DROPOUT_FACTOR * dropout))
        self.dropout = nn.Dropout(dropout)
        self.project = nn.Linear(2 * width, _HIDDEN)
        self.norm = nn.LayerNorm(_HIDDEN)
        self.neighbours = nn.Linear(2 * COHESION_FEATURES, _HIDDEN)
        self.lstm = nn.LSTM(_HIDDEN, _HIDDEN // 2, bidirectional=True)
        self.source = nn.Linear(2 * _HIDDEN, _HIDDEN)
        self.target = nn.Linear(2 * _HIDDEN, _HIDDEN)
        self.cohesion = nn.Linear(COHESION_FEATURES, _HIDDEN)
        self.distance = nn.Embedding(_DISTANCES, _HIDDEN)
        nn.init.normal_(self.distance.weight, std=0.5)
        self.link = nn.Linear(_HIDDEN, 1)
        self.no_link = nn.Linear(2 * _HIDDEN, 1)

    def forward(self, sentences: Tensor, cohesion: Tensor) -> Tensor:
        """From pooled vectors [sentences, 3, width] to logits [sentences, 1 + REACH]."""
        cohesion = 4 * cohesion  # to about the scale of the other inputs
        first_and_mean = torch.cat([sentences[:, 0], sentences[:, 2]], dim=1)
        own = self.norm(self.project(self.input_dropout(first_and_mean)))
        to_next = cohesion[:, 0]
        from_previous = functional.pad(to_next, (0, 0, 1, 0))[:-1]
        own = functional.gelu(
            self.dropout(own) + self.neighbours(torch.cat([from_previous, to_next], 1))
        )
        states = self.dropout(torch.cat([own, self.lstm(own[:, None])[0][:, 0]], dim=1))

        steps = torch.arange(REACH, device=states.device)
        sources = torch.ones_like(states[:, 0], dtype=torch.long).cumsum(0) - 1
        targets = sources[:, None] + 1 + steps
        hidden = (
            self.source(states)[:, None]
            + self.target(states)[torch.minimum(targets, sources[-1])]
            + self.cohesion(cohesion)
            + self.distance(steps.clamp(max=_DISTANCES - 1))
        )
        links = self.link(functional.gelu(hidden))[:, :, 0] - 2 * torch.log1p(steps.float())
        links = links.masked_fill(targets > sources[-1], _IMPOSSIBLE)
        return torch.cat([self.no_link(states), links], dim=1)
